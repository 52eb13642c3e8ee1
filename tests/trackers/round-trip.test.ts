import { describe, expect, test } from "vitest";
import { labelsOf, saying } from "../desk/tickets.ts";
import { shown } from "../support/fake-slack.ts";
import { serve } from "../support/program.ts";
import { until } from "../support/servers.ts";
import { BUG, trackerWorld } from "./desk.ts";
import { DRIVERS } from "./drivers.ts";

describe.each(DRIVERS)("with $name", (driver) => {
  test("a bug goes from two customers to engineering and back", async () => {
    const world = await trackerWorld(driver);
    const { tracker, slack } = world;
    const first = await world.raise("UCUSTOMER", `${BUG}. Ask @dana, it fixes #1 and ENG-1`);
    const second = await world.raise("UOTHER", "Exporting makes the page crash for us");
    await world.press("USTAFF", first.card, "Claim");
    const heard = () => ["UCUSTOMER", "UOTHER"].map((user) => world.toldTo(user).length);
    const heardAtFirst = heard();

    const [suggested] = await world.press("USTAFF", first.card, "File issue");
    expect(shown(suggested)).toMatch(/Nothing is filed yet.*Title: The export button.*Account: Cedar Books/s);
    await world.press("USTAFF", suggested, "Edit");
    const written = slack.views.at(-1).blocks[0].element.initial_value;
    const [edited] = await world.send(
      slack.submit("USTAFF", written.replace(/^.*/, "Export crashes, cc @dana #1")),
    );
    expect((await world.press("USTAFF", suggested, "File in eng")).map(shown)).toEqual([
      saying("edited since"),
    ]);
    expect(tracker.issues).toEqual([]);

    await world.press("USTAFF", edited, "File in eng");
    await world.press("ULEAD", edited, "File in eng");
    await world.noted(first.card, "I've filed");
    const [issue, ...others] = tracker.issues;
    expect([others, tracker.effects]).toEqual([[], []]);
    expect(issue).toMatchObject({ title: saying("Export crashes"), text: saying(BUG) });
    expect(shown(first.card)).toContain(`Engineering: ${issue.key}`);
    expect(labelsOf(first.card)).not.toContain("File issue");

    tracker.comment(issue.id, "Seen before the second ticket came");
    await world.noted(first.card, "Seen before");
    await world.writeUnder(second.card, "ULEAD", `link <${issue.url}>`);
    for (const { id } of [first, second]) expect((await world.ticket(id)).waiting_on).toBe("third_party");

    tracker.comment(issue.id, "Deployed by a robot", { isBot: true });
    tracker.comment(issue.id, "It is a null pointer <!channel>");
    tracker.move(issue.id, "in_progress");
    await until(() => /in progress/i.test(shown(second.card)));
    await world.noted(second.card, "null pointer");
    await world.press("ULEAD", second.card, "Resolve");
    const heardBeforeFix = heard();
    expect(heardBeforeFix).toEqual([heardAtFirst[0], heardAtFirst[1] + 1]);

    tracker.move(issue.id, "done");
    await world.noted(first.card, "is done");
    await world.readAgain();
    const news = (card) => world.notesUnder(card).filter((note) => /commented on|is done/.test(note));
    expect(news(first.card)).toEqual([
      saying("Seen before"),
      saying("null pointer"),
      expect.stringMatching(/^<@USTAFF> .* is back with you.*A draft: “Our engineers have finished/s),
    ]);
    expect(news(second.card)).toEqual([
      saying("null pointer"),
      expect.stringMatching(/^<@ULEAD> .* is open again/),
    ]);
    expect(JSON.stringify(slack.posts)).not.toContain("<!channel>");
    expect(heard()).toEqual(heardBeforeFix);
    for (const { id } of [first, second])
      expect(await world.ticket(id)).toMatchObject({
        waiting_on: "us",
        resolved_at: null,
        respond_by: expect.any(Date),
      });

    await world.fillIn("USTAFF", first.card, "Reply");
    await world.fillIn("ULEAD", world.withButton("Reply to Olga Other"), "Reply to Olga Other");
    expect(world.toldTo("UCUSTOMER").at(-1)).toMatch(new RegExp(`finished their work.*#${first.id}`));
    expect(world.toldTo("UOTHER").at(-1)).toMatch(new RegExp(`finished their work.*#${second.id}`));
    expect(shown(first.card)).not.toContain("Draft reply");
    await world.dm("UOTHER", `show ticket ${second.id}`);
    const told = [...world.toldTo("UCUSTOMER"), ...world.toldTo("UOTHER")].join("\n");
    expect(told).not.toMatch(/null pointer|Seen before|Export crashes|acme\/app/);
    expect(tracker.requests.filter(({ isWrite }) => isWrite)).toHaveLength(1);
  });

  test("an issue whose answer was lost, and which no search shows yet, is created once", async () => {
    const world = await trackerWorld(driver);
    const { tracker } = world;
    const { card, id } = await world.raise("UCUSTOMER", BUG);
    tracker.lag();
    tracker.loseNextCreate();
    await world.file(id);
    await until(() => tracker.issues.length === 1);
    await world.retryFiling();
    await until(
      async () =>
        (await world.rows("select from issue_filings where status = 'waiting' and due_at <= now()"))
          .length === 0,
    );

    tracker.move(tracker.issues[0].id, "cancelled");
    tracker.catchUp();
    await world.retryFiling("1h");
    await world.noted(card, "was cancelled");
    expect(tracker.issues).toHaveLength(1);
    expect(world.notesUnder(card).at(-1)).toContain("closed it without");
    expect(world.notesUnder(card).join()).not.toContain("finished their work");
  });

  test("kill -9 while an issue is being created ends in one issue", {
    tags: driver.name === "Jira" ? [] : ["long"],
  }, async () => {
    const world = await trackerWorld(driver);
    const { card, id } = await world.raise("UCUSTOMER", BUG);
    await world.stop();
    const program = await serve(world);
    const held = world.tracker.holdNextCreate();
    await world.file(id);
    await until(() => held.reached);
    await program.kill();
    held.release();

    await world.retryFiling("1h");
    await world.startAnother();
    await world.noted(card, "I've filed");
    expect(world.tracker.issues).toHaveLength(1);
  });
});
