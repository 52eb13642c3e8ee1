import { randomUUID } from "node:crypto";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/app/config.ts";
import { openDemoDay } from "../../src/app/demo-day.ts";
import { createDesk } from "../../src/app/desk.ts";
import { moveScene } from "../../src/demo/day/clock.ts";
import { finishedScenes } from "../../src/demo/day/progress.ts";
import { visitorIn } from "../../src/demo/day/scene.ts";
import { STORY } from "../../src/demo/day/story.ts";
import { DEMO_LEAD } from "../../src/demo/staff.ts";
import { transaction } from "../../src/infra/postgres/database.ts";
import { DAY_MS } from "../../src/infra/time.ts";
import { moveSamplesToToday } from "../../src/tickets/samples.ts";
import { fakeMail } from "../support/fake-mail.ts";
import { shown } from "../support/fake-slack.ts";
import { PEOPLE } from "../support/fake-teams.ts";
import { listen, respond, silentLog, until } from "../support/servers.ts";
import { serveHere, surroundings } from "../support/world.ts";

const LIVE = "from tickets where status <> 'resolved'";
const minutesTo = (time) => `round(extract(epoch from ${time} - now()) / 60)::int`;

const openDay = (world, isDemo = true) =>
  openDemoDay(loadConfig(world.env), { ...world.storage, isDemo }, silentLog);

async function command(world, work) {
  const { tickets } = await createDesk({ config: loadConfig(world.env), db: world.db, log: silentLog });
  await transaction(world.db, (tx) => work(tickets.handling, tx, { person: DEMO_LEAD, origin: "console" }));
}

async function pressInConsole(world, body) {
  const response = await fetch(`${world.serviceUrl}/console/api/queue`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ key: randomUUID(), ...body }),
  });
  expect(response.status, await response.text()).toBe(200);
}

/** Fires every timer that there is, however far off. */
async function fireAll(world) {
  await world.rows("update timers set due_at = now() - interval '1 day'");
  await until(async () => (await world.rows("select from timers where due_at < now()")).length === 0);
  await world.settled();
}

test("the day is made once, whole, and is today's when the demo is started again", async () => {
  // A desk that is never open now, and would give every ticket a week.
  const policy = {
    hours: { week: { mon: "00:00-00:01" } },
    deadlines: [{ first_response: "7d", resolution: "7d" }],
  };
  const world = await surroundings({ withModel: true, policy });
  const { rows, db } = world;
  const column = async (query) => (await rows(query)).map((row) => Object.values(row)[0]);
  const documented = () =>
    Promise.all([
      column(`select distinct customer_id ${LIVE} and customer_id is not null order by 1`),
      rows(`select id, status, priority ${LIVE} and requester is null order by id`),
    ]);
  const before = await documented();

  await openDay(world, false);
  expect(await rows("select from conversations union all select from colleagues")).toEqual([]);

  // The first start breaks off just after it has stored a message. Then two start at once.
  let stored = 0;
  const breakOff = (step) => {
    if (step === "stored" && ++stored === 14)
      world.storage.db.query = () => Promise.reject(new Error("gone"));
  };
  subscribe("deskhand:step", breakOff);
  await expect(openDay(world)).rejects.toThrow("gone");
  unsubscribe("deskhand:step", breakOff);
  Reflect.deleteProperty(world.storage.db, "query");
  await rows(
    "update conversations set busy_until = now() + interval '1 hour' where id in (select conversation_id from inbox where status = 'pending')",
  );
  await Promise.all([openDay(world), openDay(world)]);

  const steps = STORY.flatMap((scene) => scene.steps);
  const played = (await finishedScenes(db)).map(({ visitor, stepsPlayed }) => [visitor, stepsPlayed]);
  expect(Object.fromEntries(played)).toEqual(
    Object.fromEntries(STORY.map((scene) => [visitorIn(scene), scene.steps.length])),
  );
  expect(await rows("select from inbox")).toHaveLength(
    steps.filter((step) => "says" in step || "presses" in step).length,
  );
  expect(await rows("select from ticket_events where type = 'reply_delivered'")).toHaveLength(
    steps.filter((step) => "replies" in step).length,
  );
  expect(world.model.requests).toEqual([]);
  expect(await documented()).toEqual(before);
  expect(await column(`select distinct waiting_on ${LIVE} order by 1`)).toEqual([
    "customer",
    "snoozed",
    "third_party",
    "us",
  ]);
  // The one with nobody to reply to is half of the pair of duplicates.
  expect(await column(`select issue ${LIVE} and (conversation_id is null or not is_sample)`)).toEqual([
    "Shared links expire too early",
  ]);
  expect(
    await column("select rating from tickets where is_sample and rating is not null order by 1"),
  ).toEqual(["bad", "good", "good"]);
  expect(await column("select count(*)::int from help_questions group by outcome order by outcome")).toEqual([
    2, 3,
  ]);
  const [month] = await rows(
    `select count(response_minutes)::int as answered, count(*) filter (where missed_response)::int as late
     from reporting.tickets where created_at > now() - interval '30 days'`,
  );
  expect(month.answered).toBeGreaterThan(30);
  expect(month.late).toBeGreaterThan(1);

  const escalationsDueIn = () =>
    column(`select ${minutesTo("respond_by")} ${LIVE} and escalation_id is not null order by 1`);
  const aboutAsWritten = [-7, 12, 26].map((minutes) => expect.closeTo(minutes, -0.7));
  expect(await escalationsDueIn()).toEqual(aboutAsWritten);

  // The lead works on one ticket, and comes back nine days later.
  const [worked] = await column(
    "select id from tickets where issue = 'Logo looks blurred on invoices' and is_sample",
  );
  await command(world, (handling, tx, actor) =>
    handling.edit(tx, actor, { ticketId: worked, addTags: ["pdf"] }),
  );
  for (const scene of await finishedScenes(db))
    await transaction(db, (tx) => moveScene(tx, scene, -9 * DAY_MS));
  const workedRow = () => rows(`select * from tickets where id = ${worked}`);
  const asLeft = await workedRow();
  await moveSamplesToToday(db);
  await openDay(world);
  expect(await escalationsDueIn()).toEqual(aboutAsWritten);
  expect(await workedRow()).toEqual(asLeft);
  expect(
    await column("select distinct subject from timers where due_at < now() and kind <> 'unanswered'"),
  ).toEqual([`t${worked}`]);
  expect(await column("select expires_at > now() from approvals")).toEqual([true]);
  expect(
    await rows(
      `select from ticket_events where created_at > now() union all select from tickets where updated_at > now()
       union all select from inbox where received_at > now()`,
    ),
  ).toEqual([]);
  expect(
    await column(
      `select text = 'Snoozed until ' || to_char(snoozed_until at time zone 'UTC', 'YYYY-MM-DD HH24:MI "UTC"')
       from ticket_events join tickets t on t.id = ticket_id where text ^@ 'Snoozed'`,
    ),
  ).toEqual([true]);
});

