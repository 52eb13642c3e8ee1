import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { printTable } from "../support/crowd.ts";
import { shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

const CUSTOMERS = 300;
/** The least that Slack's tiers allow, in calls a minute. */
const ALLOWANCES = {
  "users.info": 100,
  "users.list": 20,
  "conversations.info": 50,
  "conversations.members": 100,
  "chat.update": 50,
};

test.each(["direct chats", "linked channels"])(
  "300 people ask for a person in a minute, in %s",
  async (where) => {
    const world = await slackWorld();
    const { slack } = world;
    const placeOf = (index) => (where === "direct chats" ? `DUSTORM${index}` : `CSTORM${index}`);
    for (let index = 0; index < CUSTOMERS; index++) {
      slack.users[`USTORM${index}`] = { real_name: `Person ${index}`, team_id: `TSTORM${index}` };
      slack.channels[`CSTORM${index}`] = { members: ["USTAFF", `USTORM${index}`], is_ext_shared: true };
    }
    await world.rows(
      `with added as (insert into customers (id, name) select 1000 + n, 'Company ' || n from generate_series(0, $1::int - 1) n)
     insert into links select 'slack:CSTORM' || n, 1000 + n from generate_series(0, $1::int - 1) n`,
      [CUSTOMERS],
    );
    slack.limit("CTRIAGE", 1);
    for (const [method, calls] of Object.entries(ALLOWANCES)) slack.allow(method, calls);
    const postedAt = new Map();
    slack.onPost = (post) => postedAt.set(post, performance.now());
    const secondsUntil = (post, from) => (postedAt.get(post) - from) / 1000;
    const inTriage = (pattern) => slack.postsIn("CTRIAGE").find((post) => pattern.test(shown(post)));

    const asked = [];
    async function claimAndHear(index) {
      const [{ id }] = await world.rows("select id from tickets where requester = $1", [
        `slack:USTORM${index}`,
      ]);
      await world.deliver(slack.event("ULEAD", `claim ${id}`));
      await until(
        async () =>
          (await world.rows("select from tickets where id = $1 and ownership = 'claimed'", [id])).length > 0,
      );
      const at = performance.now();
      const thread = where === "direct chats" ? {} : { thread_ts: asked[index].ts };
      await world.deliver(
        slack.event(`USTORM${index}`, `my order number is 77${index}77`, {
          channel: placeOf(index),
          ...thread,
        }),
      );
      const words = new RegExp(`77${index}77`);
      while (!inTriage(words) && performance.now() - at < 120_000) await sleep(50);
      return secondsUntil(inTriage(words), at);
    }

    const claims = [];
    const start = performance.now();
    for (let index = 0; index < CUSTOMERS; index++) {
      await sleep(Math.max(start + index * 200 - performance.now(), 0));
      const event = slack.event(`USTORM${index}`, "I need to talk to a person", { channel: placeOf(index) });
      asked.push({ at: performance.now(), ts: event.event.ts });
      await world.deliver(event);
      if (index % 100 === 99) claims.push(claimAndHear(index - 20));
    }
    await sleep(30_000);

    const firstPosts = asked.map((_, index) => slack.postsIn(placeOf(index))[0]);
    const firstWord = Math.max(...firstPosts.map((post, index) => secondsUntil(post, asked[index].at)));
    const untrue = firstPosts.filter((post) => post && shown(post).includes("couldn't notify")).length;
    const tickets = await world.newTickets();
    const seenByStaff = Math.max(
      ...tickets.map(({ id, requester }) =>
        secondsUntil(inTriage(new RegExp(`#${id}\\b`)), asked[Number(requester.match(/\d+/)[0])].at),
      ),
    );
    const toLead = Math.max(...(await Promise.all(claims)));
    printTable(
      `A storm in ${where}`,
      ["Measure", "Result"],
      [
        ["The slowest first word, in seconds", firstWord.toFixed(1)],
        ["Told that nobody could be notified", untrue],
        [
          "The longest until a ticket is in triage, as a card or in a list, in seconds",
          seenByStaff.toFixed(1),
        ],
        ["The slowest of three claimed customers' words to reach triage, in seconds", toLead.toFixed(1)],
      ],
    );
    expect([tickets.length, untrue, firstWord < 30, seenByStaff < 30, toLead < 15]).toEqual([
      CUSTOMERS,
      0,
      true,
      true,
      true,
    ]);
  },
);
