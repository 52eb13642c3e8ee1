import { expect, test } from "vitest";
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
