import { LAST_SENTENCE } from "../support/crowd.ts";

/** How long before a crash a post can have been taken and not yet be recorded. */
const IN_FLIGHT_MS = 2000;

/** For each message, the posts that answer it. */
export function repliesIn(thread) {
  const posts = thread.posts();
  return thread.messages.map(({ signs }) =>
    posts.filter(({ text }) => signs.some((sign) => text.includes(sign))),
  );
}

function isHalfWritten({ text }) {
  return text.includes("You asked:") && !text.includes(LAST_SENTENCE);
}

/** Teams cannot be read back, so a post may show twice if its sender never learnt that it was taken. */
function isInTeamsWindow([first, ...repeats], outages) {
  const wasCutOff = outages.some(
    ({ from, to }) => first.at >= from - IN_FLIGHT_MS && first.at <= to + IN_FLIGHT_MS,
  );
  return repeats.length === 1 && (first.responseLost || wasCutOff);
}

/** The longest that a thread with an unanswered message stood still after a worker was killed. */
function recoveryMs(threads, kills) {
  const waits = kills.flatMap((killedAt) =>
    threads.flatMap((thread) => {
      const replies = repliesIn(thread);
      const owed = thread.messages.findIndex(
        ({ acceptedAt }, index) => acceptedAt < killedAt && replies[index][0]?.at > killedAt,
      );
      const answeredAt = replies[owed]?.[0].at;
      // A wait that a later kill prolonged is counted from that one.
      return owed === -1 || kills.some((later) => later > killedAt && later < answeredAt)
        ? []
        : [answeredAt - killedAt];
    }),
  );
  return Math.max(0, ...waits);
}

/** Counts from what the platforms received and from the tickets, and from nothing else that the program keeps. */
export async function tally(world, threads, { outages, kills }) {
  // A request that was added to its own ticket again counts as a second one.
  const filed = await world.rows(
    "select customer_id, count(*)::int as times from tickets t join ticket_events e on e.ticket_id = t.id where e.text like '%charged twice%' or e.kind = 'opened' group by 1",
  );
  const counts = {
    messages: 0,
    streamed: 0,
    lost: 0,
    halfWritten: 0,
    doubledTickets: 0,
    doubledInSlack: 0,
    outOfOrder: 0,
    teamsInWindow: 0,
    teamsOutsideWindow: 0,
  };
  for (const thread of threads) {
    const replies = repliesIn(thread);
    const tickets = filed.find(({ customer_id }) => customer_id === thread.customerId)?.times ?? 0;
    const answered = replies.flatMap(([first]) => first ?? []);
    counts.messages += replies.length;
    counts.lost += thread.messages.filter(
      ({ opensTicket }, index) => replies[index].length === 0 || (opensTicket && tickets === 0),
    ).length;
    counts.streamed += thread.posts().filter(({ versions = [] }) => versions.some(isHalfWritten)).length;
    counts.halfWritten += thread.posts().filter(isHalfWritten).length;
    counts.doubledTickets += Math.max(tickets - 1, 0);
    counts.outOfOrder += answered.filter(({ at }, index) => at < answered[index - 1]?.at).length;
    for (const copies of replies.filter(({ length }) => length > 1)) {
      const kind =
        thread.platform === "slack"
          ? "doubledInSlack"
          : isInTeamsWindow(copies, outages)
            ? "teamsInWindow"
            : "teamsOutsideWindow";
      counts[kind] += copies.length - 1;
    }
  }
  return { ...counts, recoveryMs: recoveryMs(threads, kills) };
}
