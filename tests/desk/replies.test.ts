import { describe, expect, test } from "vitest";
import { failedIn, retryFailed } from "../../src/messaging/retry.ts";
import { callTool } from "../support/fake-model.ts";
import { shown } from "../support/fake-slack.ts";
import { actionsOf, PEOPLE, shownInTeams, TRIAGE } from "../support/fake-teams.ts";
import { until } from "../support/servers.ts";
import { teamsWorld } from "../support/world.ts";
import { DISPUTE, labelsOf, saying, TRACKING, ticketWorld } from "./tickets.ts";

test("staff who escalate a ticket do not become its asker", async () => {
  const world = await ticketWorld();
  await world.mention("UGUEST", "COPEN", TRACKING);
  const [[card], [{ thread_ts }], [{ id }]] = [
    world.cards(),
    world.slack.postsIn("COPEN"),
    await world.newTickets(),
  ];
  await world.dm("USTAFF", `escalate ticket ${id}`);
  expect(shown(card)).toMatch(/needs a person.*From: Gil Guest/s);

  await world.dm("USTAFF", `reply ${id}: We found it.`);
  await world.press("ULEAD", card, "Resolve");
  expect(
    world.slack
      .postsIn("COPEN")
      .slice(1)
      .map((post) => [post.thread_ts, shown(post)]),
  ).toEqual([
    [thread_ts, saying("We found it.")],
    [thread_ts, expect.stringMatching(/has resolved.*How did we do/s)],
  ]);
  expect(world.toldTo("USTAFF")).toEqual([saying("passed this"), "Sent to Gil Guest."]);
});

test("two people of one customer who each ask for a person are each answered in their own chat", async () => {
  const world = await ticketWorld();
  const first = await world.raise("UCUSTOMER", "I want to talk to a human");
  const second = await world.raise("UOTHER", "I want to talk to a human");
  await world.writeUnder(second.card, "ULEAD", "reply: Hello Olga");
  await world.writeUnder(first.card, "ULEAD", "reply: Hello Priya");
  expect(world.toldTo("UCUSTOMER").slice(1)).toEqual([saying("Hello Priya")]);
  expect(world.toldTo("UOTHER").slice(1)).toEqual([saying("Hello Olga")]);
});

