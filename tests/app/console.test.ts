import { expect, test } from "vitest";
import { searching } from "../../src/http/console/records/searching.ts";
import { shown } from "../support/fake-slack.ts";
import { slackWorld } from "../support/world.ts";

const PAGES = [
  "me",
  "queue",
  "queue/1",
  "decisions",
  "search?q=dana",
  "tickets/1",
  "customers/5",
  "reports",
  "gaps",
  "failures",
  "channels",
  "health",
  "conversations/slack:DUGUEST",
];

function call(world, path, { body = undefined, ...headers } = {}) {
  const sending = body && { method: "POST", body: JSON.stringify(body) };
  return fetch(`${world.serviceUrl}/console/api/${path}`, {
    ...sending,
    headers: { "content-type": "application/json", ...headers },
  });
}

async function linkFor(world, user) {
  await world.mention(user, "COPEN", "console");
  return /sign-in=([\w-]+)/.exec(world.slack.postsIn(`D${user}`).map(shown).at(-1))?.[1];
}

async function signedIn(world, user) {
  const response = await call(world, "sign-in", { body: { secret: await linkFor(world, user) } });
  return response.headers.get("set-cookie");
}

test("only staff get a link, in private, and it works once", async () => {
  const world = await slackWorld({ isDemo: false, env: { PUBLIC_URL: "https://desk.example" } });
  expect(await linkFor(world, "UGUEST")).toBeUndefined();
  const [secret, stale] = [await linkFor(world, "USTAFF"), await linkFor(world, "USTAFF")];
  expect(JSON.stringify(world.slack.postsIn("COPEN"))).not.toContain("sign-in");
  expect((await call(world, "me", { cookie: `deskhand_session=${secret}` })).status).toBe(401);

  const first = await call(world, "sign-in", { body: { secret } });
  expect(first.headers.get("set-cookie")).toMatch(/HttpOnly; Secure; SameSite=Strict/);
  await world.rows("update sign_ins set expires_at = now() where kind = 'link'");
  for (const refused of [secret, stale, "forged"])
    expect((await call(world, "sign-in", { body: { secret: refused } })).status).toBe(401);
});

test("no route answers without a sign-in, to another site, or to someone who is staff no more", async () => {
  const world = await slackWorld({ isDemo: false });
  const cookie = await signedIn(world, "USTAFF");
  await world.dm("UGUEST", "hello");
  const statuses = async (headers) =>
    new Set(await Promise.all(PAGES.map(async (path) => (await call(world, path, headers)).status)));
  expect(await statuses({ cookie })).toEqual(new Set([200]));
  expect(await statuses({})).toEqual(new Set([401]));
  expect(await statuses({ cookie, origin: "https://other.example" })).toEqual(new Set([403]));
  expect(await statuses({ cookie, "x-deskhand-person": "slack%3AUSTAFF" })).toEqual(new Set([200]));
  for (const other of ["slack%3AULEAD", "%"])
    expect(await statuses({ cookie, "x-deskhand-person": other })).toEqual(new Set([401]));
  for (const path of ["queue", "failures", "channels"])
    expect((await call(world, path, { body: {} })).status).toBe(401);
  expect((await call(world, "channels", { cookie, body: { id: "slack:COPEN", mode: "off" } })).status).toBe(
    403,
  );
  const [found] = await (await call(world, "search?q=ell", { cookie })).json();
  expect(found.rows[0].cells.slice(0, 2), "as released, in the middle of a word").toEqual([
    "hello",
    "Gil Guest",
  ]);
  await world.restart({ DESKHAND_STAFF: "slack:UMEMBER" });
  expect(await statuses({ cookie })).toEqual(new Set([401]));
});

test("searches take turns, end with their page, and have a time limit", async () => {
  const { db } = await slackWorld({ isDemo: false });
  const [open, leaving] = [{ closed: false }, { closed: false }];
  const steps = [];
  const outcomes = await Promise.allSettled([
    searching(db, leaving, async (sql) => {
      steps.push((await sql.query("show statement_timeout")).rows[0].statement_timeout);
      leaving.closed = true;
      await sql.query("select 1");
    }),
    searching(db, leaving, async () => steps.push("abandoned")),
    searching(db, open, async (sql) => {
      steps.push("last");
      await sql.query("set local statement_timeout = 1");
      await sql.query("select pg_sleep(5)");
    }),
  ]);
  expect(steps).toEqual(["5s", "last"]);
  expect(outcomes).toMatchObject(
    ["Nobody is waiting", "Nobody is waiting", "took too long"].map((words) => ({
      reason: { message: expect.stringContaining(words) },
    })),
  );
});

