import { expect, test } from "vitest";
import { readCommand } from "../../src/desk/commands/read.ts";
import { inboxOf } from "../app/inbox/desk.ts";
import { callTool } from "../support/fake-model.ts";
import { shown } from "../support/fake-slack.ts";
import { slackWorld, terminalWorld } from "../support/world.ts";

const statusOf = async (world, id) =>
  (await world.rows("select status from customers where id = $1", [id]))[0].status;

async function askToDisable(world, id) {
  await world.dm("USTAFF", `disable customer ${id}`);
  return structuredClone((await world.dm("USTAFF", "yes"))[0]);
}

test("of two approvals, one approved twice and one declined, across a restart, exactly the right one runs once", async () => {
  const world = await slackWorld();
  const cards = [await askToDisable(world, 5), await askToDisable(world, 6)];
  expect(shown(cards[0])).toMatch(/<@ULEAD>.*Sam Staff.*the status to “disabled” for customer 5/s);
  expect(shown((await world.press("USTAFF", cards[0], "Approve"))[0])).toBe(
    "Only a lead can approve or decline.",
  );
  const asked = world.slack.postsIn("DUSTAFF").length;

  await world.press("ULEAD", cards[0], "Approve");
  await world.restart();
  expect(shown((await world.press("ULEAD", cards[0], "Approve"))[0])).toContain("already approved");
  await world.press("ULEAD", cards[1], "Decline");
  expect([await statusOf(world, 5), await statusOf(world, 6)]).toEqual(["disabled", "active"]);
  expect(world.slack.postsIn("DUSTAFF").slice(asked).map(shown)).toEqual([
    expect.stringContaining("approved"),
    expect.stringContaining("declined"),
  ]);
  expect(await world.rows("select from tool_writes")).toHaveLength(1);
});

test.each([
  ["decline 2: It's a hold.\nOK? Thanks", { approves: false, reason: "It's a hold.\nOK? Thanks" }],
  ["Please decline #2 : too late", { approves: false, reason: "too late" }],
  ["> private talk\ndecline 2: too late", { approves: false, reason: "too late" }],
  ["decline 2 :wave:", { approves: false }],
  ["decline 2:", { approves: false, saysMore: true }],
  ["decline 2:30 call", { approves: false, saysMore: true }],
  ["decline 2 if it is a hold: check", { approves: false, saysMore: true }],
  ["approve 2: fine", { approves: true, saysMore: true }],
])("only a colon after “decline 2” gives a reason: %j", (text, read) => {
  expect(readCommand(text)).toEqual({ name: "approval", id: "2", ...read });
});

test("a lead's reason reaches the asker, the card and the next card, and outlasts a crash", async () => {
  const world = await slackWorld();
  const lastCard = () => shown(world.slack.postsIn("CTRIAGE").at(-1));
  const toAsker = () => world.slack.postsIn("DUSTAFF").map(shown);
  await askToDisable(world, 5);
  expect(shown((await world.dm("ULEAD", `decline 1: ${"no ".repeat(400)}`))[0])).toContain("decided nothing");
  await world.dm("ULEAD", "decline 1: They have paid.");
  expect(toAsker().at(-1)).toMatch(/declined.*\nThe lead wrote: “They have paid.”$/);
  expect(lastCard()).toContain("Declined by Lee Lead.\nTheir reason: “They have paid.”");
  expect((await world.rows("select fields from audit_log where action = 'decline'")).at(-1).fields).toContain(
    "reason",
  );

  await askToDisable(world, 5);
  expect(lastCard()).toMatch(/Lee Lead declined this before, as approval 1 on .+ UTC: “They have paid.”/);
  const inbox = await inboxOf(world, "Ada");
  const decline = (reason) =>
    inbox.call("queue", { action: "decline", id: "2", reason, key: crypto.randomUUID() });
  await world.db.query("alter table approvals add constraint crash check (id <> 2 or not is_announced)");
  await decline("Ask <!channel> first.");
  expect(await inbox.json("inbox/decisions/approval-2")).toMatchObject({
    begun: "decline",
    declineReason: "Ask <!channel> first.",
  });
  await world.db.query("alter table approvals drop constraint crash");
  await decline("");
  expect(await (await decline("Other words")).text()).toContain("does not get these words");
  await world.settled();
  expect(
    toAsker()
      .filter((text) => text.includes("The lead wrote"))
      .slice(1),
  ).toEqual([expect.stringContaining("Ask <!channel> first.")]);

  await askToDisable(world, 6);
  expect(lastCard()).not.toContain("declined this before");
});

test("an approval expires, and the asker is told", async () => {
  const world = await slackWorld();
  const card = await askToDisable(world, 5);
  await world.fire("approval_expiry");
  expect(shown(world.slack.postsIn("DUSTAFF").at(-1))).toContain("No lead answered");
  expect(shown((await world.press("ULEAD", card, "Approve"))[0])).toContain("expired");
  expect(await statusOf(world, 5)).toBe("active");
});

test("an approval does not run for someone who has lost their rights meanwhile", async () => {
  const world = await slackWorld();
  const card = await askToDisable(world, 5);
  await world.restart({ DESKHAND_STAFF: "" });
  await world.press("ULEAD", card, "Approve");
  expect(await statusOf(world, 5)).toBe("active");
  expect(shown(world.slack.postsIn("CTRIAGE")[0])).toContain("but it failed");
});

test("a tool that the policy marks waits too, and a lead can approve it in words", async () => {
  const world = await terminalWorld({
    withModel: true,
    policy: { approvals: { tools: ["comment_on_ticket"] } },
  });
  const comments = () => world.rows("select text from ticket_events where kind = 'comment'");
  world.model.script(callTool("comment_on_ticket", { ticket_id: 1, text: "Noted" }), "");
  expect((await world.ask("staff", "summarise ticket 1 and leave a note")).text).toContain(
    "needs a lead's approval",
  );
  expect(await comments()).toEqual([]);
  expect((await world.ask("lead", "approvals")).text).toMatch(/Approval 1: .*comment_on_ticket.*Noted/);
  expect((await world.ask("lead", "decline 1 it was only a test")).text).toContain("Write “decline 1” alone");
  expect((await world.ask("lead", "approve 1")).text).toContain("Approved by");
  expect(await comments()).toEqual([{ text: "Noted" }]);
});
