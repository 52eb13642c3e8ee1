import { expect, test } from "vitest";
import { FETCHED, NOBODY } from "../../adapters/common/placeless.ts";
import { say } from "../../src/domain/reply.ts";
import { transaction } from "../../src/infra/postgres/database.ts";
import { Outbox } from "../../src/messaging/outbox/outbox.ts";
import { Sender } from "../../src/messaging/outbox/sender.ts";
import { shown } from "../support/fake-slack.ts";
import { silentLog, testDatabase, until } from "../support/servers.ts";
import { newGuest, visitor, webWorld } from "../support/web.ts";
import { slackWorld } from "../support/world.ts";
import { cardOf, cardsIn, longLog, notesUnder, OUTAGE, turnsEnded, WANTS_A_PERSON, write } from "./scenes.ts";

/** Lets posts through again once all are waiting, and none that was chosen before then is still on its way. */
async function reopenTriage(world, postsASecond) {
  const attempts = () =>
    world.slack.calls.filter(
      ({ method, args }) => method === "chat.postMessage" && args.channel === "CTRIAGE",
    ).length;
  await turnsEnded(world);
  const before = attempts();
  await until(() => attempts() > before);
  world.slack.limit("CTRIAGE", postsASecond);
  await world.settled();
}

test("long pastes under one card hold up no other card, and each arrives whole and in order", async () => {
  const world = await slackWorld();
  const { slack } = world;
  await world.dm("UGUEST", WANTS_A_PERSON);
  slack.limit("CTRIAGE", 0);
  const logs = ["first", "second", "third", "fourth"].map((name) => longLog(name));
  for (const log of logs) await write(world, "UGUEST", log);
  await turnsEnded(world);
  await write(world, "UMEMBER", WANTS_A_PERSON);
  await write(world, "UOTHER", OUTAGE);
  await reopenTriage(world, 6);

  expect(slack.postsIn("CTRIAGE").slice(1, 3)).toEqual([cardOf(world, "UOTHER"), cardOf(world, "UMEMBER")]);
  expect(notesUnder(world, cardOf(world, "UGUEST")).map((note) => note.file ?? shown(note))).toEqual(
    logs.flatMap((log) => [expect.stringContaining(log.slice(0, 100)), expect.stringContaining(log)]),
  );
});

test("guests from one network address share a turn, however urgent they say they are", async () => {
  const world = await webWorld();
  world.slack.limit("CTRIAGE", 0);
  for (let chat = 0; chat < 8; chat++) await visitor(world.serviceUrl, newGuest()).send({ text: OUTAGE });
  await turnsEnded(world);
  await write(world, "UOTHER", OUTAGE);
  await reopenTriage(world, 5);

  expect(cardsIn(world)).toHaveLength(9);
  expect(cardsIn(world).indexOf(cardOf(world, "UOTHER"))).toBe(1);
});

/** The outbox alone, with a platform that takes everything. Nothing is sent until `drain` is called. */
async function bareOutbox() {
  const { db } = await testDatabase();
  const sent = [];
  const woken = [];
  const wake = async (_kind, id) => void woken.push(id);
  const record = async ([{ text }]) => {
    sent.push(text);
    return { outcome: "sent", postId: text };
  };
  const adapter = {
    ...FETCHED,
    platform: "chat",
    profile: async () => NOBODY,
    send: (_to, page) => record(page),
    paginate: (reply) => reply.map((part) => [part]),
    uploadsWholeFiles: true,
    update: (_to, _id, page) => record(page),
  };
  const sender = new Sender({
    db,
    adapters: new Map([["chat", adapter]]),
    wake,
    log: silentLog,
    leaseMs: 10_000,
  });
  const outbox = new Outbox(async () => {});
  const post = (kind, text, { channel = "triage", ...more } = {}) =>
    transaction(db, (tx) =>
      outbox.post(tx, {
        kind,
        conversationId: null,
        to: { platform: "chat", channel, thread: null },
        body: [say(text)],
        ...more,
      }),
    );
  return { db, post, sent, woken, drain: (id) => sender.drain(id) };
}

test("the more urgent go first, askers take turns, and a thread keeps its order", async () => {
  const { post, sent, drain } = await bareOutbox();
  const ann = await post("card", "ann", { asker: "chat:ann" });
  for (const text of ["ann 1", "ann 2", "ann 3"])
    await post("note", text, { asker: "chat:ann", underPostId: ann });
  const bob = await post("card", "bob", { asker: "chat:bob" });
  await post("note", "bob 1", { asker: "chat:bob", underPostId: bob });
  await post("card", "escalated", { urgency: "escalated" });
  const pinged = await post("card", "pinged");
  await post("note", "before the ping", { underPostId: pinged });
  await post("note", "ping", { underPostId: pinged, urgency: "urgent" });
  await drain(ann);
  expect(sent.join(", ")).toBe(
    "pinged, before the ping, ping, escalated, ann, bob, ann 1, bob 1, ann 2, ann 3",
  );
});

test("only a card's last update is sent: after the card, and without waiting for its notes", async () => {
  const { post, sent, drain } = await bareOutbox();
  await post("card", "other");
  const card = await post("card", "card");
  await post("note", "note", { underPostId: card });
  for (const text of ["claimed", "resolved"])
    await post("update", text, { underPostId: card, urgency: "urgent" });
  await drain(card);
  expect(sent).toEqual(["card", "resolved", "other", "note"]);
});

test("a post whose line waits for a post elsewhere lets others pass, and is woken when that post ends", async () => {
  const { post, sent, woken, drain } = await bareOutbox();
  const reply = await post("notice", "reply", { channel: "customer" });
  const conditionalLines = [{ postId: reply, ifSent: "was sent", otherwise: "was not sent" }];
  const note = await post("alert", "it", { conditionalLines });
  await post("card", "card");
  await drain(note);
  expect(sent).toEqual(["card"]);
  await drain(reply);
  expect(woken).toEqual([note]);
  await drain(note);
  expect(sent).toEqual(["card", "reply", "it", "was sent"]);
});

test("posts that the first release left waiting go in their old order, and a half-sent note keeps its pages", async () => {
  const { db, sent, drain } = await bareOutbox();
  const left = async (kind, texts, underId = null, pagesSent = 0) => {
    const { rows } = await db.query(
      `insert into outbox (kind, platform, lane, destination, body, status, under_id, pages_sent)
       values ($1, 'chat', 'chat:triage/', $2, $3, 'pending', $4, $5) returning id`,
      [
        kind,
        { platform: "chat", channel: "triage", thread: null },
        JSON.stringify(texts.map(say)),
        underId,
        pagesSent,
      ],
    );
    return rows[0].id;
  };
  const first = await left("card", ["first"]);
  await left("note", ["page 1", "page 2", "page 3"], first, 1);
  const second = await left("card", ["second"]);
  await left("note", ["note"], first);
  await Promise.all([drain(first), drain(second)]);
  expect(sent).toEqual(["first", "page 2", "page 3", "second", "note"]);
});
