import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../../src/domain/random.ts";
import { mindOf } from "../support/crowd.ts";
import { testRedis } from "../support/servers.ts";
import { surroundings } from "../support/world.ts";
import { crashableDatabase, startFleet } from "./fleet.ts";
import { repliesIn, tally } from "./tally.ts";
import { makeThreads, play } from "./threads.ts";

export const NOTHING_WRONG = {
  lost: 0,
  halfWritten: 0,
  doubledTickets: 0,
  doubledInSlack: 0,
  outOfOrder: 0,
  teamsOutsideWindow: 0,
};

/** Waits for every reply, or gives up once nothing has been posted for `patienceMs`. */
async function awaitReplies(threads, patienceMs) {
  const since = Date.now();
  const lastPostAt = () =>
    Math.max(since, ...threads.flatMap((thread) => thread.posts().map(({ at }) => at)));
  const isAnswered = (thread) => repliesIn(thread).every(({ length }) => length > 0);
  while (!threads.every(isAnswered) && Date.now() - lastPostAt() < patienceMs) await sleep(250);
}

/** Runs each phase in turn, with new threads, against one fleet. Returns each phase's counts, taken at the very end. */
export async function runChaos(program, backend, phases) {
  const random = seededRandom();
  const redis = backend === "Redis" ? await testRedis() : null;
  await redis?.start();
  const isOurs = program === "deskhand";
  const world = await surroundings({
    database: await crashableDatabase(),
    withModel: true,
    withTeams: isOurs,
    env: { OPENAI_TIMEOUT_SECONDS: "3", ...(redis && { REDIS_URL: redis.url }) },
  });
  const pace = Object.assign(mindOf(world.model), { delayMs: 100, writingMs: 1400 });
  world.slack.onPost = (post) => Object.assign(post, { at: Date.now() });
  if (world.teams)
    world.teams.onPost = (post, fault) =>
      Object.assign(post, { at: Date.now(), responseLost: fault?.loseResponse });

  const poisoned = phases.flatMap(({ threads, poisons = false }) =>
    Array.from({ length: threads }, (_, index) => poisons && index % 3 === 0),
  );
  const unused = await makeThreads(world, poisoned, random);
  const fleet = await startFleet(program, world.env);
  const outages = [];
  const played = [];
  try {
    for (const phase of phases) {
      const threads = unused.splice(0, phase.threads);
      const deathsBefore = fleet.deaths.length;
      const fault = sleep(1500).then(() => phase.fault({ world, fleet, redis, pace, random, outages }));
      await Promise.all([fault, ...threads.map((thread) => play(thread, fleet, random))]);
      await fleet.whole();
      // The baseline never sends some replies, and whatever comes late is still counted.
      await awaitReplies(threads, isOurs ? 60_000 : 8000);
      played.push({ ...phase, threads, deaths: fleet.deaths.slice(deathsBefore) });
    }
    // A second copy may still be on its way.
    await (isOurs
      ? world.settled()
      : awaitReplies(
          played.flatMap(({ threads }) => threads),
          30_000,
        ));
  } finally {
    fleet.stopReplacing();
  }

  outages.push(...fleet.deaths.map(({ at }) => ({ from: at, to: at })));
  const results = [];
  for (const { name, threads, deaths, timesRecovery } of played) {
    const kills = timesRecovery ? deaths.filter(({ role }) => role === "worker").map(({ at }) => at) : [];
    const killed = deaths.filter(({ wasKilled }) => wasKilled).length;
    results.push({
      name,
      killed,
      crashed: deaths.length - killed,
      ...(await tally(world, threads, { outages, kills })),
    });
  }
  return results;
}
