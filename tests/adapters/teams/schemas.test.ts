import { expect, onTestFinished, test, vi } from "vitest";
import { toActivity } from "../../../adapters/teams/render.ts";
import { fakeTeams, PEOPLE } from "../../support/fake-teams.ts";
import { cardProblems, manifestProblems } from "../../support/teams-schemas.ts";
import { currentManifest } from "./manifest.ts";

test("the manifest passes Microsoft's schema, which a wrong one fails", async () => {
  const manifest = currentManifest();
  expect(await manifestProblems(manifest)).toEqual([]);
  delete manifest.bots[0].commandLists[0].commands[0].description;
  expect((await manifestProblems(manifest)).join()).toContain("description");
});

test("a package has a higher version than any made before it, as Teams needs for an update", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const first = currentManifest().version;
  vi.advanceTimersByTime(1000);
  const second = currentManifest().version;
  const compare = new Intl.Collator("en", { numeric: true }).compare;
  expect([compare("1.1.0", first), compare(first, second)]).toEqual([-1, -1]);
});

test("Microsoft's library passes a card with every kind of part, and finds each kind of mistake", () => {
  const press = { action: "reply", id: "1" };
  const card = JSON.stringify(
    toActivity([
      { type: "mentions", people: [`teams:${PEOPLE.lead}`], text: "Look." },
      { type: "markdown", text: "**a** _b_ `c` [d](https://example.com)" },
      { type: "fields", title: "Dana", fields: [["Plan", "Pro"]] },
      { type: "table", title: "All", columns: ["Id"], rows: [[""]], note: "More." },
      {
        type: "buttons",
        buttons: [{ label: "Reply", press, primary: true, form: { label: "Words", initial: "" } }],
      },
    ]).attachments[0].content,
  );
  expect(cardProblems(JSON.parse(card))).toEqual([]);
  for (const [right, wrong, named] of [
    ['"RichTextBlock"', '"RichText"', "RichText"],
    ['"Bolder"', '"Bold"', "Bold"],
    ['"italic"', '"italics"', "italics"],
    ['"url"', '"href"', "url"],
    ['"isMultiline"', '"multiline"', "multiline"],
    ['"Action.Submit"', '"Action.Send"', "Action.Send"],
    ['"cells"', '"items"', "items"],
    ['"1.5"', '"1.4"', "Table"],
  ])
    expect(cardProblems(JSON.parse(card.replace(right, wrong))).join(), wrong).toContain(named);
});

test("the fake refuses such a card, and fails the test that sent it", async () => {
  const teams = await fakeTeams();
  const content = { type: "AdaptiveCard", version: "1.5", body: [{ type: "Paragraph" }] };
  teams.needsToken = false;
  const { status } = await fetch(`${teams.serviceUrl}v3/conversations/a:1/activities`, {
    method: "POST",
    body: JSON.stringify({
      type: "message",
      attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }],
    }),
  });
  expect(status).toBe(400);
  expect(teams.violations.splice(0)).toEqual([expect.stringContaining("Paragraph")]);
});
