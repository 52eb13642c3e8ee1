import { expect, test } from "vitest";
import { DISPUTE, saying, TRACKING, ticketWorld } from "../../desk/tickets.ts";
import { asLine, inboxOf, lastTicket } from "./desk.ts";

const QUESTION = "how do I download an invoice?";

test("a timeline tells one ticket's story, once, and in pages", async () => {
  const world = await ticketWorld({ isDemo: false });
  await world.link("CSHARED", 6);
  const [ada, bo] = [await inboxOf(world, "Ada"), await inboxOf(world, "Bo", "staff")];
  await world.dm("UGUEST", QUESTION);
  await world.rows(
    `update inbox set received_at = received_at - interval '1 day';
     update outbox set created_at = created_at - interval '1 day', finished_at = finished_at - interval '1 day'`,
  );
  await world.dm("UGUEST", "hello");
  const { id, card } = await world.raise("UGUEST", DISPUTE);
  await world.writeUnder(card, "USTAFF", "reply: Which day?");
  await world.dm("UGUEST", "", { subtype: "file_share", files: [world.slack.file("bank.log", "twice")] });
  const upload = async (name) => (await ada.json(`files?name=${name}`, "words")).id;
  await ada.act(id, { name: "note", text: "", files: [await upload("ledger.txt")] });
  world.slack.fault("chat.postMessage", {
    error: "not_in_channel",
    when: ({ channel }) => channel === "DUGUEST",
  });
  await ada.act(id, { name: "reply", text: "Refunded", to: "all", files: [await upload("receipt.txt")] });

  const failed = (await bo.timeline(id)).at(-1);
  expect(failed).toMatchObject({
    files: [{ name: "receipt.txt" }],
    deliveries: [{ to: "Gil Guest", state: "failed", problem: "The bot is not in the channel." }],
  });
  for (const retryId of failed.deliveries[0].retryIds) await bo.json("failures", { id: retryId });
  await world.settled();
  await ada.act(id, { name: "resolve" }, { isConfirmed: true });
  await world.dm("UGUEST", QUESTION);
  const entries = await bo.timeline(id);
  expect(entries.map(asLine)).toEqual([
    "message by Gil Guest: hello",
    saying("bot: Hello"),
    `message by Gil Guest: ${DISPUTE}`,
    `Ticket #${id} was opened`,
    "The bot escalated the ticket: Billing dispute",
    saying(`bot: I've opened ticket #${id}`),
    "Sam Staff claimed the ticket to answer it",
    "reply by Sam Staff: Which day?",
    "message by Gil Guest: ",
    "note by Ada: ",
    "reply by Ada: Refunded",
    "Ada resolved the ticket",
  ]);
  expect(entries.flatMap(({ files = [] }) => files.map(({ name }) => name))).toEqual([
    "bank.log",
    "ledger.txt",
    "receipt.txt",
  ]);
  expect(entries.flatMap(({ deliveries = [] }) => deliveries.map(({ state }) => state))).toEqual([
    "delivered",
    "delivered",
  ]);

  // The conversation's own page.
  const chat = (before = "") => bo.json(`records/conversations?name=slack:DUGUEST&before=${before}`);
  const { entries: said, earlier } = await chat();
  expect(earlier).toBeNull();
  expect(said.flatMap(({ author, from, files }) => files.map(({ name }) => [name, author, from]))).toEqual([
    ["bank.log", "Gil Guest", "asker"],
    ["receipt.txt", "Ada", "staff"],
  ]);
  expect(said.filter(({ from }) => from === "staff").map(({ author }) => author)).toEqual([
    "Sam Staff",
    "Ada",
    "Ada",
  ]);
  await world.rows(
    `insert into outbox (conversation_id, platform, lane, kind, destination, body, status, created_at, finished_at)
     select conversation_id, platform, lane, kind, destination, body, status, now(), now()
     from (select * from outbox where destination ->> 'channel' = 'DUGUEST' order by id limit 1) first, generate_series(1, 45)`,
  );
  const latest = await chat();
  const first = await chat(latest.earlier);
  const ids = [...first.entries, ...latest.entries].map((entry) => entry.id);
  expect([ids.slice(0, said.length), new Set(ids).size, ids.length, first.earlier]).toEqual([
    said.map((entry) => entry.id),
    said.length + 45,
    said.length + 45,
    null,
  ]);

  await world.rows(
    `with contact as (insert into contacts (customer_id, name) values (7, 'Gilbert Novak') returning id)
     insert into links (address, customer_id, contact_id) select 'slack:UGUEST', 7, id from contact`,
  );
  const { asker, recipients } = await bo.ticket(id);
  expect([asker, recipients[0].name, (await chat()).startedBy]).toEqual(Array(3).fill("Gilbert Novak"));

  // A duplicate's words, and an answer that staff typed in the thread.
  const kept = await world.raiseInThread("UCUSTOMER", "CSHARED", TRACKING);
  await world.writeUnder(kept.thread, "USTAFF", "Looking now");
  const duplicate = await world.raise("UOTHER", DISPUTE);
  await ada.act(duplicate.id, { name: "note", text: "Same account", files: [] });
  await ada.act(duplicate.id, { name: "merge", into: kept.id });
  expect(
    (await bo.story(kept.id)).filter((line) => / by |merged/.test(line) && !line.startsWith("bot")),
  ).toEqual([
    expect.stringMatching(`^message by .*: ${TRACKING}`),
    "reply by Sam Staff: Looking now",
    expect.stringMatching(`^message by .*: ${DISPUTE}`),
    "note by Ada: Same account",
    `Ada merged #${duplicate.id} into this ticket`,
  ]);

  await world.mention("USTAFF", "CSHARED", `priority ${kept.id} low`, { thread_ts: kept.thread.ts });
  const ending = await bo.story(kept.id);
  expect(ending).toContain("Sam Staff set the priority to low");
  expect(ending.join(), "an event tells of staff's command").not.toContain(`priority ${kept.id} low`);

  const own = await world.raise("UMEMBER", TRACKING);
  await ada.act(own.id, { name: "resolve" }, { isConfirmed: true });
  await world.press("UMEMBER", world.slack.postsIn("DUMEMBER").at(-1), "Reopen");
  expect((await bo.story(own.id)).slice(-3)).toEqual([
    "message by Max Member: Reopen",
    "Max Member reopened the ticket",
    saying(`#${own.id}`),
  ]);

  await world.dm("ULEAD", "show customer 5");
  await world.dm("ULEAD", "open a ticket for customer 7: the invoice is wrong");
  const leads = await lastTicket(world);
  expect((await ada.story(leads)).join()).toContain("show customer 5");
  expect((await bo.story(leads)).filter((line) => /^(?:message|bot)/.test(line))).toEqual([
    expect.stringMatching(/^message by Lee Lead: .*the invoice is wrong/),
  ]);

  // As the first release stored it, with all of its events at one moment.
  const long = "語".repeat(40_000);
  await world.rows("insert into tickets (id, customer_id, issue) values (900, 5, $1)", [long]);
  await world.rows(
    `insert into ticket_events (ticket_id, kind, author, text, internal)
     select 900, 'comment', 'slack:USTAFF', n || repeat('.', 2000), true from generate_series(1, 120) n
     union all select 900, 'changed', 'slack:ULEAD', 'Set assignee to slack:USTAFF', true
     union all select 900, 'changed', 'slack:ULEAD', 'Set status to in_progress', false`,
  );
  expect((await (await bo.call("inbox/tickets/900/timeline")).arrayBuffer()).byteLength).toBeLessThan(65_000);
  const [request, ...later] = await bo.timeline(900);
  expect(later.map((entry) => asLine(entry).replaceAll(".", ""))).toEqual([
    ...Array.from({ length: 120 }, (_, index) => `note by Sam Staff: ${index + 1}`),
    "Lee Lead set the assignee to Sam Staff",
    "Lee Lead set the status to in progress",
  ]);
  expect(request.author).toBe("Dana Whitfield");
  expect(await (await bo.call(request.body.at(-1).url.replace("/console/api/", ""))).text()).toBe(long);
});
