import { expect, test } from "vitest";
import { lockKey, withClient } from "../../src/infra/postgres/database.ts";
import { shown } from "../support/fake-slack.ts";
import { gate, until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

test("a turn that holds a ticket's escalation does not wait for the key under which one is opened", async () => {
  const world = await slackWorld();
  await world.dm("UGUEST", "I was charged twice");
  const [{ id }] = await world.newTickets();
  // Another conversation's turn would hold this key while it waits for the escalation.
  await withClient(world.url, async (other) => {
    await other.query("begin");
    await lockKey(other, `escalation of ticket ${id}`);
    expect((await world.dm("UGUEST", "I was charged twice")).map(shown).join()).toContain("added this");
  });
});

test("a group of leads is looked up with no transaction open, and each of them is alerted once", async () => {
  const world = await slackWorld({
    env: { DESKHAND_TRIAGE: "web:console", DESKHAND_LEADS: "slack:ULEAD,slack:SDAY,slack:SNIGHT" },
  });
  Object.assign(world.slack.groups, { SDAY: ["ULEAD", "UMEMBER"], SNIGHT: ["UMEMBER", "USTAFF"] });
  const slow = gate();
  world.slack.fault("usergroups.users.list", { before: slow.wait });
  await world.deliver(world.slack.event("UGUEST", "I was charged twice"));
  await until(() => slow.reached);
  await until(() => world.slack.postsIn("DUGUEST").length > 0);
  slow.open();
  await world.settled();
  const alerted = world.slack.posts.filter((post) => shown(post).includes("needs a person"));
  expect(alerted.map(({ channel }) => channel).sort()).toEqual(["DULEAD", "DUMEMBER", "DUSTAFF"]);
});
