import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { KEEP_ALIVE_MS } from "../../adapters/web/console-events.ts";
import { loadConfig } from "../../src/app/config.ts";
import { createDesk } from "../../src/app/desk.ts";
import { transaction } from "../../src/infra/postgres/database.ts";
import { shown } from "../support/fake-slack.ts";
import { colleague, openStream, sessionFor, streamServer } from "../support/live.ts";
import { silentLog, until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

const [ADA, ELI, SAM] = [colleague("Ada"), colleague("Eli"), colleague("Sam", "slack:USTAFF")];
const [READY, SIGNED_OUT] = [{ type: "ready" }, { type: "signed_out" }];

const streamOf = async (db, url, person) => openStream(url, await sessionFor(db, person));

test("an idle stream gets a comment and runs no statement, a burst is one event, and it ends with its sign-in", async () => {
  const server = await streamServer();
  const { db, url, rows } = server;
  expect((await openStream(url, "wrong")).status).toBe(401);
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  server.staff.add(SAM.id);
  const [ada, sam] = [await streamOf(db, url, ADA), await streamOf(db, url, SAM)];

  const before = server.statements;
  server.staff.clear();
  vi.advanceTimersByTime(KEEP_ALIVE_MS);
  expect([await sam.ended, sam.events]).toEqual(["in order", [READY, ":", SIGNED_OUT]]);
  await rows(
    "do $$ begin for n in 1..3 loop update tickets set priority = 'low' where id = n; end loop; end $$",
  );
  await until(() => ada.events.length > 2);
  expect(ada.events).toEqual([READY, ":", { type: "changed", topic: "tickets", ids: ["1", "2", "3"] }]);
  expect(server.statements).toBe(before);

  await rows("update sign_ins set expires_at = now() + interval '100 ms'");
  expect([await ada.ended, ada.events.at(-1)]).toEqual(["in order", SIGNED_OUT]);
});

test("one person's streams are limited, and a reader that stalls is cut off", async () => {
  const server = await streamServer();
  const { db, url } = server;
  const session = await sessionFor(db, ADA);
  const open = await Promise.all(Array.from({ length: 21 }, () => openStream(url, session)));
  expect(open.map(({ status }) => status).sort()).toEqual([...Array(20).fill(200), 429]);
  for (const stream of open) stream.leave();
  await until(() => server.responses.size === 0);

  const stalled = connect(new URL(url).port, "127.0.0.1").on("error", () => {});
  onTestFinished(() => stalled.destroy());
  stalled.write(`GET /console/api/events HTTP/1.1\r\nHost: a\r\nCookie: deskhand_session=${session}\r\n\r\n`);
  await until(() => stalled.bytesRead > 0);
  const [response] = server.responses;
  expect(response.statusCode).toBe(200);
  for (let megabytes = 0; megabytes < 100 && !response.destroyed; megabytes++)
    await db.query(
      `select pg_notify('deskhand_signals',
         json_build_object('type', 'told', 'ticketId', n, 'to', $1::text, 'text', repeat('x', 7000))::text)
       from generate_series(1, 150) n`,
      [ADA.id],
    );
  expect(response.destroyed).toBe(true);
});

test("colleagues on another process see who is answering, and streams follow health, the policy and a stop", async () => {
  const world = await slackWorld({ isDemo: false, policy: { assignment: { among: ["slack:UMEMBER"] } } });
  const { db, serviceUrl: first } = world;
  const second = (await world.startAnother()).url;
  const [ada, eli] = [await streamOf(db, first, ADA), await streamOf(db, second, ELI)];
  const member = await streamOf(db, first, colleague("Mel", "slack:UMEMBER"));
  const answering = (isAnswering) => ({
    type: "answering",
    ticketId: 1,
    person: { id: ADA.id, name: "Ada" },
    isAnswering,
  });

  await ada.post("answering", { ticketId: 1, isAnswering: true });
  await expect.poll(() => eli.of("answering")).toEqual([answering(true)]);
  const later = await streamOf(db, second, ELI);
  await ada.post("answering", { ticketId: 1, isAnswering: false });
  await expect.poll(() => later.of("answering")).toEqual([answering(true), answering(false)]);
  expect([ada.of("answering"), (await streamOf(db, second, ELI)).events]).toEqual([[], [READY]]);
  expect((await ada.post("answering", { ticketId: "one", isAnswering: true })).status).toBe(400);

  await later.post("sign-out", {});
  expect([await later.ended, later.events.at(-1)]).toEqual(["in order", SIGNED_OUT]);
  expect((await later.post("answering", { ticketId: 1, isAnswering: true })).status).toBe(401);

  await world.rows("insert into channels (address, is_closed) values ('slack:CTRIAGE', true)");
  await world.readiness();
  await expect.poll(() => eli.events).toContainEqual({ type: "changed", topic: "health", ids: null });

  writeFileSync(world.env.DESKHAND_CONFIG, stringify({ assignment: { among: ["slack:USTAFF"] } }));
  expect([await member.ended, member.events.at(-1)]).toEqual(["in order", SIGNED_OUT]);

  await world.stop();
  expect([await ada.ended, ada.of("signed_out"), eli.of("signed_out")]).toEqual(["in order", [], []]);
});

test("whoever has claimed a ticket is told what a colleague does to it, in the console and under the card", async () => {
  const world = await slackWorld();
  const { db, serviceUrl } = world;
  const { handling, merge } = (await createDesk({ config: loadConfig(world.env), db, log: silentLog }))
    .tickets;
  const [sam, eli] = [await streamOf(db, serviceUrl, SAM), await streamOf(db, serviceUrl, ELI)];
  const as = (person, step) => transaction(db, (tx) => step(tx, { person, origin: "console" }));
  const newTicket = async () =>
    (
      await world.rows("insert into tickets (customer_id, issue) values (5, $1) returning id", [randomUUID()])
    )[0].id;
  const intoId = await newTicket();
  const cases = [
    ["handBack", {}, "Eli handed back ticket #N."],
    ["edit", { priority: "high" }, null],
    ["claim", { fromColleague: true }, "Eli took over ticket #N."],
    ["edit", { assignee: { id: ADA.id, name: "Ada" } }, "Eli assigned ticket #N to Ada."],
    ["edit", { assignee: null }, "Eli unassigned ticket #N."],
    ["edit", { status: "open" }, "Eli ended your claim on ticket #N."],
    ["resolve", {}, null, SAM],
    ["resolve", {}, "Eli resolved ticket #N."],
    ["dismiss", {}, "Eli dismissed ticket #N."],
    ["merge", { intoId }, `Eli merged ticket #N into #${intoId}.`],
  ];
  const told = [];
  for (const [command, input, sentence, doer = ELI] of cases) {
    const ticketId = await newTicket();
    if (command === "dismiss")
      await world.rows("update tickets set was_unanswered = true where id = $1", [ticketId]);
    await as(SAM, (tx, actor) => handling.claim(tx, actor, { ticketId }));
    const run = command === "merge" ? merge : handling[command].bind(handling);
    await as(doer, (tx, actor) => run(tx, actor, { ticketId, ...input }));
    if (sentence) told.push({ type: "told", ticketId, text: sentence.replace("#N", `#${ticketId}`) });
  }
  await until(() => sam.of("told").length >= told.length);
  expect([sam.of("told"), eli.of("told")]).toEqual([told, []]);

  await world.settled();
  const mentions = world.slack
    .postsIn("CTRIAGE")
    .filter((post) => post.thread_ts && shown(post).startsWith("<@USTAFF> Eli"));
  expect(mentions.map(shown).sort()).toEqual(told.map(({ text }) => `<@USTAFF> ${text}`).sort());
});
