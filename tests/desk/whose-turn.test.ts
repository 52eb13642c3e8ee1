import { describe, expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { gate, until } from "../support/servers.ts";
import { DISPUTE, labelsOf, saying, TRACKING, ticketWorld } from "./tickets.ts";

describe("whose turn it is", () => {
  test("moves with each reply and answer, and a next response has its own clock", async () => {
    const deadlines = [{ first_response: "1h", next_response: "3h", resolution: "9h" }];
    const world = await ticketWorld({ policy: { deadlines } });
    const { card, id } = await world.raise("UCUSTOMER", DISPUTE);
    await world.writeUnder(card, "USTAFF", "reply: Which month?");
    expect([(await world.ticket(id)).waiting_on, await world.timersOf(id)]).toEqual(["customer", []]);

    await world.rows("update tickets set resting_since = resting_since - interval '2 hours' where id = $1", [
      id,
    ]);
    await world.dm("UCUSTOMER", "It was March");
    const { waiting_on, respond_by, resolve_by, status } = await world.ticket(id);
    const hoursTo = (time) => Math.round((time - Date.now()) / 3_600_000);
    expect([status, waiting_on, hoursTo(respond_by), hoursTo(resolve_by)]).toEqual([
      "in_progress",
      "us",
      3,
      11,
    ]);
    expect(world.notesUnder(card).at(-1)).toMatch(/^<@USTAFF> Priya Raman wrote:\n“It was March”/);
    await world.fire("response_breach");
    expect(world.notesUnder(card).at(-1)).toContain("missed its next response deadline");

    await world.writeUnder(card, "USTAFF", "reply: Refunded.");
    await world.dm("UCUSTOMER", "thank you!");
    expect(await world.ticket(id), "thanks wants no answer").toMatchObject({
      waiting_on: "us",
      respond_by: null,
    });
  });

  test("can be someone else's, or snoozed until a time or the customer's next word", async () => {
    const world = await ticketWorld();
    const { card, id } = await world.raise("UCUSTOMER", TRACKING);
    await world.press("USTAFF", card, "Claim");
    await world.dm("USTAFF", `waiting ${id} on someone else`);
    await world.writeUnder(card, "USTAFF", "reply: We have asked the carrier.");
    await world.dm("UCUSTOMER", "great, thank you");
    expect(shown(card)).toContain("Turn: waiting on someone else");

    await world.writeUnder(card, "USTAFF", "<@UBOT> snooze 2d");
    expect(shown(card)).toContain("Turn: snoozed until");
    await world.fire("snooze_end");
    expect([shown(card), world.notesUnder(card).at(-1)]).toEqual([
      saying("waiting on us"),
      expect.stringMatching(/^<@USTAFF> .*no longer snoozed/),
    ]);

    const snoozed = await world.tool("update_ticket", {
      ticket_id: id,
      snoozed_until: "2999-01-01T09:00:00+01:00",
    });
    expect(snoozed.data).toMatchObject({ status: "in_progress", waiting_on: "snoozed" });
    await world.dm("UCUSTOMER", "any update?");
    expect([(await world.ticket(id)).waiting_on, await world.timersOf(id)]).toEqual([
      "us",
      expect.not.arrayContaining(["snooze_end"]),
    ]);
    expect(await world.tool("update_ticket", { ticket_id: id, waiting_on: "snoozed" })).toEqual({
      success: false,
      error: saying("needs a time"),
    });
  });

  test("a silent customer is nudged and then closed, which is no confirmation; one who answers is not", async () => {
    const world = await ticketWorld({ policy: { tickets: { nudge_after: "2d", close_after: "3d" } } });
    const silent = await world.raise("UCUSTOMER", TRACKING);
    const answering = await world.raise("UGUEST", TRACKING);
    const unreachable = await world.raise("UMEMBER", TRACKING);
    for (const { card } of [silent, answering, unreachable])
      await world.writeUnder(card, "USTAFF", "reply: Which order?");
    world.slack.channels.DUMEMBER = { refuses: "channel_not_found" };
    await world.fire("nudge");
    expect(world.toldTo("UCUSTOMER").at(-1)).toContain(`still need help with ticket #${silent.id}`);
    await world.dm("UGUEST", "thanks");
    expect((await world.ticket(answering.id)).respond_by, "any answer to a reminder is read").toBeInstanceOf(
      Date,
    );
    await world.fire("close_abandoned");

    const notice = world.slack.postsIn("DUCUSTOMER").at(-1);
    expect([shown(notice), labelsOf(notice)]).toEqual([saying("haven't heard back"), ["Reopen"]]);
    expect(
      await world.rows(
        "select status, closed_with_no_answer from reporting.tickets where id >= $1 order by id",
        [silent.id],
      ),
    ).toEqual([
      { status: "resolved", closed_with_no_answer: true },
      ...Array(2).fill({ status: "in_progress", closed_with_no_answer: false }),
    ]);
    expect(
      await world.rows("select outcome from reporting.conversations order by started_at limit 1"),
    ).toEqual([{ outcome: "closed with no answer" }]);

    await world.dm("UCUSTOMER", "sorry, I was travelling. It was the blue one");
    expect(world.toldTo("UCUSTOMER").at(-1)).toBe(`I've reopened ticket #${silent.id}.`);
  });

  test("a customer whom nobody has answered is not nudged, whatever turn is set", async () => {
    const world = await ticketWorld({ policy: { tickets: { nudge_after: "2d", close_after: "3d" } } });
    const { card, id } = await world.raise("UCUSTOMER", TRACKING);
    await world.tool("update_ticket", { ticket_id: id, waiting_on: "customer" });
    expect(await world.timersOf(id)).toEqual([]);
    await world.writeUnder(card, "USTAFF", "reply: Which order?");
    expect(await world.timersOf(id)).toEqual(["nudge"]);
  });
});

describe("staff own a ticket, not a chat", () => {
  test("an urgent problem in a claimed chat gets a ticket of its own, and a detail goes to the owner", async () => {
    const world = await ticketWorld();
    const billing = await world.raise("UCUSTOMER", DISPUTE);
    await world.press("USTAFF", billing.card, "Claim");
    expect(await world.dm("UCUSTOMER", "the card ending 4242 was charged on the 3rd")).toMatchObject([
      { thread_ts: billing.card.ts },
    ]);

    const outage = await world.raise("UCUSTOMER", "Urgent: production is down");
    expect(shown(outage.card)).toMatch(
      new RegExp(`^<@ULEAD> Ticket #${billing.id + 1} needs a person.*production is down`, "s"),
    );
    expect(world.notesUnder(billing.card)).toHaveLength(1);
    expect(world.toldTo("UCUSTOMER").at(-1)).toMatch(/opened ticket.*passed this/s);
  });

  test("a ticket that names no problem yet takes the first one, also an urgent one, in silence", async () => {
    const world = await ticketWorld();
    const { card } = await world.raise("UCUSTOMER", "I want to talk to a human");
    await world.press("USTAFF", card, "Claim");
    await world.dm("UCUSTOMER", "Urgent: production is down");
    expect([world.cards().length, world.toldTo("UCUSTOMER").length]).toEqual([1, 1]);
    expect(shown(card)).toContain("Priority: high");
    expect(world.notesUnder(card)).toEqual([
      saying("production is down"),
      expect.stringMatching(/^<@USTAFF> .*urgent/),
    ]);
    await world.dm("UCUSTOMER", DISPUTE);
    expect(world.cards()).toHaveLength(2);
  });

  test("resolving an old ticket does not drop the answer to a new question", async () => {
    const world = await ticketWorld({ withModel: true });
    const { card } = await world.raise("UCUSTOMER", DISPUTE);
    const slow = gate();
    world.model.script(() => slow.wait().then(() => "Thirty days."));
    await world.deliver(world.slack.event("UCUSTOMER", "What is your policy on returns?"));
    await until(() => slow.reached);
    await world.deliver(world.slack.press("ULEAD", card, "Resolve"));
    await expect.poll(() => world.toldTo("UCUSTOMER").at(-1)).toContain("has resolved");
    slow.open();
    await world.settled();
    expect(world.toldTo("UCUSTOMER").at(-1)).toContain("Thirty days.");
  });

  test("“still broken” reopens a ticket soon after its resolve, and opens another later", async () => {
    const world = await ticketWorld();
    const { card, id } = await world.raise("UCUSTOMER", TRACKING);
    await world.press("USTAFF", card, "Resolve");
    await world.dm("UCUSTOMER", "thanks");
    await world.dm("UCUSTOMER", "It is still not working");
    expect(world.toldTo("UCUSTOMER").at(-1)).toBe(`I've reopened ticket #${id}.`);
    expect(world.notesUnder(card)).toEqual([
      expect.stringMatching(/^<@USTAFF> .*reopened by Priya/),
      saying("still not working"),
    ]);
    expect(await world.newTickets()).toMatchObject([{ status: "open", respond_by: expect.any(Date) }]);

    await world.press("USTAFF", card, "Resolve");
    await world.rows("update tickets set resolved_at = now() - interval '4 days' where id = $1", [id]);
    await world.dm("UCUSTOMER", "It is still not working");
    expect(await world.newTickets()).toMatchObject([{ status: "resolved" }, { status: "open" }]);
  });

  test("a ticket that its asker reopens is its owner's again, also after a goodbye in the thread", async () => {
    const world = await ticketWorld();
    const { thread, card } = await world.raiseInThread("UGUEST", "COPEN", TRACKING);
    for (const label of ["Claim", "Resolve"]) await world.press("USTAFF", card, label);
    await world.writeUnder(thread, "USTAFF", "Glad that is done");
    for (const text of ["still broken", "the error code is E43"])
      await world.writeUnder(thread, "UGUEST", text);
    expect(await world.newTickets()).toMatchObject([{ ownership: "claimed", assignee: "slack:USTAFF" }]);
    expect(world.notesUnder(card).at(-1)).toContain("E43");
  });

  test("an urgent problem reaches the leads from a thread where staff have only chatted", async () => {
    const world = await ticketWorld();
    const { thread, card } = await world.raiseInThread("UGUEST", "COPEN", TRACKING);
    await world.press("USTAFF", card, "Resolve");
    await world.rows(
      "update tickets set resolved_at = now() - interval '1 hour' where requester is not null",
    );
    await world.writeUnder(thread, "USTAFF", "Glad that is done");
    await world.writeUnder(thread, "UGUEST", "Urgent: production is down");
    expect(shown(world.cards().at(-1))).toMatch(/^<@ULEAD>.*production is down/s);
  });

  test("a bystander's chatter does not take the turn from the customer", async () => {
    const world = await ticketWorld();
    const { thread, card, id } = await world.raiseInThread("UGUEST", "COPEN", TRACKING);
    await world.writeUnder(card, "USTAFF", "reply: Which order?");
    await world.writeUnder(thread, "UMEMBER", "haha");
    expect(await world.ticket(id)).toMatchObject({ waiting_on: "customer" });
  });

  test("after a goodbye in the thread, the bot still hears a problem", async () => {
    const world = await ticketWorld();
    const { thread, card } = await world.raiseInThread("UGUEST", "COPEN", TRACKING);
    await world.press("USTAFF", card, "Resolve");
    await world.writeUnder(thread, "USTAFF", "Shout if it comes back");
    expect(await world.writeUnder(thread, "UGUEST", "now the app crashes when I open a parcel")).not.toEqual(
      [],
    );
  });

  test("an answer that gives the ticket's number reaches its owner from any chat", async () => {
    const world = await ticketWorld();
    const { card, id } = await world.raiseInThread("UCUSTOMER", "CSHARED", TRACKING);
    await world.writeUnder(card, "USTAFF", "reply: Which workspace?");
    await world.dm("UCUSTOMER", `for ticket ${id}: the workspace id is ws-4411`);
    expect(world.notesUnder(card).at(-1)).toMatch(/^<@USTAFF>.*ws-4411/s);
    expect(await world.ticket(id)).toMatchObject({ waiting_on: "us" });
  });

  test("someone else's problem in a claimed thread gets its own ticket, which only words to them answer", async () => {
    const world = await ticketWorld();
    const { thread, card } = await world.raiseInThread("UGUEST", "COPEN", TRACKING);
    await world.press("USTAFF", card, "Claim");
    await world.writeUnder(thread, "UCUSTOMER", "<@UBOT> the app crashes when I open a parcel");
    const turns = async () => (await world.newTickets()).map(({ waiting_on }) => waiting_on);
    await world.writeUnder(thread, "USTAFF", "Gil, tracking should work now");
    expect(await turns()).toEqual(["customer", "us"]);
    await world.writeUnder(thread, "USTAFF", "priya: which phone is that on?");
    expect(await turns()).toEqual(["customer", "customer"]);
  });

  test("a bystander's ticket in the thread does not keep its asker from reopening theirs", async () => {
    const world = await ticketWorld();
    const { thread } = await world.raiseInThread("UGUEST", "COPEN", TRACKING);
    await world.press("USTAFF", world.cards()[0], "Resolve");
    for (const user of ["UOTHER", "UGUEST"]) await world.writeUnder(thread, user, "still broken");
    expect(await world.newTickets()).toMatchObject([
      { requester: "slack:UGUEST", status: "open" },
      { requester: "slack:UOTHER" },
    ]);
  });

  test("a ticket that is handed back keeps its clock, and its owner hears of it", async () => {
    const world = await ticketWorld();
    const { card, id } = await world.raise("UCUSTOMER", DISPUTE);
    const { respond_by, resolve_by } = await world.ticket(id);
    for (const label of ["Claim", "Hand back"]) await world.press("USTAFF", card, label);
    expect(await world.ticket(id)).toMatchObject({
      status: "open",
      assignee: "slack:USTAFF",
      respond_by,
      resolve_by,
    });

    await world.dm("UCUSTOMER", "so is the refund happening or not?");
    expect(world.toldTo("UCUSTOMER").at(-1)).toBe(`I've passed this to the person who has ticket #${id}.`);
    await world.fire("response_breach");
    expect(world.notesUnder(card)).toEqual([
      expect.stringMatching(/^<@USTAFF> .*refund happening/s),
      expect.stringMatching(/^<@USTAFF> .*missed its first response/),
    ]);
    await world.dm("UCUSTOMER", "what plan am I on?");
    expect(world.toldTo("UCUSTOMER").at(-1)).toContain("standard");
  });
});
