import { describe, expect, test } from "vitest";
import { readFutureTime } from "../../src/desk/commands/times.ts";
import { findGaps } from "../../src/desk/help-gaps.ts";
import { summariesOf } from "../../src/tickets/views.ts";
import { shown } from "../support/fake-slack.ts";
import { stage } from "./stage.ts";
import { DISPUTE, saying, TRACKING, ticketWorld } from "./tickets.ts";

const NINE_TO_FIVE = [{ from: 540, to: 1020 }];
const BERLIN = {
  zone: "Europe/Berlin",
  holidays: [],
  week: { mon: NINE_TO_FIVE, tue: NINE_TO_FIVE, fri: NINE_TO_FIVE },
};
// A Friday, two days before the clocks go forward.
const NOW = new Date("2027-03-26T12:00+01:00");

test.each([
  ["90 min", "2027-03-26T13:30+01:00"],
  ["an hour", "2027-03-26T13:00+01:00"],
  ["Tuesday", "2027-03-30T09:00+02:00"],
  ["friday", "2027-04-02T09:00+02:00"],
  ["tomorrow", "2027-03-29T09:00+02:00"],
  ["monday 3pm", "2027-03-29T15:00+02:00"],
  ["6 April 14:00", "2027-04-06T14:00+02:00"],
  ["the 6th", "2027-04-06T09:00+02:00"],
])("“%s” is %s", (text, time) => {
  expect(readFutureTime(text, BERLIN, NOW)).toEqual(new Date(time));
});

test.each([
  ["yesterday", "has passed"],
  ["2020-01-01", "has passed"],
  ["3/4", "can't tell when"],
  ["the cows come home", "can't tell when"],
])("“%s” is refused as a time", (text, reason) => {
  expect(() => readFutureTime(text, BERLIN, NOW)).toThrow(reason);
});

describe.each(["slack", "teams"])("on %s", (platform) => {
  test("staff work a ticket in words and with the card's buttons, and the customer sees none of it", async () => {
    const { world, front, back, last } = await stage(platform);
    const thread = await front.start("customer", TRACKING);
    const [card] = back.cards();
    const notes = back.under(card);
    const [{ id }] = await world.newTickets();
    const answerTo = async (text) => {
      await back.write("lead", notes, text);
      return last(back, notes).text;
    };

    await answerTo(`@bot assign ${id} to @staff`);
    expect(await answerTo(`@bot set ticket ${id} to high priority`)).toContain("has high priority");
    expect(await answerTo(`@bot note on ${id}: they renew in June`)).toContain("they renew in June");
    expect(await answerTo("@bot tag this billing")).toContain("is tagged billing");
    expect(await answerTo("tag Feature Request, vip")).toContain("billing, feature-request, vip");
    expect(await answerTo("@bot snooze until Tuesday")).toMatch(/snoozed until Tue/);
    expect(await answerTo("@bot help")).toContain("merge 41 into 40");
    expect(card.text).toMatch(
      /assigned to Sam Staff.*Priority:? *high.*billing, feature-request, vip.*snoozed until/s,
    );

    expect(await answerTo("@bot assign to Eli")).toMatch(
      /no member of staff called “Eli”.*Lee Lead, Sam Staff/,
    );
    expect(await answerTo("@bot assign to @member")).toContain("not listed as staff");
    expect(await answerTo("@bot snooze until yesterday")).toContain("has passed");

    for (const [label, typed] of [
      ["Assign", "lee"],
      ["Priority", "Low"],
      ["Tag", "sso"],
      ["Snooze", "2d"],
      ["Note", "seen it before"],
    ])
      await back.press("staff", card, label, typed);
    expect(await world.newTickets()).toMatchObject([
      {
        assignee: back.address("lead"),
        priority: "low",
        tags: ["billing", "feature-request", "vip", "sso"],
        waiting_on: "snoozed",
      },
    ]);
    expect(last(back, notes).text).toContain("seen it before");
    expect(await answerTo("@bot queue vip")).toMatch(
      new RegExp(`1 ticket.*#${id}.*Priya|1 ticket.*#${id}.*Gil`, "s"),
    );
    expect(front.read(thread)).toHaveLength(1);

    expect(await answerTo("dismiss")).toContain("The customer knows");
    await front.write("staff", thread, "@bot tag churn-risk");
    await front.write("staff", thread, "@bot assign to Eli");
    expect(
      front
        .read(thread)
        .slice(1)
        .map(({ text }) => text),
    ).toEqual(["Done.", expect.not.stringContaining("Lee")]);
  });
});

test("staff are offered no person, and words that miss a command open no ticket and leave no gap", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", TRACKING);
  const missed = [
    "how do I bake sourdough?",
    `asign ${id}`,
    `flag ${id} as a billing dispute, charged twice`,
    "merge the refund tickets",

    `Sam should not get ${id}`,
    "hello",
    "note 99999: they were charged twice",
  ];
  const replies = [];
  for (const text of missed) replies.push(...(await world.dm("USTAFF", text)));
  for (const text of ["they were charged twice, billing", "the export is broken too", "ok sort that out"])
    replies.push(...(await world.writeUnder(card, "USTAFF", `<@UBOT> ${text}`)));
  expect(replies).toHaveLength(10);
  expect(
    replies.map(shown).filter((text) => !/“help”|can't find ticket/.test(text) || /a person/.test(text)),
  ).toEqual([]);
  expect([(await world.newTickets()).length, await findGaps(world.db, 1)]).toEqual([1, []]);
});