describe("with two people on one ticket", () => {
  test("a reply must name its recipient, and neither is sent the other's private chat", async () => {
    const world = await ticketWorld();
    const { card, id } = await world.raise("UCUSTOMER", DISPUTE);
    const beforeOlga = structuredClone(card);
    await world.dm("UOTHER", "We were charged twice, on the card of my ex-husband");
    expect(labelsOf(card).filter((label) => label.startsWith("Reply"))).toEqual([
      "Reply to Priya Raman",
      "Reply to Olga Other",
    ]);

    await world.writeUnder(card, "ULEAD", "reply: For whom?");
    await world.dm("ULEAD", `reply ${id} to Bob: For Bob`);
    expect([world.notesUnder(card).at(-1), world.toldTo("ULEAD")[0]]).toEqual([
      expect.stringMatching(/more than one asker.*Priya Raman or Olga Other/),
      saying("nobody called “Bob”"),
    ]);

    await world.fillIn("ULEAD", beforeOlga, "Reply", "Your Visa is refunded");
    expect((await world.ticket(id)).respond_by, "Olga still waits").not.toBeNull();
    await world.dm("ULEAD", `reply ${id} to olga: Sorry about your divorce`);
    expect(await world.ticket(id)).toMatchObject({ respond_by: null, waiting_on: "customer" });
    // A customer is shown only the latest words on a ticket, so each looks while those are private.
    for (const user of ["UCUSTOMER", "UOTHER"]) await world.dm(user, `show ticket ${id}`);
    expect(world.toldTo("UCUSTOMER").at(-1)).toMatch(/^Ticket #.*Your Visa is refunded/);
    expect(world.toldTo("UOTHER").at(-1)).toMatch(/^Ticket #.*Sorry about your divorce/);
    await world.dm("ULEAD", `reply ${id} to all: All done`);
    expect(world.toldTo("ULEAD").at(-1)).toBe("Sent to Priya Raman.\nSent to Olga Other.");

    for (const user of ["UCUSTOMER", "UOTHER"]) await world.dm(user, `show ticket ${id}`);
    await world.press("ULEAD", card, "Resolve");
    const [priyas, olgas] = ["UCUSTOMER", "UOTHER"].map((user) => world.toldTo(user).join("\n"));
    expect(priyas).toMatch(/Visa.*All done.*Ticket #\d+, “I was charged twice”.*All done.*has resolved/s);
    expect(priyas).not.toMatch(/husband|divorce|For /);
    expect(olgas).toMatch(/divorce.*All done.*Ticket #\d+, .*All done.*has resolved/s);
    expect(olgas).not.toMatch(/Visa|For /);
  });

  test("each has a form of their own on a card in Teams", async () => {
    const world = await teamsWorld();
    const { teams } = world;
    await world.sendTeams(teams.activity(PEOPLE.lead, { type: "installationUpdate", action: "add" }, TRIAGE));
    await world.rows("insert into links values ('slack:UCUSTOMER', 6), ('slack:UOTHER', 6)");
    for (const user of ["UCUSTOMER", "UOTHER"]) await world.dm(user, DISPUTE);
    const [card] = teams.postsIn(TRIAGE);
    const inputs = actionsOf(card).flatMap((action) =>
      action.title.startsWith("Reply") ? action.card.body[0].id : [],
    );
    expect([inputs.length, new Set(inputs).size]).toEqual([2, 2]);
    await world.sendTeams(teams.press(PEOPLE.lead, card, "Reply to Olga Other", { typed: "Hello Olga" }));
    expect(world.slack.posts.filter((post) => shown(post).includes("Hello Olga"))).toMatchObject([
      { channel: "DUOTHER" },
    ]);
    expect(teams.posts.map(shownInTeams).at(-1)).toContain("Sent to Olga Other.");
  });
});

test("a reply that cannot be delivered leaves the clock running, and the card and its writer say so", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", DISPUTE);
  world.slack.channels.DUCUSTOMER = { refuses: "channel_not_found" };
  await world.dm("ULEAD", `reply ${id}: Refunded.`);
  expect(world.toldTo("ULEAD")).toEqual(["It has not reached Priya Raman."]);
  expect(shown(card)).toMatch(/respond by.*the last reply was not delivered/s);
  expect(world.notesUnder(card)).toContainEqual(
    expect.stringMatching(/^<@ULEAD> .*not delivered \(the conversation is gone, or I am not in it\)/),
  );
  const responses = () => world.rows("select responded_at from reporting.escalations");
  expect([await responses(), await world.timersOf(id)]).toEqual([
    [{ responded_at: null }],
    expect.arrayContaining(["response_breach"]),
  ]);

  delete world.slack.channels.DUCUSTOMER;
  const [post] = await world.rows("select id from outbox where status = 'failed'");
  await retryFailed(world.db, failedIn([`p${post.id}`]));
  await world.settled();
  expect(shown(card)).toContain("waiting on the customer");
  expect(await responses()).toEqual([{ responded_at: expect.any(Date) }]);
});

test("a reply that was written before the customer's last message does not answer it", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", DISPUTE);
  let isDown = true;
  world.slack.fault("chat.postMessage", {
    status: 429,
    times: 999,
    when: ({ channel }) => isDown && channel === "DUCUSTOMER",
  });
  await world.deliver(
    world.slack.event("ULEAD", "reply: Which month?", { channel: "CTRIAGE", thread_ts: card.ts }),
  );
  await expect.poll(() => shown(card)).toContain("has not arrived yet");
  await world.deliver(world.slack.event("UCUSTOMER", "Please also send me the corrected statement"));
  await until(async () => (await world.rows("select from inbox where status = 'pending'")).length === 0);
  isDown = false;
  await world.settled();
  expect(await world.ticket(id)).toMatchObject({
    waiting_on: "us",
    respond_by: expect.any(Date),
    first_responded_at: expect.any(Date),
  });
});

test("a reply is not sent into a customer's channel that others have joined since", async () => {
  const world = await ticketWorld();
  await world.link("CSHARED", 6);
  await world.mention("UCUSTOMER", "CSHARED", DISPUTE);
  const [card] = world.cards();
  await world.link("CSHARED", 5);
  await world.writeUnder(card, "ULEAD", "reply: Your Visa is refunded");
  expect(world.slack.postsIn("CSHARED")).toHaveLength(1);
  expect(world.notesUnder(card)).toContainEqual(saying("who can read that place has changed"));
});

test("a public comment that staff confirm in chat is sent, and they hear whom it reached", async () => {
  const world = await ticketWorld({ withModel: true });
  const { id } = await world.raise("UCUSTOMER", DISPUTE);
  async function comment(ticket_id) {
    world.model.script(
      callTool("comment_on_ticket", { ticket_id, text: "It ships today", internal: false }),
      "Here.",
    );
    const [question] = await world.dm("USTAFF", `Summarise ticket ${ticket_id} and tell them`);
    await world.press("USTAFF", question, "Confirm");
    return world.toldTo("USTAFF").at(-1);
  }
  expect(await comment(313)).toContain("sent to nobody");
  expect(world.toldTo("UCUSTOMER")).toHaveLength(1);
  expect(await comment(id)).toContain("Sent to Priya Raman.");
  expect(world.toldTo("UCUSTOMER").slice(1)).toEqual([saying("It ships today")]);
});

test("staff's aside to a colleague in the customer's thread is no reply, but words to the customer are", async () => {
  const world = await ticketWorld();
  const { thread } = await world.raiseInThread("UGUEST", "COPEN", TRACKING);
  await world.writeUnder(thread, "USTAFF", "<@ULEAD> can you look at this?");
  expect(await world.newTickets()).toMatchObject([{ waiting_on: "us", first_responded_at: null }]);
  await world.writeUnder(thread, "USTAFF", "<@UGUEST> which order is it?");
  expect(await world.newTickets()).toMatchObject([
    { waiting_on: "customer", first_responded_at: expect.any(Date) },
  ]);
});

test("a reply names its ticket once the chat has two", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", TRACKING);
  await world.writeUnder(card, "USTAFF", "reply: Which order?");
  expect(world.toldTo("UCUSTOMER").at(-1)).not.toContain(`#${id}`);
  await world.raise("UCUSTOMER", "I was charged twice");
  await world.writeUnder(card, "USTAFF", "reply: Found it.");
  expect(world.toldTo("UCUSTOMER").at(-1)).toContain(`about ticket #${id}`);
});

test("an outsider's words in the thread do not open a customer's channel to replies", async () => {
  const world = await ticketWorld();
  await world.link("CSHARED", 6);
  await world.mention("UCUSTOMER", "CSHARED", DISPUTE);
  const [card] = world.cards();
  await world.press("ULEAD", card, "Claim");
  await world.rows("delete from links where address = 'slack:CSHARED'");
  const thread = { channel: "CSHARED", ts: world.slack.postsIn("CSHARED")[0].thread_ts };
  await world.writeUnder(thread, "UGUEST", "what is going on here?");
  await world.writeUnder(card, "ULEAD", "reply: Your Visa is refunded");
  expect(world.notesUnder(card)).toContainEqual(saying("what is going on"));
  expect(world.slack.postsIn("CSHARED").map(shown).join()).not.toContain("Visa");
});

test("a reply in a shared thread does not answer someone who has since asked in private", async () => {
  const world = await ticketWorld();
  await world.link("CSHARED", 6);
  await world.mention("UCUSTOMER", "CSHARED", TRACKING);
  const [card] = world.cards();
  const thread = { channel: "CSHARED", ts: world.slack.postsIn("CSHARED")[0].thread_ts };
  await world.writeUnder(thread, "UOTHER", `<@UBOT> ${TRACKING}`);
  await world.dm("UCUSTOMER", TRACKING);
  await world.writeUnder(card, "USTAFF", "reply to Olga: We are on it");
  expect(await world.newTickets()).toMatchObject([{ waiting_on: "us", respond_by: expect.any(Date) }]);
  await world.writeUnder(card, "USTAFF", "reply to Priya: We are on it");
  expect(await world.newTickets()).toMatchObject([{ waiting_on: "customer", respond_by: null }]);
});
