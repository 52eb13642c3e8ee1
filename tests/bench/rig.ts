import { readFileSync } from "node:fs";
import { seededRandom } from "../../src/domain/random.ts";
import { addCustomers, FIRST_CUSTOMER, mindOf, startProgram } from "../support/crowd.ts";
import { deliver } from "../support/fake-slack.ts";
import { testRedis } from "../support/servers.ts";
import { shuffled } from "../support/shuffled.ts";
import { surroundings } from "../support/world.ts";

const CUSTOMERS = 2500;

/** Ten messages in the benchmark's mix. `ticket` is one of the asker's own. */
export function conversation(ticket, random = seededRandom()) {
  const before = [
    ["look-up", `what is the status of ticket ${ticket}`],
    ["look-up", "show my account"],
    ["look-up", `any news on ticket ${ticket}?`],
    ["help", "how do I download an invoice?"],
    ["help", "How can I invite a colleague to our team?"],
    ["help", "what is your refund policy?"],
    ["help", "where do I change the time zone for reports?"],
    ["small talk", "thanks a lot"],
    ["open", "Could you summarise the things you have already fixed for us"],
  ];
  return [...shuffled(before, random), ["escalation", "I was charged twice this month, please refund me"]];
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(share * values.length), values.length - 1)];
}

export function residentMb({ child }) {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) / 1024;
}

/** A program of real processes between the fakes, with customers who write to it in direct messages. */
export async function rig(name, { backend = "Postgres", roles = ["both"], nodeOptions = [] } = {}) {
  const redis = backend === "Redis" ? await testRedis() : null;
  await redis?.start();
  const world = await surroundings({
    withModel: true,
    env: { ...(redis && { REDIS_URL: redis.url }) },
    policy: { flood: { messages_a_minute: 1_000_000 } },
  });
  const { slack } = world;
  const users = Array.from({ length: CUSTOMERS }, (_, index) => `UC${index}`);
  for (const user of users) slack.users[user] = { real_name: user, is_restricted: true };
  await addCustomers(
    world,
    users.map((user) => `slack:${user}`),
  );
  await world.rows(
    "insert into tickets (id, customer_id, issue, status) select id, id, 'The export was slow', 'resolved' from customers where id >= $1",
    [FIRST_CUSTOMER],
  );
  await world.rows("analyze");
  const pace = mindOf(world.model);
  const start = (role) => startProgram(name, role, world.env, nodeOptions);
  const programs = await Promise.all(roles.map(start));

  const waiting = new Map();
  slack.onPost = (post) => {
    waiting.get(post.channel)?.(post);
    slack.calls.length = 0;
  };
  const send = (user, text) => deliver(programs[0].url, slack.event(user, text));
  /** Resolves with the milliseconds until the reply. */
  async function ask(user, text) {
    const startedAt = performance.now();
    const replied = new Promise((resolve) => waiting.set(`D${user}`, resolve));
    await (await send(user, text)).arrayBuffer();
    await replied;
    return performance.now() - startedAt;
  }

  let nextUser = 0;
  const random = seededRandom();
  /** New customers hold `count` conversations, `atOnce` at a time. Each writes again as soon as it is answered. */
  async function talk(count, atOnce) {
    const last = nextUser + count;
    const times = [];
    const answeredAt = [];
    const callsBefore = pace.calls;
    const talker = async () => {
      while (nextUser < last) {
        const index = nextUser++;
        for (const [, text] of conversation(FIRST_CUSTOMER + index, random)) {
          times.push(await ask(users[index], text));
          answeredAt.push(performance.now());
        }
      }
    };
    await Promise.all(Array.from({ length: atOnce }, talker));
    // Without the first and the last tenth, when not everyone is writing.
    const perSecond =
      (1000 * 0.8 * times.length) / (percentile(answeredAt, 0.9) - percentile(answeredAt, 0.1));
    return { times, perSecond, callsBefore };
  }

  async function stop() {
    for (const { child } of programs) child.kill("SIGTERM");
    await Promise.all(programs.map(({ ended }) => ended));
  }
  return { world, users, pace, programs, start, send, ask, talk, stop };
}
