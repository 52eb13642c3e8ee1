import { pino } from "pino";
import { expect, test } from "vitest";
import { runCommand } from "../support/command.ts";
import { shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

async function watchedWorld(options = {}) {
  const errors = [];
  const log = pino({ level: "error" }, { write: (line) => errors.push(JSON.parse(line)) });
  const world = await slackWorld({ ...options, log, queue: "Postgres" });
  return Object.assign(world, {
    errors,
    problems: async () => JSON.parse((await runCommand(["status", "--json"], world.env)).stdout).problems,
    /** Makes Postgres refuse statements on a table as it does when its disk is full. */
    async fillDisk(on, when = "") {
      await world.rows(`create or replace function disk_full() returns trigger language plpgsql as
        $$ begin raise exception 'No space left on device' using errcode = 'disk_full'; end $$`);
      await world.rows(`create trigger disk_full before ${on} ${when} execute function disk_full()`);
    },
    freeDisk: () => world.rows("drop function disk_full cascade"),
  });
}

test("a database that answers but cannot store is not ready, and is again once it can", async () => {
  const world = await watchedWorld();
  expect([(await world.readiness()).status, await world.problems()]).toEqual(["ready", []]);
  await world.fillDisk("insert on inbox");
  const full = "messages cannot be stored: No space left on device";
  expect(await world.readiness()).toMatchObject({ code: 503, checks: { database: full } });
  expect(await world.problems()).toEqual([full]);
  expect(world.errors).toMatchObject([{ check: "database", problem: full }]);
  await world.freeDisk();
  expect((await world.readiness()).status).toBe("ready");
  expect(await world.rows("select from inbox")).toEqual([]);

  await world.fillDisk("insert on inbox", "for each row when (new.id > 0)");
  expect((await world.deliver(world.slack.event("UGUEST", "what can you do?"))).status).toBe(503);
  expect((await world.readiness()).checks.database).toContain("a message could not be stored: No space");
  await world.freeDisk();
  await world.dm("UGUEST", "what can you do?");
  expect((await world.readiness()).status).toBe("ready");
});

test("a revoked token is named, and a dispute in a linked channel is still filed under its customer", async () => {
  const world = await watchedWorld();
  await world.link("CSHARED", 5);
  let isRevoked = true;
  const methods = [
    "auth.test",
    "users.info",
    "conversations.info",
    "conversations.members",
    "chat.postMessage",
  ];
  for (const method of methods)
    world.slack.fault(method, { error: "token_revoked", times: 9999, when: () => isRevoked });
  const hurry = () =>
    world.rows(
      "update conversations set busy_until = now() from turns where last_error is not null and attempts < 5 and conversations.id = conversation_id and busy_until < now() + interval '9 seconds'",
    );
  await world.deliver(
    world.slack.event("UCUSTOMER", "I was charged twice. Show my account", { channel: "CSHARED" }),
  );
  await world.deliver(world.slack.event("USTAFF", "show customer 5"));
  await until(async () => (await world.readiness()).checks.answering.includes("cannot be answered"));
  expect(await world.readiness()).toMatchObject({
    status: "degraded",
    checks: { "slack token": expect.stringContaining("token_revoked") },
  });
  expect(await world.problems()).toContainEqual(expect.stringContaining("SLACK_BOT_TOKEN"));
  expect(world.errors).toContainEqual(expect.objectContaining({ check: "slack token" }));

  await until(
    async () => (await hurry()) && (await world.rows("select from reporting.escalations")).length > 0,
  );
  expect(await world.newTickets()).toMatchObject([{ customer_id: 5 }]);
  expect(await world.rows("select customer_id from reporting.escalations")).toEqual([{ customer_id: 5 }]);
  await world.rows("update outbox set failures = failures + 1");
  await until(async () => (await world.readiness()).checks.posting.includes("cannot be sent to slack"));
  expect(await world.problems()).toContainEqual(
    expect.stringMatching(/cannot be sent to slack.*token_revoked/),
  );

  isRevoked = false;
  await world.rows("update outbox set busy_until = now() where in_flight_since is null");
  await world.settled();
  expect(world.slack.postsIn("CSHARED").map(shown).join()).toMatch(/^(?!.*Whitfield).*opened ticket/s);
  await until(async () => (await world.readiness()).status === "ready");
});

test("a background task that fails is logged as an error, once, and shows until it works again", async () => {
  const world = await watchedWorld();
  await world.fillDisk("update or delete on timers");
  await world.rows("insert into timers values ('nudge', 't1', now())");
  await until(async () => (await world.readiness()).checks.background.includes("timers failed: No space"));
  expect((await world.readiness()).status).toBe("degraded");
  await world.freeDisk();
  await until(async () => (await world.readiness()).status === "ready");
  expect(world.errors.filter(({ task }) => task === "timers")).toHaveLength(1);
});

test("a process whose database a newer one has upgraded says so", async () => {
  const world = await watchedWorld();
  await world.rows("insert into deskhand_migrations (name, run_on) values ('9999_later', now())");
  expect(await world.readiness()).toMatchObject({
    code: 503,
    checks: { database: expect.stringContaining("newer Deskhand") },
  });
  await world.rows("delete from deskhand_migrations where name = '9999_later'");
});

test("a desk with only the web chat is told that it has no triage", async () => {
  const noSlack = { SLACK_BOT_TOKEN: "", SLACK_SIGNING_SECRET: "", SLACK_API_URL: "" };
  const noDesk = { DESKHAND_TRIAGE: "", DESKHAND_LEADS: "", DESKHAND_STAFF: "" };
  const env = { ...noSlack, ...noDesk, WEB_CHAT_ORIGINS: "https://www.example.com" };
  const { checks } = await (await slackWorld({ env, isDemo: false })).readiness();
  expect([checks.slack, checks.triage]).toEqual([undefined, "DESKHAND_TRIAGE is not set"]);
});
