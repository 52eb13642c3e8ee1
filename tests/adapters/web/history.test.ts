import { expect, test } from "vitest";
import { addContact } from "../../../src/customers/contacts.ts";
import { requireKnownCustomer } from "../../../src/customers/known.ts";
import { buttonsIn } from "../../../src/domain/reply.ts";
import { transaction } from "../../../src/infra/postgres/database.ts";
import { eraseCustomer, erasePerson } from "../../../src/transfer/erasure/erase.ts";
import { tablesHolding } from "../../support/tables-holding.ts";
import { escalate, newGuest, siteToken, visitor, webWorld } from "../../support/web.ts";

const said = async (chat) => JSON.stringify((await chat.entries()).map(({ body }) => body));

async function recipients(world, ticketId) {
  const query = "select person ->> 'id' as id from ticket_participants where ticket_id = $1 and gets_replies";
  return (await world.rows(query, [ticketId])).map(({ id }) => id).sort();
}

async function press(world, chat, label) {
  const buttons = (await chat.entries()).flatMap(({ body }) => buttonsIn(body));
  await chat.send({ press: buttons.findLast((button) => button.label === label).press });
  await world.settled();
}

test("a linked guest who signs in has one history and one ticket, the guest sees none of what follows, and an unlink ends it", async () => {
  const world = await webWorld({ isDemo: false });
  const guest = visitor(world.serviceUrl, newGuest());
  const dana = visitor(world.serviceUrl, await siteToken({ sub: "5" }));
  const { id, requester } = await escalate(world, guest);
  expect((await guest.state()).answerer).toEqual({ is: "team" });
  await world.dm("ULEAD", `reply ${id}: Before the link.`);
  expect(await dana.entries()).toEqual([]);

  await world.link(requester, 5);
  await world.dm("ULEAD", `reply ${id}: After the link.`);
  expect(await said(dana)).toMatch(/talk to a person.*Before the link.*After the link/);
  const { answerer } = await dana.state();
  expect(answerer).toEqual({ is: "person", name: (await dana.entries()).at(-1).staff.name });

  await dana.send({ text: "The reference is walrus" });
  await world.settled();
  expect(JSON.stringify(world.slack.postsIn("CTRIAGE"))).toContain("The reference is walrus");
  await world.dm("ULEAD", `reply ${id}: Found the walrus.`);
  expect(await said(dana)).toMatch(/reference is walrus.*Found the walrus/);
  for (const text of [`show ticket ${id}`, "I am signed out now"]) await guest.send({ text });
  await world.settled();
  expect(JSON.stringify(world.slack.postsIn("CTRIAGE"))).toContain("I am signed out now");
  expect(await said(guest)).toContain("After the link");
  expect(await said(guest)).not.toContain("walrus");
  expect(await guest.state()).toMatchObject({ repliesNeedSignIn: true });
  expect(await world.newTickets()).toHaveLength(1);
  await world.dm("ULEAD", `resolve ${id}`);
  expect(await guest.state()).toMatchObject({ repliesNeedSignIn: true });
  await world.dm("ULEAD", `reopen ${id}`);

  await world.unlink(requester);
  await world.dm("ULEAD", `reply ${id}: After the unlink.`);
  expect(await said(dana)).not.toMatch(/talk to a person|the link|the unlink/);
  expect(await said(guest)).toContain("After the unlink");
  expect(await said(guest)).not.toContain("walrus");
  expect(await world.rows("select text from ticket_events where type = 'replies_moved' order by id")).toEqual(
    [
      { text: "The guest signed in, so replies now go to their signed-in chat" },
      { text: "The guest's link ended, so replies go to the guest's chat again" },
    ],
  );

  // Another account gets nothing of a guest who was this one's, by way of an unlink or directly.
  const moved = visitor(world.serviceUrl, newGuest());
  const theirs = await escalate(world, moved);
  await world.link(theirs.requester, 5);
  await dana.send({ text: "hello" });
  await world.settled();
  for (const who of [requester, theirs.requester]) await world.link(who, 6);
  const other = visitor(world.serviceUrl, await siteToken({ sub: "6" }));
  expect(await other.entries()).toEqual([]);
  await other.send({ text: "Thanks, penguin" });
  await world.settled();
  expect([await recipients(world, id), await recipients(world, theirs.id)]).toEqual([
    [requester],
    [theirs.requester],
  ]);
  await eraseCustomer(world.db, await requireKnownCustomer(world.storage, 5));
  expect(await said(other)).toContain("penguin");

  // Nor does a third, when the second has been erased.
  const passedOn = await escalate(world, visitor(world.serviceUrl, newGuest()));
  await world.link(passedOn.requester, 7);
  await world.dm("ULEAD", `reply ${passedOn.id}: About the otter.`);
  await world.link(passedOn.requester, 8);
  await eraseCustomer(world.db, await requireKnownCustomer(world.storage, 8));
  await world.link(passedOn.requester, 9);
  expect(await said(visitor(world.serviceUrl, await siteToken({ sub: "9" })))).not.toContain("otter");
});