test("a reply from the console reaches Slack once, and a failed post can be retried", async () => {
  const world = await slackWorld({ isDemo: false });
  const cookie = await signedIn(world, "ULEAD");
  const [card] = await world.dm("UGUEST", "I was charged twice");
  const [{ id, conversationId }] = await (await call(world, "queue", { cookie })).json();
  world.slack.fault("chat.postMessage", {
    error: "is_archived",
    when: ({ channel }) => channel === "DUGUEST",
  });
  await Promise.all(
    [1, 2].map(() =>
      call(world, "queue", { cookie, body: { id, action: "reply", text: "Refunded", key: "same" } }),
    ),
  );
  await world.settled();
  const [failed] = await (await call(world, "failures", { cookie })).json();
  await call(world, "failures", { cookie, body: { id: failed.rows[0].id } });
  await world.settled();

  expect(world.slack.postsIn("DUGUEST").map(shown).slice(1)).toEqual([
    "Lee Lead from our support team:\nRefunded",
  ]);
  expect(shown(card)).toContain("Lee Lead");
  const entries = await (await call(world, `conversations/${conversationId}`, { cookie })).json();
  expect(entries.map(({ trace }) => trace?.[0].node)).toEqual([undefined, "router", undefined]);
});

async function deskOf(world, user) {
  const cookie = await signedIn(world, user);
  return {
    read: async (path) => (await call(world, path, { cookie })).json(),
    status: async (path) => (await call(world, path, { cookie })).status,
    async act(body) {
      const { status } = await call(world, "queue", { cookie, body: { key: crypto.randomUUID(), ...body } });
      await world.settled();
      return status;
    },
  };
}

async function awaitingApproval() {
  const world = await slackWorld({ isDemo: false, env: { DESKHAND_TRIAGE: "web:console" } });
  const [staff, lead] = [await deskOf(world, "USTAFF"), await deskOf(world, "ULEAD")];
  await world.dm("USTAFF", "disable customer 5");
  await world.dm("USTAFF", "yes");
  return {
    world,
    staff,
    lead,
    outcome: async () => ({
      status: (await world.rows("select status from customers where id = 5"))[0].status,
      told: world.slack.postsIn("DUSTAFF").filter((post) => /A lead has/.test(shown(post))).length,
    }),
  };
}

test("only a lead decides an approval, and pressing twice runs and announces it once", async () => {
  const { staff, lead, outcome } = await awaitingApproval();
  const [{ id, text }] = (await staff.read("decisions")).approvals;
  expect(text).toContain("the status to “disabled” for customer 5");
  expect(await staff.act({ id, action: "approve" })).toBe(409);
  expect(await outcome()).toEqual({ status: "active", told: 0 });

  await Promise.all([1, 2].map(() => lead.act({ id, action: "approve" })));
  expect(await lead.act({ id, action: "decline" })).toBe(409);
  expect(await outcome()).toEqual({ status: "disabled", told: 1 });
  expect((await lead.read("decisions")).approvals).toEqual([]);
});

test("an approval whose commit fails stays with its lead, who can finish it", async () => {
  const { world, lead, outcome } = await awaitingApproval();
  await world.rows("alter table outbox add constraint broken check (kind <> 'notice') not valid");
  expect(await lead.act({ id: "1", action: "approve" })).toBe(503);
  await world.rows("alter table outbox drop constraint broken");
  expect((await lead.read("decisions")).approvals).toMatchObject([{ id: "1", begun: "approve" }]);

  expect(await lead.act({ id: "1", action: "approve" })).toBe(200);
  expect(await outcome()).toEqual({ status: "disabled", told: 1 });
  expect(await world.rows("select from tool_writes where tool = 'update_customer'")).toHaveLength(1);
});

test("a draft can be edited and sent from the console", async () => {
  const world = await slackWorld({ isDemo: false, env: { DESKHAND_TRIAGE: "web:console" } });
  const staff = await deskOf(world, "USTAFF");
  await world.mention("ULEAD", "CSHARED", "mode draft");
  expect(await world.mention("UCUSTOMER", "CSHARED", "how do I download an invoice?")).toEqual([]);
  const [{ id, answer }] = (await staff.read("decisions")).drafts;
  expect(answer).toContain("Source: Download your invoices");

  await staff.act({ id, action: "edit_draft", text: "It is under **Billing**, <!channel>." });
  expect(world.slack.postsIn("CSHARED").at(-1).blocks[0]).toMatchObject({
    type: "markdown",
    text: "It is under **Billing**, &lt;!channel>.",
  });
  expect((await staff.read("decisions")).drafts).toEqual([]);
});

test("a colleague's direct chat is closed to all but them and the leads", async () => {
  const world = await slackWorld({ isDemo: false });
  const [staff, lead] = [await deskOf(world, "USTAFF"), await deskOf(world, "ULEAD")];
  for (const user of ["ULEAD", "USTAFF", "UGUEST"]) await world.dm(user, "how do I download an invoice?");
  const reach = async (desk) => ({
    found: (await desk.read("search?q=download"))[0].rows.map(({ cells }) => cells[1]).sort(),
    opened: await Promise.all(
      ["DULEAD", "DUSTAFF", "DUGUEST"].map((chat) => desk.status(`conversations/slack:${chat}`)),
    ),
  });
  expect(await reach(staff)).toEqual({
    found: [world.slack.users.UGUEST.real_name, "Sam Staff"],
    opened: [403, 200, 200],
  });
  expect(await reach(lead)).toEqual({
    found: [world.slack.users.UGUEST.real_name, "Lee Lead", "Sam Staff"],
    opened: [200, 200, 200],
  });
});