test("staff's own words are carried out and repeated back, but a guess never resolves or takes a question for a command", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", TRACKING);
  const say = async (text) => (await world.writeUnder(card, "USTAFF", `<@UBOT> ${text}`)).map(shown).join();

  expect(await say("let Lee look after this one")).toMatch(/I took that as “assign to Lee”.*Lee Lead/);
  expect(await say("pop a carrier label on this")).toContain("is tagged carrier");
  expect(await say("they confirmed, so wrap this up")).toContain("Did you mean “resolve”?");
  await say("don't lower the priority");
  await say("did you lower the priority?");
  await world.dm("UCUSTOMER", `knock ${id} down a notch`);
  expect(await world.newTickets()).toMatchObject([
    { assignee: "slack:ULEAD", tags: ["carrier"], priority: "medium", status: "open" },
  ]);

  const tell = async (text) => (await world.dm("USTAFF", text)).map(shown).at(-1);
  expect(await tell("back at my desk now")).not.toContain("You are back");
  expect(await tell("signing off for the day")).toContain("You are away");
  expect(await tell("back at my desk now")).toContain("You are back");
});

test("a merge keeps the askers, the urgency and the tags, and is refused across customers", async () => {
  const world = await ticketWorld();
  const first = await world.raise("UCUSTOMER", TRACKING);
  const second = await world.raise("UOTHER", DISPUTE);
  const guests = await world.raise("UGUEST", TRACKING);
  const say = async (text) => (await world.dm("USTAFF", text)).map(shown).at(-1);
  await say(`tag ${second.id} billing`);

  expect(await say(`merge ${guests.id} into ${first.id}`)).toContain("different customers");
  expect(await say(`merge ${first.id} into ${first.id}`)).toContain("itself");
  await world.rows("update tickets set response_owed_since = now() - interval '30 days' where id = $1", [
    second.id,
  ]);
  await world.writeUnder(first.card, "USTAFF", `merge ${second.id} into ${first.id}`);
  const [merged] = await summariesOf(world.db, [first.id]);
  expect([merged.dueAt < new Date(), merged.unanswered.text]).toEqual([true, DISPUTE]);
  expect(await world.ticket(first.id)).toMatchObject({
    priority: "high",
    tags: ["billing"],
    escalation_id: expect.any(String),
  });
  expect([shown(second.card), await world.timersOf(second.id)]).toEqual([
    saying(`merged into #${first.id}`),
    [],
  ]);
  expect(await say(`reply ${second.id}: Hello`)).toContain(`merged into #${first.id}`);

  await say(`reply ${first.id} to Olga: We are on it`);
  await world.dm("UOTHER", `show ticket ${second.id}`);
  expect(world.toldTo("UOTHER").slice(1)).toEqual([
    saying("We are on it"),
    expect.stringMatching(new RegExp(`${first.id}.*in progress`, "is")),
  ]);
  expect(await world.tool("update_ticket", { ticket_id: second.id, status: "open" })).toMatchObject({
    error: saying("merged"),
  });
  expect(await world.tool("escalate_ticket", { ticket_id: second.id, reason: "Again" })).toMatchObject({
    error: saying("merged"),
  });
  expect(world.toldTo("UCUSTOMER")).toHaveLength(1);
});

test("tags and merges are tools too, and tags filter lists and show in the digest", async () => {
  const world = await ticketWorld();
  const { id } = await world.raise("UCUSTOMER", TRACKING);
  const other = await world.raise("UOTHER", "the CSV export gives an empty file");
  expect(await world.tool("update_ticket", { ticket_id: id, add_tags: ["VIP", "needs eng"] })).toMatchObject({
    changed: ["tags"],
    data: { tags: ["vip", "needs-eng"] },
  });
  expect(await world.tool("merge_ticket", { ticket_id: other.id, into_ticket_id: id })).toMatchObject({
    data: { id },
  });
  expect(await world.tool("list_tickets", { tag: "vip" })).toMatchObject({ data: [{ id }] });
  expect((await world.dm("USTAFF", "show tickets tagged vip")).map(shown)).toEqual([
    expect.stringMatching(/tagged vip.*tracking/s),
  ]);
  expect((await world.dm("UCUSTOMER", `show ticket ${id}`)).map(shown).join()).not.toMatch(/vip/i);

  await world.dm("USTAFF", `reply ${id} to all: Looking`);
  await world.fire("digest");
  const { company, name } = (await world.rows("select * from customers where id = 6"))[0];
  const digest = shown(world.cards().at(-1));
  expect(digest).toContain(
    `archives/CTRIAGE/p${world.cards()[0].ts.replace(".", "")}|Ticket #${id}> · ${company ?? name}, Priya Raman`,
  );
  expect(digest).toMatch(
    /First response: 0 minutes in business hours.*By account: .*By topic: .*By tag: needs-eng \(1\), vip \(1\)/s,
  );
});
