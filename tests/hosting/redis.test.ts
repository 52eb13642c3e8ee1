import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { WakeQueue } from "../../src/infra/queue.ts";
import { runCommand } from "../support/command.ts";
import { scratchFolder, silentLog, testRedis } from "../support/servers.ts";
import { serveHere, surroundings } from "../support/world.ts";

function queueAt(REDIS_URL) {
  const queue = new WakeQueue("postgres://db/deskhand", { REDIS_URL, WORKER_CONCURRENCY: 1 }, silentLog);
  onTestFinished(() => queue.close());
  return queue;
}

test("Redis in cluster mode is refused, and what waited for it is answered from Postgres", async () => {
  const redis = await testRedis("--cluster-enabled", "yes", "--dir", scratchFolder());
  const world = await surroundings();
  const env = { REDIS_URL: redis.url };

  // One that is away at the start cannot be refused, and shows in the health check when it comes.
  const service = await serveHere(world, { env });
  await world.deliver(world.slack.event("UGUEST", "what can you do?"));
  await redis.start();
  const client = new Redis(redis.url);
  await client.call("cluster", "addslotsrange", "0", "16383").finally(() => client.disconnect());
  const queueCheck = async () => (await (await fetch(`${service.url}/readyz`)).json()).checks.queue;
  await expect.poll(queueCheck).toContain("cluster mode");
  await service.stop();

  const started = await runCommand(["start"], { ...world.env, ...env });
  expect([started.code, started.stderr]).toEqual([
    1,
    expect.stringMatching(/^REDIS_URL .* cluster mode off.*\n$/),
  ]);
  expect((await runCommand(["doctor"], { ...world.env, ...env })).stdout).toContain(
    `FAIL  queue: ${started.stderr}`,
  );

  await serveHere(world);
  await world.settled();
  expect(world.slack.posts).toHaveLength(1);
});

test("a wrong password is named as the fault", async () => {
  const redis = await testRedis("--requirepass", "right");
  await redis.start();
  expect(await queueAt(redis.url.replace("//", "//:wrong@")).problem()).toContain("WRONGPASS");
});