test("the queue shows what the asker has written until staff answer, and a reopening keeps that answer's time", async () => {
  const world = await slackWorld({ isDemo: false });
  const lead = await deskOf(world, "ULEAD");
  const unanswered = async () => (await lead.read("queue"))[0].unanswered;
  await world.dm("UGUEST", "I was charged twice");
  expect(await unanswered()).toBeNull();
  await lead.act({ id: "1", action: "claim" });
  await world.dm("UGUEST", "It was on Monday");
  expect(await unanswered()).toBe("It was on Monday");
  await lead.act({ id: "1", action: "reply", text: "Refunded" });
  expect(await unanswered()).toBeNull();

  const reported = () =>
    world.rows("select opened_at, responded_at, missed_response from reporting.escalations");
  const before = await reported();
  await lead.act({ id: "1", action: "resolve" });
  await world.dm("UGUEST", "reopen");
  await lead.act({ id: "1", action: "reply", text: "Looking again" });
  expect([await lead.read("queue"), await reported()]).toMatchObject([[{ owner: "Lee Lead" }], before]);
});

test("an ordinary ticket is in the queue, where staff set its turn and reply to each of its askers apart", async () => {
  const world = await slackWorld({ isDemo: false });
  const staff = await deskOf(world, "USTAFF");
  for (const user of ["UCUSTOMER", "UGUEST"]) {
    await world.rows("insert into links values ($1, 5)", [`slack:${user}`]);
    await world.dm(user, "Please open a ticket: the export button gives a blank page");
  }
  const item = async () => (await staff.read("queue"))[0];
  const { id, ticketId, recipients, ...first } = await item();
  expect(first).toMatchObject({
    isEscalated: false,
    isClaimed: false,
    waitingOn: "us",
    due: { isResting: false },
  });
  expect(recipients.map(({ where }) => where)).toEqual(["in private", "in private"]);

  expect(await staff.act({ id, action: "reply", text: "To whom?" })).toBe(409);
  world.slack.fault("chat.postMessage", {
    error: "is_archived",
    when: ({ channel }) => channel === "DUGUEST",
  });
  await staff.act({ id: recipients[0].id, action: "reply", text: "For the first" });
  await staff.act({ id: recipients[1].id, action: "reply", text: "For the second" });
  const heard = (chat) =>
    world.slack
      .postsIn(chat)
      .map(shown)
      .join()
      .match(/For the \w+/g);
  expect([heard("DUCUSTOMER"), heard("DUGUEST")]).toEqual([["For the first"], null]);
  expect(await item()).toMatchObject({
    isClaimed: true,
    recipients: [{ problem: null }, { problem: "the last reply was not delivered", hasFailed: true }],
  });

  await staff.act({ id, action: "waiting", waitingOn: "customer" });
  expect(await item()).toMatchObject({ waitingOn: "customer", due: { isResting: true } });
  expect(await staff.act({ id, action: "snooze", minutes: 0 })).toBe(400);
  await staff.act({ id, action: "snooze", minutes: 60 });
  const snoozed = await item();
  expect(snoozed).toMatchObject({ waitingOn: "snoozed", due: { isResting: false } });
  expect((Date.parse(snoozed.snoozedUntil) - Date.now()) / 3_600_000).toBeCloseTo(1, 1);

  expect(
    await world.rows(
      "select distinct turn_id from ticket_events where ticket_id = $1 and origin = 'console'",
      [ticketId],
    ),
  ).toEqual([{ turn_id: null }]);
  expect(
    await world.rows("select action from audit_log where action in ('waiting', 'snooze') order by id"),
  ).toEqual([{ action: "waiting" }, { action: "snooze" }]);
});

test("a ticket with no card can be claimed from its own page, and reopened there", async () => {
  const world = await slackWorld({ isDemo: false });
  const staff = await deskOf(world, "USTAFF");
  const [{ id: ticketId }] = await world.rows(
    "select id from tickets where status <> 'resolved' and assignee is not null",
  );
  const page = () => staff.read(`queue/${ticketId}`);
  const { id, ...item } = await page();
  expect(item).toMatchObject({ owner: expect.any(String), isClaimed: false, due: null, recipients: [] });
  expect([await staff.read("queue"), await staff.status("queue/99999999999")]).toEqual([[], 404]);

  await staff.act({ id, action: "claim" });
  expect(await staff.read("queue")).toMatchObject([{ ticketId, isClaimed: true, owner: "Sam Staff" }]);
  await staff.act({ id, action: "resolve" });
  expect(await page()).toMatchObject({ isResolved: true, due: null });
  expect([await staff.act({ id, action: "reopen" }), await staff.act({ id, action: "reopen" })]).toEqual([
    200, 409,
  ]);
  expect(await staff.read("queue")).toMatchObject([{ ticketId, isClaimed: false }]);
});
