import { expect, test } from "vitest";
import { printTable } from "../support/crowd.ts";
import { shown } from "../support/fake-slack.ts";
import { PEOPLE, shownInTeams } from "../support/fake-teams.ts";
import { slowly } from "../support/model-stream.ts";
import { newGuest, visitor, webWorld } from "../support/web.ts";

const ROUNDS = 5;
const QUESTION = "Where can I get a copy of last month's invoice?";
const LAST = "on the day of payment.";
const ANSWER = `Open Settings, then Billing, then Invoices, and choose Download PDF beside the month you need. Admins can see all past invoices there. A copy of each new invoice also goes to your billing contact ${LAST}`;

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Each asks, and gives a function for what the asker can see of the answer. */
function placesIn(world) {
  const { slack, teams } = world;
  const inSlack = (fields) => async () => {
    const before = slack.posts.length;
    await world.deliver(slack.event("UGUEST", QUESTION, fields()));
    return () => slack.posts.slice(before).map(shown).join();
  };
  return {
    "The web chat": async () => {
      const guest = visitor(world.serviceUrl, newGuest());
      let seen = "";
      const follow = async () => {
        for await (const { entry, writing } of guest.events("?have="))
          if (writing || entry?.sender === null) seen = JSON.stringify(writing ?? entry.body);
      };
      follow().catch(() => {});
      await guest.send({ text: QUESTION });
      return () => seen;
    },
    "A Slack direct message": inSlack(() => ({})),
    "A thread in one": inSlack(() => ({ thread_ts: slack.nextTs() })),
    "A Teams personal chat": async () => {
      const before = teams.posts.length;
      await teams.deliver(world.serviceUrl, teams.message(PEOPLE.guest, QUESTION));
      return () => teams.posts.slice(before).map(shownInTeams).join();
    },
  };
}

test("with a model that takes 4 s to write, the first words show in under half the time of the whole", async () => {
  const world = await webWorld({ withModel: true, withTeams: true });
  world.model.unscripted = () => slowly(4000, ANSWER);
  const times = {};
  for (let round = 0; round < ROUNDS; round++)
    for (const [place, ask] of Object.entries(placesIn(world))) {
      const start = performance.now();
      const seen = await ask();
      const secondsUntil = async (words) => {
        await expect.poll(seen, { interval: 10 }).toContain(words);
        return (performance.now() - start) / 1000;
      };
      times[place] ??= [];
      times[place].push([await secondsUntil("Open Settings"), await secondsUntil(LAST)]);
      await world.settled();
    }
  const rows = Object.entries(times).map(([place, pairs]) => {
    const [first, whole] = [0, 1].map((at) => median(pairs.map((pair) => pair[at])));
    expect.soft(first / whole, place).toBeLessThan(0.5);
    return [place, first.toFixed(1), whole.toFixed(1), (first / whole).toFixed(2)];
  });
  printTable(`Medians of ${ROUNDS}`, ["Where", "First words (s)", "Whole (s)", "Share"], rows);
});
