import { expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

/** To the database, a clock that is set back looks the same as every stored time moving forward. */
async function setClockBack({ rows }, step) {
  const tables = await rows(
    `select table_name, string_agg(format('%1$I = %1$I + %2$L', column_name, $1::text), ', ') as moves
     from information_schema.columns join information_schema.tables using (table_schema, table_name)
     where table_schema = 'public' and table_type = 'BASE TABLE' and data_type = 'timestamp with time zone' and table_name <> 'audit_log' group by 1`,
    [step],
  );
  await rows(tables.map(({ table_name, moves }) => `update ${table_name} set ${moves};`).join("\n"));
}

test("after the clock goes back, a conversation goes on, and a yes still answers its question", async () => {
  const world = await slackWorld();
  await world.link("UCUSTOMER", 5);
  await world.dm("UCUSTOMER", "change my email to dana@harbor.example");
  await setClockBack(world, "10 minutes");
  expect(shown((await world.dm("UCUSTOMER", "yes"))[0])).toContain("changed the email address");
});

test("so do a message that was waiting, a post that was paused, and a dead worker's conversation", async () => {
  const world = await slackWorld({ leaseMs: 2000, policy: { bursts: { wait: "2s" } } });
  await world.dm("USTAFF", "show customer 5");
  await world.rows("update conversations set busy_until = now() + interval '5 seconds'");
  world.slack.fault("chat.postMessage", { status: 429 });
  await world.deliver(world.slack.event("UMEMBER", "what can you do?"));
  await until(async () => (await world.rows("select from outbox where failures > 0")).length > 0);
  await world.deliver(world.slack.event("UGUEST", "hi"));
  await world.deliver(world.slack.event("USTAFF", "show customer 6"));
  await setClockBack(world, "10 minutes");
  await world.settled();
  expect(world.slack.posts.map(({ channel }) => channel).sort()).toEqual([
    "DUGUEST",
    "DUMEMBER",
    "DUSTAFF",
    "DUSTAFF",
  ]);
});
