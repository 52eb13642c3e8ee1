import { describe, expect, test } from "vitest";
import { button, HOSTILE, hasNoBrowser, useBrowser } from "../support/browser.ts";
import {
  clickTwice,
  emptyDesk,
  expectInSight,
  rowsOf,
  ticketsListed,
  timelineOf,
} from "../support/inbox-page.ts";

describe.skipIf(hasNoBrowser)("the inbox in Chromium", () => {
  const { openConsole } = useBrowser();

  test("a second click on Resolve or Approve does nothing, and no row moves under the pointer", async () => {
    const world = await emptyDesk();
    const first = await world.raise(
      "UGUEST",
      `${HOSTILE.replace("<", "&lt;").replace(">", "&gt;")} I was charged twice`,
    );
    const second = await world.raise("UCUSTOMER", "I want to talk to a person");
    for (const id of [5, 7]) {
      const [question] = await world.dm("USTAFF", `disable customer ${id}`);
      await world.press("USTAFF", question, "Confirm");
    }
    const page = await openConsole(world, { at: `#inbox/waiting?open=${first}` });
    await timelineOf(page).getByText(HOSTILE).waitFor();
    await clickTwice(page, button(page, "Resolve"), button(page, "Reopen"));

    await page.getByRole("link", { name: "To approve 2" }).click();
    await rowsOf(page).first().click();
    const [{ name }] = await world.rows("select name from customers where id = 5");
    await page.getByRole("heading", { name }).waitFor();
    await page.getByRole("row", { name: /Status.*Active.*Disabled/i }).waitFor();
    await clickTwice(page, button(page, "Approve"), page.getByRole("link", { name: "To approve 1" }));
    await page.getByRole("link", { name: "Waiting on us 1" }).click();
    await expect.poll(() => ticketsListed(page)).toEqual([second]);
    expect(await world.newTickets()).toMatchObject([{ status: "resolved" }, { status: "open" }]);
    expect(await world.rows("select status from approvals order by id")).toEqual([
      { status: "approved" },
      { status: "pending" },
    ]);

    await rowsOf(page).first().hover();
    await world.dm("ULEAD", `resolve ${second}`);
    await world.dm("ULEAD", `reopen ${first}`);
    await rowsOf(page).first().getByText("No longer in this view").waitFor();
    await expect.poll(() => ticketsListed(page)).toEqual([second, first]);
    await page.mouse.move(900, 400);
    await expect.poll(() => ticketsListed(page)).toEqual([first]);
  });

  test("a colleague sees that I am answering and is asked first, and I am told and keep my words", {
    tags: ["long"],
  }, async () => {
    const world = await emptyDesk();
    const id = await world.raise("UGUEST", "I was charged twice");
    const at = `#inbox/all?open=${id}`;
    const [ada, eli] = await Promise.all(["Ada", "Eli"].map((name) => openConsole(world, { name, at })));
    await button(ada, "Claim").click();
    await button(ada, "Yours").waitFor();
    await ada.getByLabel("Your reply").fill("I have refunded it");
    await eli.getByRole("status").getByText("Ada is answering").waitFor();
    await button(eli, "Assignee: Ada").waitFor();

    await button(eli, "Hand back to the bot").click();
    await eli.getByRole("dialog").getByText(/Ada/).waitFor();
    expect(await world.newTickets()).toMatchObject([{ ownership: "claimed" }]);
    await button(eli, "Go ahead").click();
    await ada.getByText(`Eli handed back ticket #${id}`).waitFor();
    expect(await ada.getByLabel("Your reply").inputValue()).toBe("I have refunded it");

    await button(ada, "Send reply").click();
    await timelineOf(ada)
      .getByText(/^Not sent\..*Eli/)
      .waitFor();
    expect(world.timesTold("UGUEST", "I have refunded it")).toBe(0);
    await button(ada, "Send anyway").click();
    await timelineOf(eli)
      .getByText(/^Delivered to/)
      .waitFor();
    expect(world.timesTold("UGUEST", "I have refunded it")).toBe(1);
  });

  test("what is written outlasts a reload, an outage and the session, and the page says which it is", async () => {
    const world = await emptyDesk();
    const id = await world.raise("UGUEST", "I was charged twice");
    const page = await openConsole(world, { at: `#tickets/${id}` });
    await page.getByLabel("Your reply").fill("It is refunded");
    await button(page, "Note").click();
    await page.getByLabel("Your note").fill("They seem cross");
    await page.reload();
    expect(await page.getByLabel("Your reply").inputValue()).toBe("It is refunded");

    await world.stop();
    await page.getByText("What you see may be out of date").waitFor();
    await button(page, "Send reply").click();
    await timelineOf(page)
      .getByText(/^Sending…|^Not sent yet/)
      .waitFor();
    await page.goto("about:blank");
    await world.startAgain();
    await page.goto(`${world.serviceUrl}/console#tickets/${id}`);
    await timelineOf(page)
      .getByText(/^Delivered to/)
      .waitFor();
    expect([world.timesTold("UGUEST", "It is refunded"), world.timesTold("UGUEST", "cross")]).toEqual([1, 0]);

    await world.rows("update sign_ins set expires_at = now()");
    await page.evaluate(() => location.assign("#inbox"));
    await page.getByText("Your session has ended").waitFor();
    await page.getByText("deskhand console").waitFor();
    expect(await page.getByText("charged twice").count()).toBe(0);
    await page.goto(await page.newLink());
    await page.getByRole("heading", { name: "Waiting on us" }).waitFor();
    await page.evaluate((address) => location.assign(address), `#tickets/${id}`);
    expect(await page.getByLabel("Your note").inputValue()).toBe("They seem cross");
  });

  test("thousands of tickets come in pages, nothing is sent while nothing changes, and a refusal shows where I acted", {
    tags: ["long"],
  }, async () => {
    const world = await emptyDesk();
    await world.rows(
      `insert into tickets (customer_id, issue, priority, tags, clocks_started_at, respond_by)
       select 5, 'Trouble number ' || n || repeat(' and more', 200), 'high', case when n % 1000 = 0 then '{rare}' else '{}' end::text[],
              now(), now() + n * interval '1 minute' from generate_series(1, 2000) n`,
    );
    const page = await openConsole(world);
    await page.clock.install();
    const [sizes, loading] = [new Map(), new Set()];
    page.on("request", (request) => request.url().includes("/api/inbox") && loading.add(request));
    page.on("requestfailed", (request) => loading.delete(request));
    page.on("requestfinished", async (request) => {
      if (loading.has(request)) sizes.set(request.url(), (await request.sizes()).responseBodySize);
      loading.delete(request);
    });
    await page.reload();
    await button(page, "Next page").click();
    await page.getByText("51–100 of 2,000").waitFor();
    await rowsOf(page).last().click();
    await timelineOf(page).getByText("Trouble number 100 ").waitFor();
    // The stream's first event has the page load its views once more, after a short pause.
    for (let round = 0; round < 2; round++) {
      await page.clock.runFor("00:01");
      await expect.poll(() => loading.size).toBe(0);
    }
    expect([...sizes.values()].reduce((sum, size) => sum + size)).toBeLessThan(100_000);

    const asked = [];
    page.on("request", (request) => asked.push(new URL(request.url()).pathname));
    await page.clock.runFor("00:45");
    await page.keyboard.press("t");
    await page.getByRole("dialog").getByRole("combobox").fill("far too many words for a tag");
    await page.keyboard.press("Enter");
    const refusal = page.getByRole("dialog").getByRole("alert");
    await refusal.getByText("up to three words").waitFor();
    await expectInSight(page, refusal);
    expect(asked.slice(0, 2)).toEqual(["/console/api/inbox/choices", "/console/api/inbox/actions"]);
    await page.keyboard.press("Escape");

    await page.getByLabel("Tag", { exact: true }).selectOption("rare");
    await expect.poll(() => rowsOf(page).count()).toBe(2);
    const [changed, unchanged] = await ticketsListed(page);
    await page.getByLabel("Select all on this page").check();
    await world.dm("ULEAD", `priority ${changed} low`);
    const bar = page.getByRole("region", { name: "Selected tickets" });
    await button(bar, "Resolve").click();
    await page
      .getByRole("dialog")
      .getByText(/Lee Lead.*priority/)
      .waitFor();
    await page.getByRole("dialog").getByText("It has been done for the other 1").waitFor();
    await button(page, "Cancel").click();
    await bar.getByText("Done for 1 of 2.").waitFor();
    await expectInSight(page, bar.getByText(/Lee Lead.*priority/));
    expect(await world.rows("select id from tickets where tags = '{rare}' and status = 'resolved'")).toEqual([
      { id: unchanged },
    ]);
    await page.goBack();
    await page.getByText("51–100 of 1,999").waitFor();
  });

  test("a ticket is worked by keys alone, with the suggested reply, a file and a failed delivery", async () => {
    const world = await emptyDesk();
    const id = await world.raise("UGUEST", "I was charged twice");
    await world.rows("update cards set brief = $1", [
      { summary: "A double charge", suggestedReply: "We are looking into it." },
    ]);
    const page = await openConsole(world);
    await rowsOf(page).first().waitFor();
    await page.keyboard.press("?");
    await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    await page.keyboard.press("j");
    await page.getByText("We are looking into it.").waitFor();
    await page.keyboard.press("n");
    await page.locator("textarea:focus").fill("Check the bank first");
    await page.keyboard.press("Control+Enter");
    await timelineOf(page).getByText("Note for staff").waitFor();

    world.slack.fault("chat.postMessage", {
      error: "is_archived",
      when: ({ channel }) => channel === "DUGUEST",
    });
    await button(page, "Edit").press("Enter");
    await page.locator("textarea:focus").press("End");
    await page.keyboard.type(" Sorry!");
    await page.keyboard.press("Control+Enter");
    await timelineOf(page)
      .getByText(/^Not delivered to/)
      .waitFor();
    await button(page, "Try again").press("Enter");
    await timelineOf(page)
      .getByText(/^Delivered to/)
      .waitFor();
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "refund.txt", mimeType: "text/plain", buffer: Buffer.from("£49") });
    await button(page, "Remove refund.txt").waitFor();
    await page.getByText("Uploading…").waitFor({ state: "hidden" });
    await button(page, "Send reply").press("Enter");
    await timelineOf(page).getByRole("button", { name: "refund.txt" }).waitFor();

    await page.keyboard.press("Escape");
    await page.keyboard.press("p");
    await page.getByRole("dialog").waitFor();
    await page.keyboard.type("lo\n");
    await button(page, "Priority: Low").waitFor();
    await page.keyboard.press("Shift+E");
    await button(page, "Reopen").waitFor();
    await world.settled();
    expect(await world.newTickets()).toMatchObject([{ id, status: "resolved", priority: "low" }]);
    expect([world.timesTold("UGUEST", "looking into it. Sorry!"), world.timesTold("UGUEST", "bank")]).toEqual(
      [1, 0],
    );
  });

  test("words for one asker never go to another, and tickets are assigned, snoozed and merged, and a draft is sent", async () => {
    const world = await emptyDesk();
    for (const user of ["UCUSTOMER", "UGUEST"]) await world.link(user, 5);
    await world.rows("update links set sees_all = true");
    const kept = await world.raise("UCUSTOMER", "Please open a ticket: the export button gives a blank page");
    const duplicate = await world.raise("UGUEST", "I want to talk to a person");
    const page = await openConsole(world, { at: `#inbox/all?open=${duplicate}` });
    const dialog = page.getByRole("dialog");
    await button(page, "Merge into another").click();
    await dialog.getByRole("button", { name: `#${kept} ` }).click();
    await button(dialog, "Merge").click();
    await page.getByRole("link", { name: `ticket #${kept}` }).click();

    const [box, to] = [page.getByLabel("Your reply"), page.getByRole("combobox", { name: /^To/ })];
    await to.selectOption({ index: 1 });
    await box.fill("For the first");
    await world.dm("ULEAD", `priority ${kept} low`);
    await button(page, "Send reply").click();
    await to.selectOption({ index: 2 });
    await box.fill("For the second");
    await button(page, "Put it back in the box").click();
    await button(page, "Send reply").click();
    await page.getByRole("alert").getByText("Choose whom this reply is for").waitFor();
    await box.fill("For the second");
    await to.selectOption({ index: 2 });
    await button(page, "Send reply").click();
    await timelineOf(page)
      .getByText(/^Delivered to/)
      .waitFor();
    expect(["UCUSTOMER", "UGUEST"].map((user) => world.timesTold(user, "For the"))).toEqual([0, 1]);

    await button(page, "Assignee: Ada").click();
    await button(dialog, "Sam Staff").waitFor();
    await page.keyboard.type("sam\n");
    await button(page, "Assignee: Sam Staff").waitFor();
    await button(page, "Snooze").click();
    await button(dialog, "4 hours").click();
    await page.getByRole("link", { name: "Snoozed 1" }).waitFor();

    await world.mention("ULEAD", "COPEN", "mode draft");
    await world.mention("UCUSTOMER", "COPEN", "how do I download an invoice?");
    await page.getByRole("link", { name: "To approve 1" }).click();
    await rowsOf(page).first().click();
    await page.getByLabel("The answer").fill("It is under Billing.");
    await button(page, "Send as edited").click();
    await expect
      .poll(() => JSON.stringify(world.slack.postsIn("COPEN").at(-1)))
      .toContain("It is under Billing.");

    await page.goto(`${world.serviceUrl}/console#tickets/${kept}`);
    await box.fill("Left behind");
    await button(page, "Sign out").click();
    await button(dialog, "Sign out").click();
    await page.getByText("Your session has ended").waitFor();
    await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Left behind");
  });
});
