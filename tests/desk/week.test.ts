/** @module-tag long */
import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { databaseWithClock } from "../support/moved-clock.ts";
import { until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";
import { saying } from "./tickets.ts";

const CHANNELS = 80;
const ENTERPRISE = 79;
const GOES_SILENT = 0;
const OPEN = "09:00-17:00";
const POLICY = {
  hours: { week: { mon: OPEN, tue: OPEN, wed: OPEN, thu: OPEN, fri: OPEN } },
  deadlines: [
    { when: { tier: "enterprise" }, first_response: "30m", resolution: "8h", around_the_clock: true },
  ],
  assignment: { by: "least_loaded" },
  on_call: { rota: "slack:USTAFF" },
  tickets: { nudge_after: "8h", close_after: "8h" },
  bursts: { wait: "0s" },
  digest: { at: "09:00" },
};

/** Each takes a word that only this customer uses. All but the last are requests. */
const MESSAGES = [
  (word) => [`the ${word} report fails with an error when I export it`],
  (word) => [`<@UMEMBER> could you send the ${word} renewal quote?`],
  (word) => [`do you sponsor the ${word} football club?`],
  (word) => ["hi", "our goals page is acting weird", `the ${word} goal shows 0 since monday`],
  (word) => [`I was charged twice for ${word}`],
  () => ["what plan am I on?"],
  (word) => [`<@USTAFF> is the ${word} import finished?`],
  () => ["good morning team"],
];
const OUTAGES = [
  "looks like your service is offline",
  "everything is down for us",
  "nobody here can load the app",
  "is there an outage? all our calls fail",
];

const wordOf = (customer) => `zeta${customer}x`;

test("a week on 80 channels leaves every request with an answer or an owner, and shows nobody another's words", async () => {
  const { database, setClock } = await databaseWithClock();
  const monday = DateTime.utc().plus({ weeks: 1 }).startOf("week");
  await setClock(monday.set({ hour: 8 }).toISO());
  await database.rows(
    `with added as (
       insert into customers (id, name, tier) select n, 'Company ' || n, case n when $2 then 'enterprise' else 'standard' end
       from generate_series(0, $1::int - 1) n
     ) insert into links select 'slack:CWEEK' || n, n from generate_series(0, $1::int - 1) n`,
    [CHANNELS, ENTERPRISE],
  );
  const world = await slackWorld({ database, policy: POLICY, isDemo: false });
  const { slack } = world;
  for (let customer = 0; customer < CHANNELS; customer++) {
    slack.users[`UWEEK${customer}`] = { real_name: `Person ${customer}`, team_id: `TWEEK${customer}` };
    slack.channels[`CWEEK${customer}`] = { members: ["USTAFF", `UWEEK${customer}`], is_ext_shared: true };
  }
  await world.dm("ULEAD", "team");

  const requests = [];
  async function write(customer, texts) {
    const events = texts.map((text) =>
      slack.event(`UWEEK${customer}`, text, { channel: `CWEEK${customer}` }),
    );
    for (const event of events) await world.deliver(event);
    const request = {
      customer,
      words: texts.at(-1).replace(/^<@\w+> /, ""),
      thread: { channel: `CWEEK${customer}`, thread_ts: events[0].event.ts },
    };
    if (!request.words.startsWith("good morning")) requests.push(request);
    return request;
  }
  async function moveTo(day, hour, minute = 0) {
    await world.settled();
    await setClock(monday.plus({ days: day }).set({ hour, minute }).toISO());
    await until(async () => (await world.rows("select from timers where due_at <= now()")).length === 0);
    await world.settled();
  }
  const ticketsOf = (customer) =>
    world.rows("select * from tickets where customer_id = $1 order by id", [customer]);

  for (let day = 0; day < 7; day++) {
    await world.restart();
    await moveTo(day, 10);
    const writers = day < 5 ? Array.from({ length: 16 }, (_, index) => 16 * day + index) : [];
    const written = await Promise.all(
      writers.map((customer) => write(customer, MESSAGES[customer % MESSAGES.length](wordOf(customer)))),
    );
    await moveTo(day, 10, 20);
    for (const request of written.filter(({ customer }) => customer % 16 === 6)) {
      await world.dm("USTAFF", "Yes, it finished an hour ago", request.thread);
      request.isAnswered = true;
    }
    if (day === 0)
      await world.dm("ULEAD", `reply ${(await ticketsOf(GOES_SILENT))[0].id}: Which browser is that in?`);
    if (day === 1) await world.dm("ULEAD", "away until Thursday");

    if (day === 2) {
      await moveTo(day, 14);
      const hit = Array.from({ length: 20 }, (_, index) => 3 * index + 1);
      await Promise.all(
        hit.map((customer) =>
          write(customer, [`${OUTAGES[customer % OUTAGES.length]} (${wordOf(customer)})`]),
        ),
      );
      await world.settled();
      for (const customer of hit)
        expect(await ticketsOf(customer)).toContainEqual(
          expect.objectContaining({ priority: "high", assignee: "slack:USTAFF" }),
        );
    }
    if (day === 5) {
      await moveTo(day, 23);
      await write(ENTERPRISE, [`<@UMEMBER> we are all locked out of ${wordOf(ENTERPRISE)}, this is urgent`]);
      await write(1, [`<@UMEMBER> when does the ${wordOf(1)} trial end?`]);
      await moveTo(day, 23, 40);
      expect(slack.postsIn("DUSTAFF").map(shown)).toEqual([
        saying("you are on call"),
        saying("you are on call"),
        saying("missed a deadline"),
      ]);
      expect(await world.rows("select from watches")).toHaveLength(1);
    }
  }
  await moveTo(7, 10);

  const tickets = await world.rows("select * from tickets");
  const isTakenCareOf = ({ customer, words, thread, isAnswered }) =>
    isAnswered ||
    tickets.some(
      (one) => one.customer_id === customer && one.issue.includes(words) && one.assignee && one.resolve_by,
    ) ||
    slack
      .postsIn(thread.channel)
      .some((post) => post.thread_ts === thread.thread_ts && shown(post).includes("standard tier"));
  expect([requests.length, requests.filter((request) => !isTakenCareOf(request))]).toEqual([92, []]);
  expect(tickets).toHaveLength(92 - 10 - 5);
  expect(await ticketsOf(GOES_SILENT)).toMatchObject([{ status: "resolved", is_abandoned: true }]);
  expect(
    slack.postsIn("CTRIAGE").filter((post) => shown(post).startsWith("Daily digest")).length,
  ).toBeGreaterThanOrEqual(7);

  // Last, each account asks for its tickets, so that there are words to show.
  for (let customer = 0; customer < CHANNELS; customer += 4) await write(customer, ["show our tickets"]);
  await world.settled();
  const seen = Array.from({ length: CHANNELS }, (_, customer) => {
    const words = slack.postsIn(`CWEEK${customer}`).flatMap((post) => shown(post).match(/zeta\d+x/g) ?? []);
    return {
      customer,
      own: words.filter((word) => word === wordOf(customer)),
      others: words.filter((word) => word !== wordOf(customer)),
    };
  });
  expect(seen.filter(({ others }) => others.length > 0)).toEqual([]);
  expect(seen.filter(({ own }) => own.length > 0)).toHaveLength(20);
});
