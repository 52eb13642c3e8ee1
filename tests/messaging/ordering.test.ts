import { Redis } from "ioredis";
import { describe, expect, test } from "vitest";
import { callTool } from "../support/fake-model.ts";
import { shown } from "../support/fake-slack.ts";
import { gate, silentLog, testRedis, until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

const lastSaid = (request) => request.messages.at(-1).content;

describe.each(["Postgres", "Redis"])("with the queue on %s", (queue) => {
  test("messages that arrive during a turn, or just as it ends, are answered in order", async () => {
    const world = await slackWorld({ withModel: true, queue });
    const slow = gate();
    const say = (order) =>
      world.deliver(world.slack.event("UGUEST", `What does the label on parcel ${order} mean?`));
    const echo = (request) => `About ${/parcel \d+/.exec(lastSaid(request))}.`;
    world.model.script((request) => slow.wait().then(() => echo(request)), echo, echo);
    await say(7);
    await until(() => slow.reached);
    await say(8);
    slow.open();
    await say(9);
    await world.settled();
    expect(world.slack.posts.map(shown)).toEqual(["About parcel 7.", "About parcel 8.", "About parcel 9."]);
  });

  test("a turn that outlasts three leases keeps its conversation, while others carry on", async () => {
    const leaseMs = 2000;
    const world = await slackWorld({ withModel: true, leaseMs, queue });
    const slow = gate();
    world.model.script(() => slow.wait().then(() => "First."), "Second.");
    await world.deliver(world.slack.event("UGUEST", "How long do tulips last?"));
    await until(() => slow.reached);
    await world.startAnother();
    await world.deliver(world.slack.event("UGUEST", "Do you sell gift vouchers?"));
    await world.deliver(world.slack.event("UMEMBER", "hello"));
    const outlasted = "select from conversations where busy_until > created_at + $1 * interval '1 ms'";
    await until(
      async () => world.slack.posts.length === 1 && (await world.rows(outlasted, [4 * leaseMs])).length === 1,
    );
    slow.open();
    await world.settled();
    expect(world.slack.postsIn("DUGUEST").map(shown)).toEqual(["First.", "Second."]);
    expect(world.model.requests).toHaveLength(2);
    expect(JSON.stringify(world.model.requests[1])).toContain("First.");
  });
});

test("a worker that has lost its conversation writes nothing, and its checkpoint is never read", async () => {
  const world = await slackWorld({ withModel: true });
  const slow = gate();
  const opening = (text) => ({ ...callTool("create_ticket", { issue: text }), text });
  world.model.script(
    () => slow.wait().then(() => opening("From the stalled worker.")),
    opening("From its successor."),
  );
  await world.deliver(world.slack.event("UGUEST", "The export crashes every time"));
  await until(() => slow.reached);
  // What a worker on another machine does once the lease has run out.
  await world.rows("update conversations set fence = fence + 1, busy_until = now()");
  slow.open();
  await world.settled();
  await world.dm("UGUEST", "Do you sell gift vouchers?");

  expect(shown(world.slack.postsIn("DUGUEST")[0])).toMatch(/^From its successor\.\nI've opened ticket/);
  expect(await world.newTickets()).toMatchObject([{ issue: "From its successor." }]);
  expect(JSON.stringify([world.slack.posts, world.model.requests])).not.toContain("stalled");
});

test("greetings that wait before a request share its turn", async () => {
  const world = await slackWorld();
  const slow = gate();
  world.slack.fault("users.info", { before: slow.wait });
  await world.deliver(world.slack.event("UGUEST", "thanks"));
  await until(() => slow.reached);
  for (const text of ["hi", "quick question", "I was charged twice"])
    await world.deliver(world.slack.event("UGUEST", text));
  slow.open();
  await world.settled();
  expect(world.slack.postsIn("DUGUEST").map(shown)).toEqual([
    expect.stringContaining("welcome"),
    expect.stringContaining("opened ticket"),
  ]);
});

describe("Redis", () => {
  test("that has never been up delays answers, not acknowledgements", async () => {
    const redis = await testRedis();
    const world = await slackWorld({ env: { REDIS_URL: redis.url } });
    expect((await world.deliver(world.slack.event("UGUEST", "hello"))).status).toBe(200);
    expect(await world.readiness()).toMatchObject({ code: 503, checks: { database: "ok" } });
    await redis.start();
    await world.settled();
    expect(world.slack.posts).toHaveLength(1);
  });

  test("that is emptied loses nothing, and one that may evict is warned of", async () => {
    const redis = await testRedis("--maxmemory-policy", "allkeys-lru");
    await redis.start();
    const warnings = [];
    const log = Object.assign(Object.create(silentLog), { warn: (_, message) => warnings.push(message) });
    const world = await slackWorld({ env: { REDIS_URL: redis.url }, log });
    const slow = gate();
    world.slack.fault("users.info", { before: slow.wait });
    // More conversations than a worker takes at once, so that some jobs are still waiting.
    for (let thread = 0; thread < 25; thread++)
      await world.deliver(world.slack.event("UGUEST", "<@UBOT> what can you do?", { channel: "COPEN" }));
    const client = new Redis(redis.url);
    await client.flushall().finally(() => client.disconnect());
    slow.open();
    await world.settled();
    expect(new Set(world.slack.posts.map(({ thread_ts }) => thread_ts)).size).toBe(25);
    expect(world.slack.posts).toHaveLength(25);
    expect(warnings).toContainEqual(expect.stringContaining("noeviction"));
  });
});
