import { expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { EDITS, labelsOf, saying, TRACKING, ticketWorld } from "./tickets.ts";

test("an ordinary ticket has a card that pings nobody, and is answered and resolved like any other", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", TRACKING);
  expect(shown(card)).toMatch(/nobody has it yet.*respond by.*Priya Raman, in private.*our tracking/s);
  expect(labelsOf(card)).toEqual(["Claim", "Reply", "Resolve", ...EDITS]);
  expect(JSON.stringify(world.slack.posts)).not.toContain("<@U");
  expect(world.toldTo("UCUSTOMER")).toEqual([
    expect.stringMatching(
      `^Sorry about that.\nI've opened ticket #${id} with medium priority.\nYou can expect a reply by .+$`,
    ),
  ]);

  await world.dm("USTAFF", `reply ${id}: We are rolling it back.`);
  expect(world.toldTo("UCUSTOMER").at(-1)).toBe("Sam Staff from our support team:\nWe are rolling it back.");
  expect(world.toldTo("USTAFF")).toEqual(["Sent to Priya Raman."]);

  await world.press("USTAFF", card, "Resolve");
  const notice = world.slack.postsIn("DUCUSTOMER").at(-1);
  expect(shown(notice)).toContain(`Sam Staff has resolved ticket #${id}`);
  await world.press("UCUSTOMER", notice, "Good");
  expect(
    await world.rows(
      "select status, was_escalated, missed_response, response_minutes >= 0 as answered, rating from reporting.tickets where id = $1",
      [id],
    ),
  ).toEqual([
    { status: "resolved", was_escalated: false, missed_response: false, answered: true, rating: "good" },
  ]);
  expect(await world.rows("select from reporting.escalations")).toEqual([]);
  expect(new Set(world.eventTypes())).toEqual(new Set(["ticket.created", "ticket.updated"]));
  expect((await world.tool("get_ticket", { ticket_id: id })).data.history.map(({ text }) => text)).toEqual([
    "Opened with medium priority",
    "Its deadlines began",
    "Claimed by Sam Staff",
    "We are rolling it back.",
    "The reply reached Priya Raman",
    "Resolved by Sam Staff",
    "Rated good",
  ]);
});

test("its missed deadline goes to the digest or its owner, and to no pager", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", TRACKING);
  await world.rows("update tickets set respond_by = now() - interval '1 minute' where id = $1", [id]);
  await world.fire("response_warning");
  await world.fire("response_breach");
  await world.fire("digest");
  expect(world.notesUnder(card)).toEqual([]);
  expect(shown(card)).toContain("overdue");
  expect(shown(world.cards().at(-1))).toMatch(
    new RegExp(`#${id}> .*Priya Raman.*with nobody · waits for first response \\(late\\)`),
  );

  await world.press("USTAFF", card, "Claim");
  await world.fire("resolution_breach");
  expect(world.notesUnder(card)).toEqual([expect.stringMatching(/^<@USTAFF> .*missed its resolution/)]);
  expect(world.webhookEvents.filter(({ type }) => type.endsWith("overdue"))).toMatchObject([
    { type: "ticket.overdue", data: { ticket_id: id, deadline: "first_response" } },
    { type: "ticket.overdue", data: { ticket_id: id, deadline: "resolution" } },
  ]);
});

test("escalating it calls the leads under the same card, and puts off no deadline", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", TRACKING);
  const before = await world.ticket(id);
  await world.dm("UCUSTOMER", "I want to talk to a human");
  expect(world.cards()).toEqual([card]);
  expect(world.notesUnder(card).at(-1)).toMatch(/^<@ULEAD> Ticket #\d+ needs a person/);
  expect(world.toldTo("UCUSTOMER").at(-1)).toContain("passed this to our support team");
  expect((await world.ticket(id)).respond_by).toEqual(before.respond_by);
});

test.each([
  ["slack:CQUIET", 1],
  ["console", 0],
])("with cards sent to %s, triage gets only the digest and the escalation", async (cards, quietCards) => {
  const world = await ticketWorld({ policy: { tickets: { cards } } });
  world.slack.channels.CQUIET = { members: ["UBOT", "USTAFF"] };
  await world.dm("UCUSTOMER", TRACKING);
  expect(world.cards()).toEqual([]);
  expect(world.cards("CQUIET").map(shown)).toEqual(Array(quietCards).fill(saying("our tracking")));
  await world.fire("digest");
  expect(shown(world.cards(quietCards ? "CQUIET" : "CTRIAGE").at(-1))).toContain("1 waiting");

  await world.dm("UCUSTOMER", "I want to talk to a human");
  expect(shown(world.cards().at(-1))).toMatch(/^<@ULEAD> .*our tracking.*talk to a human/s);
  expect(world.cards("CQUIET").slice(0, 1).map(shown)).toEqual(
    Array(quietCards).fill(saying("has a new card")),
  );
});

