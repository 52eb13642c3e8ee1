import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { openStream, sessionFor } from "../../support/live.ts";
import { until } from "../../support/servers.ts";
import { escalate, newGuest, visitor, webWorld } from "../../support/web.ts";
import { inboxOf } from "./desk.ts";

test("a guest's ticket is found, named and handed on in words that colleagues know", async () => {
  const world = await webWorld({ isDemo: false });
  const [ada, bo] = [await inboxOf(world, "Ada"), await inboxOf(world, "Bo", "staff")];
  await bo.json("inbox/counts");
  const chat = visitor(world.serviceUrl, newGuest());
  const { id } = await escalate(world, chat);
  const unanswered = async () => (await ada.json("inbox?sort=newest")).rows[0].unanswered;
  const opened = await ada.ticket(id);
  expect([opened.asker, await unanswered()]).toEqual([
    "A visitor",
    { text: opened.subject, at: opened.openedAt },
  ]);

  await ada.act(id, { name: "link_customer", customerId: 5 });
  await ada.act(id, { name: "assign", to: ada.me.id });
  const reply = await ada.act(id, { name: "reply", text: "Which parcel?", to: "all", files: [] });
  const [ticket, entries] = [await ada.ticket(id), await ada.timeline(id)];
  expect(ticket).toMatchObject({
    asker: "Dana Whitfield",
    recipients: [{ name: "Dana Whitfield" }],
    unanswered: null,
  });
  expect(JSON.stringify([reply, ticket, entries])).not.toContain("A visitor");
  expect((await ada.story(id)).slice(-4)).toEqual([
    "Ada linked the ticket to the account of Dana Whitfield",
    "Ada assigned the ticket to themselves",
    "Ada claimed the ticket to answer it",
    "reply by Ada: Which parcel?",
  ]);

  await escalate(world, chat, "The zeppelin\ndelivery");
  await ada.act(id, { name: "note", text: "Looking", files: [] });
  const { text, at } = await unanswered();
  expect([text, at > opened.openedAt]).toEqual(["The zeppelin delivery", true]);

  await ada.act(id, { name: "tag", tags: "air freight" });
  for (const q of ["zeppelins deliveries", "air-freight", "freight parcels"]) {
    const { tickets } = await ada.json(`records/search?in=tickets&q=${q}`);
    expect(tickets.rows, q).toMatchObject([{ id }]);
  }

  const stream = await openStream(world.serviceUrl, await sessionFor(world.db, bo.me));
  const many = await world.rows(
    "insert into tickets (issue) select 'Imported' from generate_series(1, 3) returning id",
  );
  const tickets = await Promise.all(many.map((one) => ada.ticket(one.id)));
  const [key, ids] = [randomUUID(), tickets.map((one) => one.id)];
  for (const _ of ["once", "again"]) await ada.act(tickets, { name: "assign", to: bo.me.id }, { key });
  await bo.act(ids, { name: "claim" });
  await ada.act(ids, { name: "resolve" }, { isConfirmed: true });
  await world.dm("ULEAD", `assign ${id} to Bo`);
  await until(() => stream.of("told").length >= 3);
  expect(stream.of("told").map((told) => told.text)).toEqual([
    `Ada assigned ticket #${ids[0]} to you, and 2 more.`,
    `Ada resolved ticket #${ids[0]}, and 2 more.`,
    `Lee Lead assigned ticket #${id} to you.`,
  ]);
  await bo.act(id, { name: "resolve" });
  expect((await bo.ticket(id)).unanswered).toBeNull();
});
