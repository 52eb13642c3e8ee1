import { describe, expect, test } from "vitest";
import { requireKnownCustomer } from "../../src/customers/known.ts";
import { markWaitingWork } from "../../src/transfer/backup/waiting-work.ts";
import { eraseCustomer } from "../../src/transfer/erasure/erase.ts";
import { labelsOf, saying } from "../desk/tickets.ts";
import { runCommand } from "../support/command.ts";
import { shown } from "../support/fake-slack.ts";
import { listen, respond } from "../support/servers.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { allSettled, DOWN, incidentWorld, openIncidentWorld, withButton } from "./desk.ts";

const UPDATE = "We are rolling back.";

function inThread(world, n, text) {
  return world.report(n, text, { thread_ts: world.slack.postsIn(`C${n}`)[0].thread_ts });
}

describe("a proposal", () => {
  test("needs different customers within the time, and comes again only at twice the size", async () => {
    const world = await incidentWorld({ accounts: 7 });
    await world.report(7, DOWN[0]);
    await world.rows("update incident_reports set reported_at = now() - interval '31 minutes'");
    await world.report(1, DOWN[0]);
    await world.report(1, DOWN[1]);
    await world.report(2, DOWN[2]);
    expect(world.proposals()).toEqual([]);

    await world.report(3, DOWN[3]);
    const [proposal] = world.proposals();
    expect(await world.click("USTAFF", proposal, "Open incident")).toBe("Only a lead can do that.");
    const late = world.slack.press("ULEAD", proposal, "Open incident");
    await world.click("ULEAD", proposal, "Not an incident");
    expect(labelsOf(proposal)).toEqual([]);
    expect((await world.send(late)).map(shown)).toEqual([saying("has decided that this is no incident")]);

    await world.report(4, DOWN[4]);
    await world.report(5, DOWN[5]);
    expect(world.proposals()).toHaveLength(1);
    await world.report(6, DOWN[0]);
    expect(world.proposals().map(shown)).toEqual([saying("3 customers"), saying("6 customers")]);
    expect(await world.rows("select from incidents")).toEqual([]);
  });

  test("of reports that come at one moment is made once, and joins the incident that a lead opened meanwhile", async () => {
    const world = await incidentWorld();
    await Promise.all(
      DOWN.map((text, at) => world.deliver(world.slack.event(`U${at + 1}`, text, { channel: `C${at + 1}` }))),
    );
    await allSettled(world);
    const [proposal, ...others] = world.proposals();
    expect(others).toEqual([]);

    const opened = shown(await world.lead("incident open Service down"));
    const [, command, firstFour] = /“((incident link 1(?: \d+){4}) \d+ \d+)”/.exec(opened);
    expect(command).toMatch(/^incident link 1/);
    await world.lead(firstFour);
    expect(await world.click("ULEAD", proposal, "Open incident")).toContain(
      "incident 1 already, so I've linked 2",
    );
    expect(await world.linked()).toEqual([1, 2, 3, 4, 5, 6]);
  });
});