test("the day posts nothing to a connected platform, until a real asker joins one of its tickets", async () => {
  const hooked = [];
  const hook = await listen((_request, body, response) => {
    hooked.push(body);
    respond(response, 200, {});
  });
  const mail = await fakeMail();
  const world = await surroundings({
    withTeams: true,
    env: { ...mail.env, DESKHAND_LEADS: `slack:ULEAD,teams:${PEOPLE.lead}` },
    policy: {
      webhooks: { tracker: { url: hook.url, secret: "a secret of some length" } },
      tickets: { nudge_after: "1h", close_after: "1h" },
      hours: { week: { mon: "00:00-00:01" } },
      deadlines: [{ first_response: "1h", resolution: "8h", around_the_clock: true }],
      on_call: { rota: ["slack:USTAFF"] },
      assignment: { by: "in_turn" },
    },
  });
  const { rows } = world;
  const idOf = async (start) =>
    (await rows(`select id from tickets where is_sample and issue ^@ '${start}'`))[0].id;
  const outside = async () => [
    ...world.slack.posts,
    ...world.teams.posts,
    ...mail.mails,
    ...hooked,
    ...(await rows("select kind, body from outbox where platform <> 'web'")),
  ];
  // A demo that was used before it had a day: the scene of a ticket that someone has resolved is left out.
  const [{ id: logo }] = await rows("select id from tickets where issue ^@ 'Logo looks' and status = 'open'");
  await rows(
    `update tickets set status = 'resolved', resolved_at = now() - interval '2 days' where id = ${logo}`,
  );
  await openDay(world);
  expect(await rows(`select from ticket_events where ticket_id = ${logo}`)).toEqual([]);
  await serveHere(world);

  const [late, webhooks, links, sameLinks, guests, refunded, reminders, currency] = await Promise.all(
    [
      "I''ve just",
      "Webhook",
      "Shared links",
      "The shared links",
      "Hi, Omar",
      "We were",
      "Appointment",
      "Currency",
    ].map(idOf),
  );
  const [{ id: approval }] = await rows("select id from approvals");
  for (const body of [
    { action: "reply", id: `t${late}`, text: "Refunded, and sorry." },
    { action: "resolve", id: `t${late}` },
    { action: "reopen", id: `t${late}` },
    { action: "reopen", id: `t${refunded}` },
    { action: "reply", id: `t${webhooks}`, text: "They are on their way." },
    { action: "waiting", id: `t${webhooks}`, waitingOn: "customer" },
    { action: "link_customer", id: `t${guests}`, text: "15" },
    { action: "snooze", id: `t${guests}`, minutes: 60 },
    { action: "approve", id: approval },
  ]) {
    await pressInConsole(world, body);
    await world.settled();
  }
  const { tickets } = await createDesk({ config: loadConfig(world.env), db: world.db, log: silentLog });
  await transaction(world.db, async (tx) => {
    const actor = { person: DEMO_LEAD, origin: "console" };
    await tickets.merge(tx, actor, { ticketId: sameLinks, intoId: links });
    await tickets.handling.edit(tx, actor, {
      ticketId: links,
      assignee: { id: "slack:USTAFF", name: "Sam" },
    });
    await tickets.requests.escalate(tx, actor, { ticketId: reminders, reason: "asked", words: "Urgent" });
  });
  expect(await rows("select status from customers where id = 3")).toEqual([{ status: "active" }]);

  // It waits again, to expire. The second round closes the ticket whose customer was nudged in the first.
  await rows("update approvals set status = 'pending', is_announced = false");
  await fireAll(world);
  await fireAll(world);
  expect(await rows("select status from approvals")).toEqual([{ status: "expired" }]);
  expect((await rows("select type from ticket_events")).map(({ type }) => type)).toEqual(
    expect.arrayContaining(["nudged", "snooze_ended", "deadline_missed", "linked"]),
  );
  expect(await rows(`select is_abandoned from tickets where id = ${webhooks}`)).toEqual([
    { is_abandoned: true },
  ]);
  expect(await outside()).toEqual([]);

  await world.link("UCUSTOMER", 11);
  await world.deliver(world.slack.event("UCUSTOMER", `Please escalate ticket ${currency}`));
  await expect
    .poll(() => world.slack.postsIn("CTRIAGE").map(shown).join())
    .toMatch(new RegExp(`ULEAD.*#${currency}`, "s"));
});
