import { expect, test } from "vitest";
import { DISPUTE, saying, TRACKING, ticketWorld } from "../../desk/tickets.ts";
import { shown } from "../../support/fake-slack.ts";
import { inboxOf } from "./desk.ts";

const reply = (text, files = []) => ({ name: "reply", text, to: "all", files });

test("an action is done once, and never over what someone else has just done", async () => {
  const world = await ticketWorld({ isDemo: false, policy: { assignment: { by: "account_owner" } } });
  await world.link("CSHARED", 6);
  const [ada, bo] = [await inboxOf(world, "Ada"), await inboxOf(world, "Bo", "staff")];
  await bo.json("inbox/counts");
  await world.rows("update customers set owner = 'Bo' where id = 6");
  const { id } = await world.raise("UCUSTOMER", DISPUTE);
  const seen = await ada.ticket(id);
  expect(seen.owner, "nobody would tell Bo").toBeNull();

  const twice = await Promise.all(
    [1, 2].map(() => ada.act(seen, reply("Card 4242 4242 4242 4242?"), { key: "one" })),
  );
  expect(twice[1]).toEqual(twice[0]);
  expect(world.toldTo("UCUSTOMER").slice(1)).toEqual([
    "Ada from our support team:\nCard [card ending 4242]?",
  ]);
  expect((await ada.act(seen, { name: "priority", priority: "low" })).status, "her own changes").toBe("done");

  const stale = await bo.act(seen, { name: "resolve" }, { key: "two" });
  expect(stale).toMatchObject({
    status: "changed",
    text: "Ada claimed the ticket to answer it. Ada replied. Ada set the priority to low.",
  });
  for (const action of [
    ...["resolve", "hand_back", "dismiss", "claim"].map((name) => ({ name })),
    { name: "assign", to: null },
    { name: "merge", into: 1 },
  ])
    expect(await bo.act(stale, action, { key: "two" })).toMatchObject({
      status: "unconfirmed",
      text: saying(`Ada has claimed ticket #${id}`),
    });
  const taken = await bo.act(stale, { name: "claim" }, { key: "two", isConfirmed: true });
  expect(taken).toMatchObject({ status: "done", text: `Ticket #${id} is yours.` });
  await world.dm("UCUSTOMER", "it was my other card");
  await world.tool("update_ticket", { ticket_id: id, add_tags: ["refund"] });
  expect((await bo.act(taken, { name: "resolve" })).text).toBe(
    `${seen.asker} wrote a message. Sync added the tag refund.`,
  );
  expect((await bo.act(id, { name: "assign", to: "slack:UGUEST" })).status).toBe("refused");

  const thread = await world.raiseInThread("UCUSTOMER", "CSHARED", TRACKING);
  const [{ id: imported }] = await world.rows(
    "insert into tickets (customer_id, issue) values (6, 'Old') returning id",
  );
  expect((await ada.act(imported, { name: "assign", to: bo.me.id })).text).toBe(
    `Ticket #${imported} is assigned to Bo.`,
  );
  expect((await ada.act(imported, { name: "escalate" })).text).toBe(
    `Ticket #${imported} is escalated to the leads.`,
  );
  expect(shown(world.cards().at(-1))).toContain(`Ticket #${imported} needs a person`);
  const merged = await ada.act([thread.id, imported, { id: 9999, version: "0" }], {
    name: "merge",
    into: thread.id,
  });
  expect(merged.map(({ status }) => status)).toEqual(["done", "done", "refused"]);
  expect((await ada.ticket(imported)).mergedInto).toBe(thread.id);
  expect(await world.rows("select action from audit_log where actor = $1 order by id", [bo.me.id])).toEqual([
    { action: "sign_in" },
    { action: "assign" },
  ]);

  const tooLong = await ada.call("inbox/actions", {
    key: "k",
    tickets: [seen],
    action: reply("a".repeat(40_001)),
  });
  expect(await tooLong.text()).toBe(
    "That is over the limit of 40,000 characters. Shorten it, or attach it as a file.",
  );

  for (const action of [reply("Hello all"), { name: "note", text: "Same fault" }]) {
    const toTwo = await ada.call("inbox/actions", { key: "k", tickets: [seen, stale], action });
    expect([toTwo.status, await toTwo.text()]).toEqual([
      400,
      "A reply or a note is for one ticket at a time.",
    ]);
  }

  const ofGuest = await world.raise("UGUEST", DISPUTE);
  await world.rows(
    `insert into ticket_participants overriding system value
     select (jsonb_populate_record(p, jsonb_build_object('id', 9000, 'person', person || '{"id": "slack:UGWEN", "name": "Gwen"}'))).*
     from ticket_participants p where ticket_id = $1`,
    [ofGuest.id],
  );
  const { guests } = await ada.ticket(ofGuest.id);
  expect(guests.map(({ name }) => name)).toEqual(["Gil Guest", "Gwen"]);
  const linking = { name: "link_customer", customerId: 7 };
  expect(await ada.act(ofGuest.id, linking)).toMatchObject({
    status: "refused",
    text: saying("more than one guest"),
  });
  await ada.act(ofGuest.id, { ...linking, guest: guests[1].id });
  expect(await world.rows("select address from links where customer_id = 7")).toEqual([
    { address: "slack:UGWEN" },
  ]);
  expect((await ada.act(ofGuest.id, { name: "resolve" })).text).toBe(
    `Ticket #${ofGuest.id} is resolved. Whoever raised it will be told.`,
  );

  await world.dm("USTAFF", "disable customer 5");
  await world.dm("USTAFF", "yes");
  await world.mention("ULEAD", "COPEN", "mode draft");
  await world.mention("UMEMBER", "COPEN", "how do I download an invoice?");
  const [approval, draft] = (await ada.json("inbox/decisions")).rows;
  const decision = ({ key }) => ada.json(`inbox/decisions/${key}`);
  expect(await decision(approval)).toMatchObject({
    title: "Disable the account of Dana Whitfield",
    asker: "Sam Staff",
    changes: [{ field: "Status", from: "Active", to: "Disabled" }],
    outcome: null,
  });
  await ada.json("queue", { key: "a", action: "approve", id: (await decision(approval)).id });
  await bo.json("queue", { key: "b", action: "discard_draft", id: (await decision(draft)).id });
  expect([await decision(approval), await decision(draft)]).toMatchObject([
    { outcome: "Approved by Ada." },
    { outcome: "Discarded by Bo.", title: "An answer for Max Member" },
  ]);
  expect((await ada.json("inbox/counts")).decisions).toBe(0);
});
