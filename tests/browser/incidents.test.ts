import { describe, expect, test } from "vitest";
import { TRACKING, ticketWorld } from "../desk/tickets.ts";
import { allSettled, DOWN, incidentWorld } from "../incidents/desk.ts";
import { button, expectFinished, HOSTILE, hasNoBrowser, PHONE, useBrowser } from "../support/browser.ts";
import { fakeGitHub } from "../trackers/fakes/github.ts";
import { fakeLinear } from "../trackers/fakes/linear.ts";

const region = (page, name) => page.getByRole("region", { name, exact: true });

describe.skipIf(hasNoBrowser)("incidents and issues in the console", () => {
  const { openConsole } = useBrowser();

  test("a lead opens a proposed incident and sends an update, while staff watch on a phone", {
    tags: ["long"],
  }, async () => {
    const world = await incidentWorld({ isDemo: false, accounts: 3 });
    const page = await openConsole(world);
    const dialog = page.getByRole("dialog");
    for (const n of [1, 2, 3]) await world.report(n, DOWN[n - 1]);
    await page.getByRole("link", { name: "Incidents 1" }).click();
    await region(page, "Proposed incident").getByText(DOWN[2]).waitFor();
    await expectFinished(page, "incident-proposal");
    const phone = await openConsole(world, {
      name: "Bo",
      role: "staff",
      at: "#incidents",
      ...PHONE,
      colorScheme: "dark",
    });
    await phone.getByText("A lead decides").waitFor();
    expect(await phone.getByRole("main").getByRole("button").count()).toBe(0);

    await button(page, "Open incident").dblclick();
    await button(page, "Write an update").click();
    await dialog.getByRole("textbox").fill(`We are on it, Firm2 Ltd. ${HOSTILE}`);
    await button(dialog, "Preview").dblclick();
    await dialog.getByText("These words name").waitFor();
    expect(await dialog.getByRole("listitem").count()).toBe(3);
    await expectFinished(page, "incident-preview");
    await button(dialog, "Send").dblclick();
    await region(phone, "Open incidents").getByRole("link").click();
    await phone.getByText("Reached 3 of 3").waitFor();
    await phone.getByText(HOSTILE).waitFor();
    expect(world.seenBy(1).filter((text) => text.includes("We are on it"))).toHaveLength(1);
    expect(await phone.getByRole("main").getByRole("button").count()).toBe(0);
    await expectFinished(phone, "incident-phone");
  });

  test("a lead tags, announces, links tickets and resolves", { tags: ["long"] }, async () => {
    const world = await incidentWorld({ isDemo: false, accounts: 2 });
    for (const n of [1, 2]) await world.report(n, DOWN[n - 1]);
    const [first, second] = [(await world.ticketOf(1)).id, (await world.ticketOf(2)).id];
    const page = await openConsole(world, { at: "#customers/101" });
    const dialog = page.getByRole("dialog");
    await page.getByLabel("New tag").fill("beta, old");
    await button(region(page, "Tags"), "Add").click();
    await button(page, "Remove old").click();
    await page.getByText("is tagged beta.").waitFor();
    await expectFinished(page, "account-tags");

    await page.getByRole("link", { name: "Incidents" }).click();
    await button(page, "Announce").click();
    await dialog.getByLabel("To tiers").fill("tag beta");
    await dialog.getByLabel("Words for the customers").fill("Exports move on Monday.");
    await page.keyboard.press("Escape");
    await button(page, "Announce").click();
    await expectFinished(page, "announcement-writing");
    await button(dialog, "Preview").click();
    await button(dialog, "Edit").click();
    await button(dialog, "Preview").click();
    await button(dialog, "Send").click();
    await region(page, "Announcements").getByText("Reached 1 of 1").waitFor();
    expect(world.seenBy(1).at(-1)).toContain("Exports move on Monday.");

    await button(page, "Open an incident").click();
    await dialog.getByLabel("Title").fill("Down");
    await button(dialog, "Open incident").click();
    await button(page, "Rename").click();
    await dialog.getByLabel("Title").fill("The service is down");
    await button(dialog, "Rename").click();
    await page.getByRole("heading", { name: "The service is down" }).waitFor();
    await page.getByLabel("Tickets to link").fill(`#${first}, ${second}`);
    await button(page, "Link").click();
    await page.getByRole("link", { name: `#${second}` }).click();
    await button(page, "Unlink from incident 1").click();
    await button(page, "Link to “The service is down”").click();
    await region(page, "Incident").getByRole("link").click();
    await button(page, `Unlink ticket #${first}`).dblclick();
    await page.getByText(`You unlinked #${first}`).waitFor();
    expect(await world.linked()).toEqual([2]);
    await expectFinished(page, "incident-page");

    await page.setViewportSize(PHONE.viewport);
    await button(page, "Resolve").click();
    await button(dialog, "Preview").click();
    await dialog.getByText("This is now resolved.").waitFor();
    await expectFinished(page, "incident-phone-preview");
    await button(dialog, "Send").click();
    await page.getByText("Reached 1 of 1").waitFor();
    await allSettled(world);
    await page.setViewportSize({ width: 1360, height: 800 });
    await page.getByRole("link", { name: `#${second}` }).click();
    await page.getByText("Incident update").waitFor();
    await expectFinished(page, "incident-ticket");
    await page.getByRole("link", { name: "Incidents" }).click();
    await region(page, "Past incidents").waitFor();
    await expectFinished(page, "incidents-past");
  });

  test("staff file an issue, and send the draft once it is done", { tags: ["long"] }, async () => {
    const [linear, github] = [await fakeLinear(), await fakeGitHub()];
    const trackers = {
      eng: { ...linear.policy, poll_every: "1s" },
      oss: { ...github.policy, allow_public: true },
    };
    const world = await ticketWorld({ isDemo: false, policy: { trackers } });
    const { id } = await world.raise("UCUSTOMER", TRACKING);
    const page = await openConsole(world, { name: "Bo", role: "staff", at: `#tickets/${id}` });
    const [dialog, engineering] = [page.getByRole("dialog"), region(page, "Engineering")];
    await button(page, "File issue").click();
    await dialog.getByLabel("Tracker").selectOption("oss");
    await dialog.getByText("may be a public repository").waitFor();
    await expectFinished(page, "issue-dialog");
    await dialog.getByLabel("Tracker").selectOption("eng");
    await dialog.getByLabel("Title").fill("Tracking is broken");
    await button(dialog, "File in eng").dblclick();
    await engineering.getByText("Tracking is broken").waitFor();
    const [issue, ...others] = linear.issues;
    expect([await engineering.getByRole("link").getAttribute("href"), others]).toEqual([issue.url, []]);

    linear.comment(issue.id, HOSTILE);
    linear.move(issue.id, "done");
    await page.getByRole("article").filter({ hasText: HOSTILE }).getByText("Note for staff").waitFor();
    await region(page, "Suggested reply").waitFor();
    await expectFinished(page, "issue-done");
    await button(region(page, "Suggested reply"), "Send").click();
    await page.getByText("Delivered to").waitFor();

    await page.setViewportSize(PHONE.viewport);
    await page.emulateMedia({ colorScheme: "dark" });
    await button(page, "Details").click();
    const other = linear.add(HOSTILE);
    await button(page, "Link issue").click();
    await dialog.getByRole("textbox").fill(other.key);
    await button(dialog, "Link").click();
    await engineering.getByRole("link", { name: other.key }).waitFor();
    await expectFinished(page, "issue-phone");
    await button(page, `Unlink ${issue.key}`).click();
    await engineering.getByText("Tracking is broken").waitFor({ state: "hidden" });

    linear.remove(other.id);
    await world.rows("update tracker_issues set due_at = now()");
    await engineering.getByText("deleted or hidden").waitFor();
    linear.revokeToken();
    await expect
      .poll(async () => (await world.readiness()).checks["tracker eng"], { timeout: 15_000 })
      .not.toBe("ok");
    await page.setViewportSize({ width: 1360, height: 900 });
    await page.getByRole("link", { name: "See Health" }).click();
    await page.getByRole("list", { name: "Issues that need someone" }).getByText(other.key).waitFor();
    await expectFinished(page, "issue-health");
  });
});