test("a lead links and unlinks, and a refusal changes nothing", async () => {
  const world = await openIncidentWorld();
  await world.report(4, "The logo on my invoice PDF is blurry");
  const [first, other] = [await world.ticketOf(1), await world.ticketOf(4)];
  const card = world.cards().at(-1);
  const answers = async (...commands) => {
    const said = [];
    for (const command of commands) said.push(shown(await world.lead(command)));
    return said;
  };

  expect(
    await answers(
      `incident link 1 ${other.id} 99999`,
      `incident link 7 ${other.id}`,
      "incident link 1",
      `incident unlink 1 ${first.id} ${other.id}`,
      "incident update 1 we are on it",
      "incident update 1:",
      `incident update 1: ${"long ".repeat(400)}`,
      "incident open",
      "has anybody dropped off the incident since lunch?",
      "shuffle the incident around a bit",
    ),
  ).toEqual([
    saying("can't find ticket 99999"),
    saying("There is no incident 7"),
    saying("Which tickets?"),
    saying(`#${other.id} is not in incident 1`),
    saying("with the colon"),
    saying("no words to send"),
    saying("the limit is 1800"),
    saying("“incident open” and a title"),
    saying("with 3 tickets"),
    saying("“incidents” lists them"),
  ]);
  expect((await world.dm("USTAFF", "incident resolve 1")).map(shown)).toEqual(["Only a lead can do that."]);
  await world.report(5, "incident resolve 1");
  expect(await world.linked()).toEqual([1, 2, 3]);
  expect(await world.rows("select from broadcasts")).toEqual([]);

  await world.writeUnder(card, "ULEAD", "incident link 1");
  expect(shown(card)).toMatch(/Turn: waiting on someone else.*Incident: 1, /s);
  await world.lead(`incident unlink 1 ${first.id}`);
  expect((await world.ticketOf(1)).waiting_on).toBe("us");
  await world.confirm(`incident update: ${UPDATE}`);
  expect([1, 2, 3, 4].map((n) => world.seenBy(n).join().includes(UPDATE))).toEqual([false, true, true, true]);

  await world.lead("incident open Exports hang");
  expect(
    await answers("incident resolve", `incident link 2 ${other.id}`, "incident open exports hang"),
  ).toEqual([
    saying("Which incident?"),
    saying("is in incident 1"),
    saying("Incident 2 is open under that title"),
  ]);
});

