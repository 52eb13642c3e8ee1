import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { LEASE_MS } from "../../src/messaging/lease.ts";
import { until } from "../support/servers.ts";

// Each fault runs while customers write. `outages` gets the spans in which a sender could not record a post.

function killAt(step, role = "worker") {
  return async ({ fleet }) => {
    await until(() => fleet.alive(role).length > 0);
    await fleet.crashAt(step, role);
  };
}

/** One worker is always left, so that what is timed is its taking over and not a start. */
async function killAtRandom({ fleet, random }) {
  for (const role of ["worker", "web"]) {
    await sleep(random(2000));
    const programs = fleet.alive(role);
    programs[random(programs.length)]?.child.kill("SIGKILL");
  }
}

async function pauseWorker({ fleet, outages }) {
  await until(() => fleet.alive("worker").length > 0);
  const [worker] = fleet.alive("worker");
  const from = Date.now();
  worker.child.kill("SIGSTOP");
  await sleep(1.5 * LEASE_MS);
  worker.child.kill("SIGCONT");
  outages.push({ from, to: Date.now() });
}

async function restartPostgres({ world, outages }) {
  const from = Date.now();
  await world.crashPostgres();
  outages.push({ from, to: Date.now() });
}

async function breakQueue({ world, redis }) {
  if (!redis)
    return until(() =>
      world.rows("delete from bullmq.job").then(
        () => true,
        () => false,
      ),
    );
  const client = new Redis(redis.url);
  await client.flushall();
  client.disconnect();
  await sleep(1500);
  await redis.stop();
  await sleep(3000);
  await redis.start();
}

async function failPosts({ world: { slack, teams }, random }) {
  const until = Date.now() + 8000;
  const when = () => Date.now() < until && random(12) === 0;
  for (const how of [{ status: 429 }, { status: 500 }, { loseResponse: true }]) {
    const fault = { ...how, when, times: Number.POSITIVE_INFINITY };
    for (const method of ["chat.postMessage", "chat.update"]) slack.fault(method, fault);
    teams?.fault(fault);
  }
}

async function hangModel({ pace }) {
  pace.hangs = true;
  await sleep(5000);
  pace.hangs = false;
}

const KILLS = {
  "kill -9 at random": killAtRandom,
  "kill -9 after the inbox write": killAt("stored", "web"),
  "kill -9 mid-graph": killAt("mid-graph"),
  "kill -9 in mid-stream": killAt("streaming"),
  "kill -9 after a tool's write": killAt("written"),
  "kill -9 after the commit": killAt("committed"),
  "kill -9 after the post": killAt("posted"),
};
const OUTAGES = {
  "a worker paused past its lease": pauseWorker,
  "Postgres restarted": restartPostgres,
  "the queue emptied, and Redis stopped": breakQueue,
  "429s, 500s and lost responses": failPosts,
  "a hanging model": hangModel,
};

export const ONE_AT_A_TIME = [
  ...Object.entries(KILLS).map(([name, fault]) => ({ name, fault, timesRecovery: true })),
  ...Object.entries(OUTAGES).map(([name, fault]) => ({ name, fault })),
  { name: "a message that always fails", fault: async () => {}, poisons: true },
];

export const ALL_AT_ONCE = {
  name: "all of them at once",
  poisons: true,
  async fault(scene) {
    const faults = [killAtRandom, killAtRandom, ...Object.values(OUTAGES)];
    await Promise.all(faults.map((fault) => sleep(scene.random(3000)).then(() => fault(scene))));
  },
};
