import { expect, test } from "vitest";
import { withClient } from "../../src/infra/postgres/database.ts";
import { shown } from "../support/fake-slack.ts";
import { gate, until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";
import { DISPUTE, ticketWorld } from "./tickets.ts";

function blocked({ rows }) {
  return rows("select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'");
}

test("a deadline that is moved while its timer fires is neither announced nor lost", async () => {
  const world = await ticketWorld();
  const { id } = await world.raise("UCUSTOMER", DISPUTE);
  const timer = `kind = 'response_breach' and subject = 't${id}'`;
  await withClient(world.url, async (command) => {
    await command.query("begin");
    await command.query("select from tickets where id = $1 for no key update", [id]);
    await world.rows(`update timers set due_at = now() where ${timer}`);
    await until(async () => (await blocked(world)).length > 0);
    await command.query(`update timers set due_at = now() + interval '1 day' where ${timer}`);
    await command.query("commit");
  });
  // Timers fire in turn, so this one comes after it.
  await world.fire("resolution_warning");
  expect(world.eventTypes()).not.toContain("escalation.overdue");
  expect(
    await world.rows(`select from timers where ${timer} and due_at > now() + interval '1 hour'`),
  ).toHaveLength(1);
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