describe("an update", () => {
  test("goes once, however it is pressed, and never after a later one", async () => {
    const world = await openIncidentWorld();
    const [stale, discarded] = [
      await world.lead("incident update 1: Old news"),
      await world.lead("incident update 1: No"),
    ];
    const preview = await world.lead(`incident update 1: ${UPDATE}`);
    await world.click("ULEAD", discarded, "Discard");
    expect(await world.click("ULEAD", discarded, "Send")).toContain("was discarded");
    expect(await world.click("USTAFF", { ...preview, channel: "DUSTAFF" }, "Send")).toBe(
      "Only a lead can do that.",
    );
    await world.report(4, DOWN[3]);

    const presses = [preview, { ...preview, channel: "CTRIAGE" }].map((post) =>
      world.slack.press("ULEAD", post, "Send"),
    );
    await Promise.all(presses.map((press) => world.deliver(press)));
    await allSettled(world);
    expect(await world.click("ULEAD", stale, "Send")).toContain("out of date");
    for (const n of [1, 2, 3, 4]) expect(world.seenBy(n).slice(1)).toEqual([saying(UPDATE)]);
  });

  test("with no recipients sends nothing, and is kept for whoever reports it", async () => {
    const events = [];
    const { url } = await listen((_request, body, response) =>
      respond(response, 200, events.push(JSON.parse(body))),
    );
    const hook = { url, secret: "a secret of some length" };
    const webhooks = {
      listing: { ...hook, events: ["incident.opened", "incident.updated", "incident.resolved"] },
    };
    const world = await incidentWorld({ policy: { webhooks } });
    await world.lead("incident open CSV exports are failing");
    const preview = await world.lead(`incident update 1: ${UPDATE} <!channel>`);
    expect(labelsOf(preview)).toEqual(["Keep", "Discard"]);
    expect(await world.click("ULEAD", preview, "Keep")).toContain("I've sent nothing");

    await world.report(1, "Every time I export to CSV it fails with an error");
    await world.report(2, "I can't log in since this morning");
    expect(world.seenBy(1)).toEqual([saying(UPDATE)]);
    expect(JSON.stringify(world.slack.postsIn("C1"))).not.toMatch(/<!channel>|CSV exports are failing/);
    expect(await world.linked()).toEqual([1]);

    await world.confirm("incident resolve 1");
    await world.report(3, "Every time I export to CSV it fails with an error");
    expect(world.seenBy(3).join()).not.toContain("We know");
    const { id } = await world.ticketOf(1);
    expect(events).toMatchObject([
      { type: "incident.opened", data: { incident_id: 1, title: "CSV exports are failing", ticket_ids: [] } },
      { type: "incident.updated", data: { status: "open", text: saying(UPDATE) } },
      { type: "incident.resolved", data: { status: "resolved", ticket_ids: [id] } },
    ]);
  });

  test("is no answer to a question of one's own, whenever that was asked, and the resolve leaves such a ticket open", async () => {
    const world = await incidentWorld({ accounts: 8 });
    const LOST = "We have also lost the orders from this morning, can you restore them?";
    for (const n of [1, 2, 3, 4, 5]) await world.report(n, DOWN[n - 1]);
    await inThread(world, 1, "I want to talk to a person right now");
    await inThread(world, 2, LOST);
    await inThread(world, 3, "still down, any ETA?");
    await world.click("ULEAD", world.proposals()[0], "Open incident");
    await inThread(world, 4, LOST);
    await world.report(4, DOWN[0]);
    await world.report(6, "Your site is down. Also, how do I add a second user to our account?");
    const numbers = async (...ns) =>
      (await Promise.all(ns.map(world.ticketOf))).map(({ id }) => `#${id}`).join(", ");

    const preview = await world.lead("incident update 1: Firm2 told us first.");
    expect(shown(preview)).toContain(`Waiting for a reply of their own: ${await numbers(1, 2, 4, 6)}.`);
    expect(shown(preview)).toContain("These words name Firm2 Ltd");
    await world.confirm(`incident update 1: ${UPDATE}`);
    const states = async (field) =>
      (await Promise.all([1, 2, 3, 4, 5, 6].map(world.ticketOf))).map((ticket) => ticket[field]);
    expect(await states("waiting_on")).toEqual(["us", "us", "third_party", "us", "third_party", "us"]);
    expect((await states("respond_by")).map(Boolean)).toEqual([true, true, false, true, false, true]);
    expect(world.seenBy(6).at(-1)).toContain(UPDATE);

    await world.lead(`reply ${(await world.ticketOf(2)).id}: They are restored.`);
    const resolution = await world.lead("incident resolve 1");
    await inThread(world, 5, "It is still down for us, and we have lost our data");
    expect(await world.click("ULEAD", resolution, "Send")).toContain(
      `of their own: ${await numbers(1, 4, 5, 6)}.`,
    );
    expect(await states("status")).toEqual(["open", "resolved", "resolved", "open", "open", "open"]);
    expect(shown(resolution)).toContain("These are the standard words.");
    expect([1, 3].map((n) => world.seenBy(n).join().includes("stays open"))).toEqual([true, false]);
    const cards = world.cards().filter((card) => shown(card).includes("Incident: 1"));
    expect(cards.map((card) => shown(card).includes("(resolved)"))).toEqual(Array(6).fill(true));
    expect(shown(await world.lead("incident 1")).match(/· resolved ·/g)).toHaveLength(2);
  });

  test("follows a merge, skips a resolved ticket, and tells the lead of a thread that it cannot reach", async () => {
    const world = await openIncidentWorld();
    await world.report(1, "The logo on my invoice PDF is blurry");
    const [kept, duplicate] = await world.rows(
      "select id from tickets where customer_id = 101 order by id desc",
    );
    await world.lead(`merge ${duplicate.id} into ${kept.id}`);
    expect(shown(await world.lead("incident resolve 1"))).toContain(`a reply of their own: #${kept.id}.`);
    await world.lead(`resolve ${(await world.ticketOf(2)).id}`);
    world.slack.channels.C3.members.push("UOTHER");
    await world.restart();

    await world.confirm(`incident update 1: ${UPDATE}`);
    expect([1, 2, 3].map((n) => world.seenBy(n).filter((text) => text.includes(UPDATE)).length)).toEqual([
      1, 0, 0,
    ]);
    expect(world.slack.postsIn("CTRIAGE").map(shown)).toContainEqual(
      expect.stringMatching(/<@ULEAD>.*not delivered/),
    );
    expect(shown(await world.lead("incident 1"))).toContain("reached 1 of 2, 1 not delivered");
  });

  test("that is typed where customers read is previewed in private", async () => {
    const world = await openIncidentWorld();
    const posts = await world.mention("ULEAD", "C1", `incident update 1: ${UPDATE}`);
    expect(posts.map(({ channel }) => channel)).toEqual(["DULEAD"]);
    expect(labelsOf(posts[0])).toEqual(["Send", "Discard"]);
  });
});