test("a carried guest is unlinked, or erased, by themselves", async () => {
  const world = await webWorld({ isDemo: false });
  const [one, two, three] = [1, 2, 3].map(() => visitor(world.serviceUrl, newGuest()));
  const dana = visitor(world.serviceUrl, await siteToken({ sub: "5" }));
  const [first, second] = [await escalate(world, one), await escalate(world, two)];
  await three.send({ text: "hello" });
  const [{ sender: third }] = await world.rows("select sender from inbox order by id desc limit 1");
  for (const who of [first.requester, second.requester, third]) await world.link(who, 5);
  const own = await escalate(world, three, "I want to talk to a person about the walrus");
  expect(own).toMatchObject({ requester: third, is_private: true });
  await dana.send({ text: "Thanks, penguin" });
  await world.settled();
  expect(await recipients(world, own.id)).toEqual(["web:customer-5"]);

  const [refusal] = await world.dm("ULEAD", `merge ${second.id} into ${first.id}`);
  expect(refusal.text).toContain("was raised in private");
  const [shared] = await world.rows(
    "insert into tickets (customer_id, issue) values (5, 'Exports fail') returning id",
  );
  for (const { id } of [first, second]) await world.dm("ULEAD", `merge ${id} into ${shared.id}`);
  await world.unlink(first.requester);
  expect(await recipients(world, shared.id)).toEqual(["web:customer-5", first.requester]);
  await world.unlink(second.requester);
  expect(await recipients(world, shared.id)).toEqual([first.requester, second.requester].sort());

  const { removed } = await erasePerson(world.db, { contact: null, addresses: [third] });
  expect(removed.tickets).toBe(1);
  expect(await tablesHolding(world, /walrus/)).toEqual([]);
  expect(await said(dana)).toContain("penguin");

  // A customer who has reported the same problem is on the ticket in their own right.
  const report = "Please open a ticket: the export button gives a blank page";
  const reported = await escalate(world, visitor(world.serviceUrl, newGuest()), report);
  await world.link(reported.requester, 6);
  await visitor(world.serviceUrl, await siteToken({ sub: "6" })).send({ text: report });
  await world.settled();
  await world.unlink(reported.requester);
  expect(await recipients(world, reported.id)).toEqual(["web:customer-6", reported.requester]);
});

test("a guest's buttons work when they have signed in, and a contact's chat stays theirs alone", async () => {
  const world = await webWorld({ isDemo: false });
  const [guest, colleague] = [1, 2].map(() => visitor(world.serviceUrl, newGuest()));
  const dana = visitor(world.serviceUrl, await siteToken({ sub: "5" }));
  const { id, requester } = await escalate(world, guest);
  await world.link(requester, 5);
  await world.dm("ULEAD", `resolve ${id}`);
  await guest.send({ text: "Change my phone number to +1 415 555 0134" });
  await world.settled();
  await press(world, dana, "Confirm");
  await press(world, dana, "Reopen");
  expect(await world.newTickets()).toMatchObject([{ id, resolved_at: null }]);
  expect((await world.rows("select phone from customers where id = 5"))[0].phone).toMatch(/0134$/);

  const theirs = await escalate(world, colleague, "I want to talk to a person about my manager");
  const contact = await transaction(world.db, (tx) => addContact(tx, 5, { email: "sam@example.org" }));
  await world.link(theirs.requester, 5);
  await world.db.query("update links set contact_id = $2 where address = $1", [theirs.requester, contact.id]);
  await dana.send({ text: "hello" });
  await world.settled();
  await world.dm("ULEAD", `reply ${theirs.id}: About your manager.`);
  expect(await said(dana)).not.toContain("manager");
  expect(await said(colleague)).toContain("About your manager");
});

test("a token's holder keeps their history when their customer is imported", async () => {
  const world = await webWorld({ isDemo: false });
  const holder = visitor(world.serviceUrl, await siteToken({ external_id: "late-1" }));
  const { id } = await escalate(world, holder);
  await world.dm("ULEAD", `reply ${id}: Who are you?`);
  await world.db.query("update customers set external_id = 'late-1' where id = 6");
  expect(await said(holder)).toContain("Who are you?");
  await holder.send({ text: "The reference is walrus" });
  await world.settled();
  await world.dm("ULEAD", `reply ${id}: Thanks.`);
  expect(await said(holder)).toMatch(/walrus.*Thanks/);
  expect(await world.newTickets()).toMatchObject([{ id, customer_id: 6 }]);
});
