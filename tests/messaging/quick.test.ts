import { expect, test } from "vitest";
import { storePending } from "../../src/messaging/inbox/store.ts";
import { mayUseModel } from "../../src/messaging/turns/model-use.ts";
import { TurnRunner } from "../../src/messaging/turns/runner.ts";
import { shown } from "../support/fake-slack.ts";
import { gate, silentLog, testDatabase, until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";
import { cardOf, newGuests, WANTS_A_PERSON, write } from "./scenes.ts";

const QUESTION = "Do you sell gift vouchers?";

/** The model holds the only worker, and two more questions wait for it. */
async function withStuckModel(queue = "Redis") {
  const world = await slackWorld({ withModel: true, queue, env: { WORKER_CONCURRENCY: "1" } });
  const slow = gate();
  const answer = world.model.unscripted;
  world.model.unscripted = (request) => slow.wait().then(() => answer(request));
  const askers = newGuests(world, 3);
  for (const asker of askers) await write(world, asker, QUESTION);
  await until(() => slow.reached);
  return { world, slow, askers };
}

test.each(["Postgres", "Redis"])(
  "a request for a person and a claim wait for no model, on %s",
  async (queue) => {
    const { world, slow, askers } = await withStuckModel(queue);
    await write(world, "UGUEST", WANTS_A_PERSON);
    const card = await until(() => cardOf(world, "UGUEST"));
    await world.deliver(world.slack.press("ULEAD", card, "Claim"));
    await until(() => shown(card).includes("Lee Lead"));
    expect(world.model.requests).toHaveLength(1);
    slow.open();
    await world.settled();
    for (const asker of askers) expect(world.slack.postsIn(`D${asker}`)).toHaveLength(1);
  },
);

test("a question before a request for a person is answered first, without the model, and one after it waits", async () => {
  const { world, slow, askers } = await withStuckModel();
  const asker = askers.at(-1);
  await write(world, asker, WANTS_A_PERSON);
  await write(world, asker, "What is your policy on returns?");
  await until(() => world.slack.postsIn(`D${asker}`).length === 2);
  expect(shown(world.slack.postsIn(`D${asker}`)[1])).toContain("passed this");
  expect(world.model.requests).toHaveLength(1);
  slow.open();
  await world.settled();
});

test("a quick message that a dead worker held is given to the quick workers by the sweeper", async () => {
  const { world, slow } = await withStuckModel();
  // As a worker leaves it that was killed with its lease: the job that comes with the message finds it taken.
  await world.rows(
    `insert into conversations (key, platform, started_by, busy_until)
     values ('slack:DUGUEST', 'slack', 'slack:UGUEST', now() + interval '1 second')`,
  );
  await write(world, "UGUEST", WANTS_A_PERSON);
  await until(() => cardOf(world, "UGUEST"));
  expect(world.model.requests).toHaveLength(1);
  slow.open();
});

test.each([
  ["a question", false, "none", false, true],
  ["a question before a press", false, "presses", true, false],
  ["a typed request", false, "typed", true, false],
  ["a press, with room", true, "presses", true, true],
  ["a press, with no room", true, "presses", false, false],
  ["a press before a typed request", true, "typed", true, false],
])("the model for %s", (_, isPress, quickWaiting, hasRoom, expected) => {
  const content = { text: "", ...(isPress && { press: { action: "confirm", id: "1" } }) };
  expect(mayUseModel({ content, quickWaiting }, hasRoom)).toBe(expected);
});

test("presses use the model only while it has room, so they cannot fill the quick workers", async () => {
  const { db } = await testDatabase();
  const slow = gate();
  const hadModel = [];
  const handler = {
    async handle({ mayUseModel, commit }) {
      hadModel.push(mayUseModel);
      if (mayUseModel) await slow.wait();
      await commit(async () => ({ status: "answered" }));
    },
  };
  const adapters = new Map([["chat", {}]]);
  const runner = new TurnRunner({
    db,
    adapters,
    handler,
    wake: async () => {},
    log: silentLog,
    leaseMs: 10_000,
    modelTurnsAtOnce: 1,
  });
  async function press(key) {
    const { rows } = await db.query(
      "insert into conversations (key, platform, started_by) values ($1, 'chat', $1) returning id",
      [key],
    );
    const content = { text: "", press: { action: "choose_1", id: key } };
    const message = { key, sender: key, content, startsThread: false, sentAt: new Date() };
    await storePending(db, message, {
      conversationId: rows[0].id,
      place: {},
      addressee: "bot",
      isQuick: true,
    });
    await runner.drainQuick(rows[0].id);
  }

  const first = press("chat:first");
  await until(() => slow.reached);
  await press("chat:second");
  slow.open();
  await first;
  await press("chat:third");
  expect(hadModel).toEqual([true, false, true]);
});