test("a ticket from before has no card until staff act on it, and says that it has nobody to reply to", async () => {
  const world = await ticketWorld();
  const say = async (text) =>
    (await world.dm("USTAFF", text)).filter(({ channel }) => channel === "DUSTAFF").map(shown);
  const before = await world.ticket(313);
  expect(await say("reply 313: Hello?")).toEqual([saying("nobody to reply to")]);
  expect(await say("hand back 313")).toEqual([saying("is not claimed")]);
  expect(await say("reopen 313")).toEqual([saying("already open")]);
  expect(await say("snooze 313 0d")).toEqual([saying("has passed")]);
  expect(await say("claim 99999")).toEqual([saying("can't find ticket 99999")]);
  expect(await say("reply 311: Hello?")).toEqual([saying("already resolved")]);
  expect([await world.ticket(313), world.cards()]).toEqual([before, []]);

  await say("claim 313");
  const [card] = world.cards();
  expect(shown(card)).toMatch(/#313 is with Sam Staff.*resolve by.*Replies go to: nobody/s);
  expect(labelsOf(card)).toEqual(["Resolve", "Hand back", ...EDITS]);
  expect(await world.timersOf(313)).toEqual(["resolution_breach", "resolution_warning"]);
});

test("a script makes no card and messages nobody, unless it says notify", async () => {
  const world = await ticketWorld();
  const { id: ticket_id } = await world.raise("UCUSTOMER", TRACKING);
  await world.tool("create_ticket", { customer_id: 2, issue: "From the old sync job" });
  await world.tool("update_ticket", { ticket_id: 313, priority: "high", assignee: "Ada" });
  await world.tool("comment_on_ticket", { ticket_id, text: "Synced", internal: false });
  await world.tool("update_ticket", { ticket_id, status: "resolved" });
  expect([world.cards().length, world.toldTo("UCUSTOMER").length]).toEqual([1, 1]);
  expect(shown(world.cards()[0])).toContain("was resolved");

  await world.tool("update_ticket", { ticket_id, status: "open" });
  const sent = await world.tool("comment_on_ticket", {
    ticket_id,
    text: "Fixed",
    internal: false,
    notify: true,
  });
  await world.tool("update_ticket", { ticket_id, status: "resolved", notify: true });
  await world.tool("create_ticket", { customer_id: 2, issue: "From the new one", notify: true });
  expect(sent.sent_to).toEqual(["Priya Raman"]);
  expect(world.toldTo("UCUSTOMER").slice(1)).toEqual([saying("Fixed"), saying("has resolved")]);
  expect(world.cards().slice(1).map(shown)).toEqual([saying("From the new one")]);
});

test("the card and the deadlines follow a tool's change of assignee, priority and status", async () => {
  const world = await ticketWorld();
  const { card, id: ticket_id } = await world.raise("UCUSTOMER", "I want to talk to a human");
  const hoursToRespond = async () => {
    const [{ hours }] = await world.rows(
      `select round(extract(epoch from due_at - now()) / 3600)::int as hours from timers where kind = 'response_breach'`,
    );
    return hours;
  };
  expect(await hoursToRespond()).toBe(4);
  await world.tool("update_ticket", { ticket_id, priority: "high", assignee: "slack:USTAFF" });
  expect(shown(card)).toMatch(/assigned to slack:USTAFF.*Priority: high/s);
  expect([await hoursToRespond(), world.notesUnder(card)]).toEqual([
    1,
    [expect.stringMatching(/^<@USTAFF> .*assigned to you/)],
  ]);

  await world.tool("update_ticket", { ticket_id, status: "resolved" });
  expect(world.toldTo("UCUSTOMER").at(-1), "as an escalation's resolve always did").toContain("has resolved");
  expect([labelsOf(card), await world.timersOf(ticket_id)]).toEqual([[], []]);
  await world.tool("update_ticket", { ticket_id, status: "open" });
  expect([labelsOf(card)[0], await hoursToRespond()]).toEqual(["Claim", 1]);
  expect(world.eventTypes().at(-1)).toBe("escalation.reopened");
});

test.each(["before", "after"])(
  "the leads hear directly of its escalation, if triage began to refuse %s its card",
  async (when) => {
    const world = await ticketWorld();
    const refuse = () => Object.assign(world.slack.channels.CTRIAGE, { refuses: "is_archived" });
    if (when === "before") refuse();
    await world.dm("UCUSTOMER", TRACKING);
    expect(world.toldTo("ULEAD")).toEqual([]);
    refuse();
    await world.dm("UCUSTOMER", "I want to talk to a person");
    expect(world.toldTo("ULEAD")).toEqual([saying("needs a person, but I can't post")]);
  },
);

test("a customer's first words on a ticket that had no card go under its new one", async () => {
  const world = await ticketWorld();
  const { data } = await world.tool("create_ticket", { customer_id: 6, issue: TRACKING });
  await world.dm("UCUSTOMER", `ticket ${data.id}: the app also crashes on Android`);
  expect(world.cards().map(world.notesUnder)).toEqual([[saying("on Android")]]);
});

test("its owner hears directly of what triage refuses to show them", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", TRACKING);
  await world.writeUnder(card, "USTAFF", "reply: Which browser?");
  world.slack.channels.CTRIAGE.refuses = "not_in_channel";
  await world.dm("UCUSTOMER", "firefox");
  expect(world.toldTo("USTAFF")).toEqual([saying(`Ticket #${id} needs you, but I can't post`)]);
});
