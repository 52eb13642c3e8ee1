import { DateTime } from "luxon";
import { describe, expect, test } from "vitest";
import { policySchema } from "../../src/desk/policy/schema.ts";
import { addBusinessTime, nextOpening, nextTimeOfDay } from "../../src/tickets/hours.ts";
import { shown } from "../support/fake-slack.ts";
import { slackWorld } from "../support/world.ts";

const HOUR = 3_600_000;
const hoursOf = (hours) => policySchema(String).parse({ hours }).hours;

describe("business hours", () => {
  const day = ["09:00-12:00", "13:00-17:00"];
  const office = hoursOf({
    zone: "Europe/Berlin",
    week: { mon: day, tue: day, wed: day, thu: day, fri: day },
    holidays: ["2026-04-03", "2026-04-06"],
  });
  const sundays = hoursOf({ zone: "Europe/Berlin", week: { sun: "01:00-05:00" } });

  test.each([
    ["over lunch", office, "2026-03-02T11:30+01:00", 1, "2026-03-02T13:30+01:00"],
    ["to the end of a span", office, "2026-03-02T16:00+01:00", 1, "2026-03-02T17:00+01:00"],
    ["from the night", office, "2026-03-02T22:00+01:00", 1, "2026-03-03T10:00+01:00"],
    [
      "over a weekend when the clocks go forward",
      office,
      "2026-03-27T16:30+01:00",
      1,
      "2026-03-30T09:30+02:00",
    ],
    ["over two holidays", office, "2026-04-02T16:00+02:00", 8, "2026-04-07T17:00+02:00"],
    ["in a span that loses an hour", sundays, "2026-03-29T01:00+01:00", 3.5, "2026-04-05T01:30+02:00"],
    ["in a span that gains an hour", sundays, "2026-10-25T01:00+02:00", 5, "2026-10-25T05:00+01:00"],
    ["around the clock", hoursOf({}), "2026-03-02T23:30Z", 25, "2026-03-04T00:30Z"],
  ])("count %s", (_, hours, from, length, expected) => {
    expect(addBusinessTime(hours, new Date(from), length * HOUR)).toEqual(new Date(expected));
  });

  test("give the next opening, and the next time of day", () => {
    expect(nextOpening(office, new Date("2026-03-02T12:00+01:00"))).toEqual(
      new Date("2026-03-02T13:00+01:00"),
    );
    expect(nextTimeOfDay(office, "09:00", new Date("2026-03-28T09:00+01:00"))).toEqual(
      new Date("2026-03-29T09:00+02:00"),
    );
  });
});

test("the first lead is warned, the next hears of the breach, and neither a notice nor a claim stops the clock", async () => {
  const policy = { deadlines: [{ when: { tier: "premium" }, first_response: "20m", resolution: "2h" }] };
  const world = await slackWorld({
    queue: "Postgres",
    policy,
    env: { DESKHAND_LEADS: "slack:ULEAD,slack:UMEMBER" },
  });
  await world.link("UCUSTOMER", 5);
  const [card] = await world.dm("UCUSTOMER", "I was charged twice");
  const minutes = await world.rows(
    "select kind, round(extract(epoch from due_at - opened_at) / 60)::int as after from timers, escalations where kind like 'res%' order by due_at",
  );
  expect(minutes.map(({ after }) => after)).toEqual([15, 20, 90, 120]);
  const notes = () => world.slack.posts.filter(({ thread_ts }) => thread_ts === card.ts).map(shown);

  await world.restart();
  await world.fire("response_warning");
  await world.press("ULEAD", card, "Claim");
  await world.rows("delete from bullmq.job");
  await world.fire("response_breach");
  expect(notes()).toEqual([
    expect.stringMatching(/^<@ULEAD> .*close to its first response/),
    expect.stringMatching(/^<@UMEMBER> .*missed its first response/),
  ]);

  await world.press("ULEAD", card, "Resolve");
  expect(await world.rows("select from timers where kind like 'res%'")).toEqual([]);
  expect(notes()).toHaveLength(2);
});

test("out of hours, the customer is told when to expect someone", async () => {
  const opening = DateTime.utc().plus({ days: 2 }).setLocale("en-GB");
  const world = await slackWorld({
    policy: { hours: { week: { [opening.toFormat("ccc").toLowerCase()]: "09:00-17:00" } } },
  });
  const [, reply] = await world.dm("UGUEST", "I want to talk to a human");
  expect(shown(reply)).toContain(`expect someone from ${opening.toFormat("ccc d LLL")}, 09:00 (UTC)`);
});

test("the daily digest lists who is waiting, and comes again the next day", async () => {
  const world = await slackWorld();
  await world.dm("UGUEST", "I want to talk to a human");
  const [resolved] = await world.dm("UOTHER", "I want to talk to a human");
  await world.press("ULEAD", resolved, "Resolve");
  await world.fire("digest");
  expect(shown(world.slack.postsIn("CTRIAGE").at(-1))).toMatch(
    /1 waiting.*No account, Gil Guest.*with nobody · waits for first response/s,
  );
  expect(await world.rows("select from timers where kind = 'digest' and due_at > now()")).toHaveLength(1);
});

test("a refused card is tried again, with what was written meanwhile, and the leads are alerted once", async () => {
  const world = await slackWorld();
  world.slack.channels.CTRIAGE.refuses = "not_in_channel";
  await world.dm("UGUEST", "I was charged twice");
  await world.dm("UGUEST", "Do you ship to Iceland?");
  await world.fire("card_retry");
  world.slack.channels.CTRIAGE.refuses = undefined;
  await world.fire("card_retry");
  const [card, note] = world.slack.postsIn("CTRIAGE");
  expect([shown(card), note.thread_ts, shown(note)]).toEqual([
    expect.stringContaining("charged twice"),
    card.ts,
    expect.stringContaining("Iceland"),
  ]);
  expect(world.slack.postsIn("DULEAD")).toHaveLength(1);
  expect((await world.readiness()).status).toBe("ready");
});