test("a late reporter gets a draft in draft mode, nothing while the bot is paused, and no model is asked", async () => {
  const world = await openIncidentWorld({ withModel: true, policy: { assignment: { by: "in_turn" } } });
  await world.confirm(`incident update 1: ${UPDATE}`);
  const asked = world.model.requests.length;
  const posts = await world.report(4, DOWN[3]);
  expect(posts.map(shown).join()).not.toContain("<@");
  expect(world.seenBy(4)).toEqual([saying(UPDATE)]);
  expect(world.model.requests).toHaveLength(asked);

  await world.rows("insert into channel_modes (address, mode) values ('slack:C5', 'draft')");
  await world.report(5, DOWN[4]);
  expect(world.seenBy(5)).toEqual([]);
  await world.press("USTAFF", withButton(world.cards(), "Send"), "Send");
  expect(world.seenBy(5)).toEqual([saying(UPDATE)]);

  await world.lead("pause");
  await world.report(6, DOWN[5]);
  expect(world.seenBy(6)).toEqual([]);
  expect(await world.linked()).toEqual([1, 2, 3, 4, 5, 6]);
});

test("an erased customer's words leave an incident, which goes on for the others and is exported", async () => {
  const world = await incidentWorld();
  await world.report(1, "Your service is offline, and our zebrafish lab is stuck");
  for (const n of [2, 3]) await world.report(n, DOWN[n]);
  await world.click("ULEAD", world.proposals()[0], "Open incident");
  await world.confirm(`incident update 1: ${UPDATE}`);
  await world.lead("incident 1");

  await eraseCustomer(world.db, await requireKnownCustomer(world.storage, 101));
  expect(await tablesHolding(world, /zebrafish|Asker1 Person|Owner1 Person/)).toEqual([]);
  await world.confirm("incident resolve 1");
  const { stdout } = await runCommand(["export", "incidents", "--format", "jsonl"], world.env);
  expect(JSON.parse(stdout)).toMatchObject({
    id: 1,
    ticket_ids: [(await world.ticketOf(2)).id, (await world.ticketOf(3)).id],
    updates: [{ text: UPDATE, sent_by: "slack:ULEAD", recipients: 3 }, { recipients: 2 }],
  });
});

test("a linked customer's asking for news gets the update, and an objection reaches a person", async () => {
  const world = await openIncidentWorld();
  await world.confirm(`incident update 1: ${UPDATE}`);
  const posts = [
    ...(await inThread(world, 1, "any ETA?")),
    ...(await world.report(2, "any news on the outage?")),
  ];
  expect([1, 2].map((n) => world.seenBy(n).at(-1))).toEqual([saying(UPDATE), saying(UPDATE)]);
  expect(posts.map(shown).join()).not.toContain("<@");
  expect(await world.newTickets()).toHaveLength(3);

  await world.report(4, DOWN[3]);
  await inThread(world, 3, "no");
  await inThread(world, 4, "no that's not it");
  for (const n of [3, 4]) {
    expect(world.seenBy(n).at(-1)).toContain("A person will");
    expect(await world.ticketOf(n)).toMatchObject({ waiting_on: "us", respond_by: expect.any(Date) });
  }
  expect(await world.linked()).toEqual([1, 2, 3]);

  expect(shown(await world.lead("tell everyone affected that we're nearly there"))).toMatch(
    /3 threads.*We're nearly there/s,
  );
  expect(shown(await world.lead("who is affected by the outage?"))).toContain("Incident 1, “Service outage”");
  expect(labelsOf(await world.lead("the outage is over, close the incident"))).toEqual(["Send", "Discard"]);
});

test("a restore leaves no preview that could be sent a second time", async () => {
  const world = await openIncidentWorld();
  const preview = await world.lead(`incident update 1: ${UPDATE}`);
  await markWaitingWork(world.db, new Date());
  expect(await world.click("ULEAD", preview, "Send")).toContain("out of date");
  expect(world.seenBy(1)).toHaveLength(1);
});
