import { shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";

export const WANTS_A_PERSON = "I want to talk to a person";
export const OUTAGE = "Urgent: production is down";

export const cardsIn = (world) => world.slack.postsIn("CTRIAGE").filter(({ thread_ts }) => !thread_ts);
export const cardOf = (world, user) => cardsIn(world).find((card) => shown(card).includes(`slack:${user}`));
export const notesUnder = (world, card) => world.slack.posts.filter(({ thread_ts }) => thread_ts === card.ts);

/** A direct message, with no wait for what follows from it. */
export const write = (world, user, text, fields?) => world.deliver(world.slack.event(user, text, fields));

/** Waits until every message has had its turn, though posts may still wait. */
export function turnsEnded(world) {
  return until(async () => (await world.rows("select from inbox where status = 'pending'")).length === 0);
}

/** Too long for one post. */
export function longLog(name, lines = 400) {
  return Array.from({ length: lines }, (_, line) => `${name} line ${line} checksum differs from it`).join(
    "\n",
  );
}

export function newGuests(world, count) {
  return Array.from({ length: count }, (_, index) => {
    world.slack.users[`UASKER${index}`] = { real_name: `Asker ${index}`, is_restricted: true };
    return `UASKER${index}`;
  });
}
