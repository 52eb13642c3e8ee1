import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createPool, transaction } from "../../src/infra/postgres/database.ts";
import { openChanges } from "../support/live.ts";
import { silentLog, testDatabase, until } from "../support/servers.ts";
import { escalate, newGuest, visitor, webWorld } from "../support/web.ts";

const SUBJECTS = ["tickets", "conversations", "chats", "accounts", "decisions", "failures", "desk"];

/** Gives a function that runs a step or a statement, and returns the notices that it raised. */
async function overhear(db) {
  const changes = await openChanges(db);
  let heard = [];
  changes.subscribe("accounts", [], () => heard.push("one that follows no account was woken"));
  for (const subject of SUBJECTS)
    changes.subscribe(subject, null, (ids) => heard.push(`${subject} ${ids ?? "all"}`));
  // Notices come in the order of their commits, so one of our own shows that all have come.
  const drain = async () => {
    const last = new Promise((done) => changes.subscribe("health", null, done));
    await db.query("select notify_change('health', null)");
    await last;
    const all = heard;
    heard = [];
    return all.sort();
  };
  return async (step) => {
    await drain();
    await (typeof step === "string" ? db.query(step) : step());
    return drain();
  };
}

test("a change raises a notice of its ids at commit, and a change in bulk raises few", async () => {
  const { db } = await testDatabase();
  const noticesOf = await overhear(db);
  const cases = [
    ["update tickets set priority = 'low' where id in (1, 2)", ["tickets 1,2"]],
    ["update tickets set priority = 'low' where false", []],
    ["begin; update tickets set priority = 'high' where id = 1; rollback", []],
    ["update customers set phone = null where id = 5", ["accounts 5"]],
    ["insert into customer_domains values ('example.org', 5)", ["accounts 5"]],
    ["update customer_domains set customer_id = 6 where domain = 'example.org'", ["accounts 5,6"]],
    ["delete from customer_domains where domain = 'example.org'", ["accounts 6"]],
    ["insert into pause default values", ["desk all"]],
    ["insert into colleagues (address, name) values ('slack:U1', 'Sam')", ["desk all"]],
    ["update colleagues set assigned_at = now()", []],
    ["update colleagues set away_until = 'infinity'", ["desk all"]],
    ["insert into customers (name) select 'Name ' || n from generate_series(1, 1000) n", ["accounts all"]],
  ];
  for (const [statement, notices] of cases) expect(await noticesOf(statement), statement).toEqual(notices);

  const rowByRow = await noticesOf(
    "do $$ begin for n in 1..600 loop insert into customers (name) values ('Name'); end loop; end $$",
  );
  expect([rowByRow.length, rowByRow.at(-1)]).toEqual([201, "accounts all"]);
  expect(await noticesOf("select notify_change('chats', array[repeat('x', 9000)])")).toEqual(["chats all"]);
});

test("only the conversations that a page can follow are heard of", async () => {
  const world = await webWorld();
  const noticesOf = await overhear(world.db);
  const distinct = async (step) => [...new Set(await noticesOf(step))];
  expect(await noticesOf(() => world.dm("UMEMBER", "What is your policy on returns?"))).toEqual([]);

  const inWeb = await distinct(async () => {
    await visitor(world.serviceUrl, newGuest()).send({ text: "What is your policy on returns?" });
    await world.settled();
  });
  const [chat] = await world.rows("select id, key from conversations where platform = 'web'");
  const ofChat = [`chats ${chat.key}`, `conversations ${chat.id}`];
  expect(inWeb).toEqual(ofChat);
  const inChat = `where conversation_id = '${chat.id}'`;
  expect(await noticesOf(`update turns set stream = '{"text": "So"}' ${inChat}`)).toEqual([ofChat[0]]);
  expect(await noticesOf(`update inbox set status = 'failed' ${inChat}`)).toEqual([
    ...ofChat,
    "failures all",
  ]);
  expect(await noticesOf(`update outbox set body = '[]' ${inChat}`)).toEqual(ofChat);

  // A chat follows only its own keys, so all that it shows must name them.
  const chats = async (step) => (await distinct(step)).filter((notice) => notice.startsWith("chats"));
  const inWebChat = await escalate(world, visitor(world.serviceUrl, newGuest()));
  const ofGuest = [`chats ${inWebChat.requester}`];
  for (const [step, notices] of [
    [`update tickets set waiting_on = 'third_party' where id = ${inWebChat.id}`, ofGuest],
    [`update ticket_participants set gets_replies = false where ticket_id = ${inWebChat.id}`, ofGuest],
    [`insert into links (address, customer_id) values ('${chat.key}', 5)`, ["chats web:customer-5"]],
    ["insert into customers (name) select 'Name ' || n from generate_series(1, 100) n", []],
  ])
    expect(await chats(step), step).toEqual(notices);

  await world.dm("UGUEST", "I want to talk to a manager");
  const { id, conversation_id } = (await world.newTickets()).at(-1);
  const ofTicket = [`conversations ${conversation_id}`, `tickets ${id}`];
  expect(await distinct(() => world.dm("UGUEST", "What is your policy on returns?"))).toEqual(ofTicket);
  await world.dm("ULEAD", `reply ${id}: On it`);
  expect(await noticesOf("update outbox set status = 'failed' where delivery_ref is not null")).toEqual([
    "failures all",
    `tickets ${id}`,
  ]);
});

/** A way to Postgres on which open sockets can fall silent, and new ones be refused. */
async function unreliableRoute(url) {
  const direct = new URL(url);
  const path = join(direct.searchParams.get("host"), ".s.PGSQL.5432");
  const route = { isRefusing: false, sockets: [] };
  const server = createServer((client) => {
    if (route.isRefusing) return client.destroy();
    const upstream = connect({ path });
    for (const socket of [client, upstream]) route.sockets.push(socket.on("error", () => {}));
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const login = `${direct.username}:${direct.password}`;
  const db = createPool(
    `postgres://${login}@127.0.0.1:${server.address().port}${direct.pathname}`,
    silentLog,
  );
  onTestFinished(async () => {
    await db.end();
    for (const socket of route.sockets) socket.destroy();
    server.close();
  });
  return Object.assign(route, { db });
}

test("a socket that has fallen silent is noticed, and subscribers are told of the gap", async () => {
  const { url, rows } = await testDatabase();
  const route = await unreliableRoute(url);
  const changes = await openChanges(route.db, { probePauseMs: 20, probeLimitMs: 300 });
  const heard = [];
  changes.subscribe("tickets", ["2"], () => {
    throw new Error("A subscriber's fault stops nothing.");
  });
  changes.subscribe("tickets", ["2"], (ids) => heard.push(ids));

  route.isRefusing = true;
  for (const socket of route.sockets) socket.unpipe();
  await until(() => !changes.isConnected);
  route.isRefusing = false;
  await until(() => changes.isConnected);
  expect(heard).toContain(null);

  await rows("update tickets set priority = 'low' where id = 1");
  await rows("update tickets set priority = 'low' where id in (2, 3)");
  await expect.poll(() => heard.filter(Boolean)).toEqual([["2"]]);
});

test("with only two connections, work keeps both and changes are still heard", async () => {
  const { url } = await testDatabase();
  const db = createPool(url, silentLog, { max: 2 });
  onTestFinished(() => db.end());
  const noticesOf = await overhear(db);
  const notices = await noticesOf(() =>
    transaction(db, () =>
      transaction(db, (tx) => tx.query("update tickets set priority = 'low' where id = 1")),
    ),
  );
  expect([notices, db.totalCount]).toEqual([["tickets 1"], 2]);
});
