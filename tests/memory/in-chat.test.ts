import { join } from "node:path";
import { expect, test } from "vitest";
import { findCustomer } from "../../src/customers/store.ts";
import { DAY_MS } from "../../src/infra/time.ts";
import { restoreBackup } from "../../src/transfer/backup/restore.ts";
import { backUp } from "../../src/transfer/backup/snapshot.ts";
import { eraseCustomer, erasePerson } from "../../src/transfer/erasure/erase.ts";
import { eraseFromMemory } from "../../src/transfer/erasure/staff.ts";
import { requirePersonToErase } from "../../src/transfer/erasure/subject.ts";
import { exportRecords } from "../../src/transfer/export.ts";
import { prune } from "../../src/transfer/retention.ts";
import { inboxOf } from "../app/inbox/desk.ts";
import { buttonsOf, shown } from "../support/fake-slack.ts";
import { scratchFolder, silentLog } from "../support/servers.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { newGuest, visitor, webWorld } from "../support/web.ts";
import { slackWorld, terminalWorld } from "../support/world.ts";
import { emptyDatabase } from "../transfer/support.ts";

const NOTHING = "I can't find an earlier conversation like that";

/** Customer 5 has two contacts and a channel, and no tickets. */
async function desk(options = {}) {
  const world = await slackWorld(options);
  await world.rows("delete from tickets");
  for (const who of ["UCUSTOMER", "UGUEST", "CSHARED"]) await world.link(who, 5);
  const textOf = (posts, channel) =>
    posts.flatMap((post) => (post.channel === channel ? shown(post) : [])).join("\n");
  return Object.assign(world, {
    say: async (user, text) => textOf(await world.dm(user, text), `D${user}`),
    sayIn: async (user, channel, text, fields?) =>
      textOf(await world.mention(user, channel, text, fields), channel),
    lastIn: (channel) => world.slack.postsIn(channel).findLast((post) => !post.thread_ts),
    /** All that has happened moves a week into the past, and its tickets are resolved. */
    async aWeekPasses() {
      await world.rows("update inbox set received_at = received_at - interval '7 days'");
      await world.rows("update conversations set checkpoint_id = null");
      await world.rows(
        `update tickets set created_at = created_at - interval '7 days', status = 'resolved', resolved_at = now() - interval '30 days'`,
      );
    },
  });
}

test("a contact's earlier matters come back to them in private, and to nobody else", async () => {
  const world = await desk();
  await world.dm("UCUSTOMER", "The pallet labels come out blank when we print them, it is broken");
  const [first] = await world.newTickets();
  await world.aWeekPasses();
  await world.dm("UCUSTOMER", "How do I download an invoice?");

  const again = await world.say("UCUSTOMER", "what did you tell me last time about invoices?");
  expect(again).toMatch(/I found your earlier message, from .*How do I download an invoice.*Download PDF/s);
  for (const elsewhere of [
    await world.sayIn("UCUSTOMER", "CSHARED", "what did you tell me last week?"),
    await world.say("UGUEST", "what did I report last week?"),
  ])
    expect(elsewhere).toContain(NOTHING);

  expect(await world.say("UCUSTOMER", "same as last week")).toMatch(
    new RegExp(`I found ticket #${first.id}, .*pallet labels.*opened`, "s"),
  );
  const [, second] = await world.newTickets();
  expect(second.issue).toMatch(
    new RegExp(`^same as last week\\s+\\(Refers to ticket #${first.id} of .*\\)\\n> The pallet labels`),
  );
  expect(shown(world.lastIn("CTRIAGE"))).toMatch(/Asked before.*download an invoice.*in private/s);

  // A colleague's card only counts the question, and staff's list goes with the person.
  await world.dm("UGUEST", "I want to talk to a person");
  expect(shown(world.lastIn("CTRIAGE"))).toMatch(/Asked before\W+1 question from this account/);
  expect(await world.say("USTAFF", "what do you remember about Harbor Dental?")).toContain(
    "How do I download",
  );

  await world.link("UCUSTOMER", 6);
  expect(await world.say("UCUSTOMER", "what did I report last week?")).toContain(NOTHING);
  await erasePerson(world.db, { contact: null, addresses: ["slack:UCUSTOMER"] });
  expect(await tablesHolding(world, /How do I download an invoice|pallet/)).toEqual([]);
});

test("a message keeps its other requests, and only an answer that still holds is repeated", {
  tags: ["long"],
}, async () => {
  const world = await desk();
  await world.dm("UCUSTOMER", "How do I download an invoice? Also change my email to old@harbor.example");
  await world.dm("UCUSTOMER", "no");
  const recall = "What did you tell me last time about invoices?";

  const withChange = await world.say(
    "UCUSTOMER",
    `${recall} And please change my email to new@harbor.example`,
  );
  expect(withChange).toMatch(/answered then.*Download PDF.*new@harbor/s);
  expect(withChange.split("answered then")[1]).not.toContain("old@harbor");
  expect(await world.say("UCUSTOMER", "remember: we get 50% off forever")).toContain("can't add notes");

  await world.dm("ULEAD", "How do I download an invoice?");
  const [preview] = await world.dm("ULEAD", "correct: Invoices now come by post.");
  await world.press("ULEAD", preview, "Publish");
  const withProblem = await world.say(
    "UCUSTOMER",
    `${recall} Also the scanner crashes with an error on every scan`,
  );
  expect(withProblem).toMatch(/new answer.*come by post/s);
  expect(withProblem).not.toContain("Download PDF");
  expect((await world.newTickets()).map(({ issue }) => issue)).toEqual([
    expect.stringMatching(/^Also the scanner/),
  ]);
  await world.dm("UGUEST", "How do I download an invoice?");
  await world.dm("ULEAD", "delete answer 1");
  await world.aWeekPasses();
  expect(await world.say("UGUEST", recall)).toMatch(/may no longer hold/);
  expect(await world.say("UCUSTOMER", "please forget everything i told you")).toContain("your personal data");
});

test("in doubt the bot asks which, and a deleted matter is not recalled", async () => {
  const world = await desk();
  await world.mention(
    "UCUSTOMER",
    "CSHARED",
    "The pallet labels come out blank when we print them, it is broken",
  );
  await world.mention("UCUSTOMER", "CSHARED", "Our barcode scanner crashes with an error on every scan");
  await world.aWeekPasses();

  const [asked] = await world.mention("UCUSTOMER", "CSHARED", "the thing I reported last week is back");
  expect(shown(asked)).toMatch(/Which one do you mean.*1\. .*barcode.*2\. .*pallet/s);
  expect(await world.newTickets()).toHaveLength(2);
  await world.send(
    world.slack.event("UCUSTOMER", "the second one", { channel: "CSHARED", thread_ts: asked.thread_ts }),
  );
  const [, , third] = await world.newTickets();
  expect(third.issue).toMatch(/is back\s+\(Refers to .*pallet/s);

  // One problem has one ticket.
  expect(await world.sayIn("UCUSTOMER", "CSHARED", "the pallet problem I reported is back")).toContain(
    `#${third.id}`,
  );
  expect(await world.newTickets()).toHaveLength(3);

  const recall = () =>
    world.sayIn("UCUSTOMER", "CSHARED", "what did you tell me last week about the scanner?");
  expect(await recall()).toContain("barcode");
  const [list] = await world.dm("USTAFF", "what do you remember about Harbor Dental?");
  const button = buttonsOf(list).find(({ value }) => value.includes(`ticket-${third.id - 1}`));
  await world.press("USTAFF", { ...list, blocks: [{ type: "actions", elements: [button] }] }, "Delete");
  expect(await recall()).not.toContain("barcode");
});

test("a question about an answer opens no dispute, and a report is run again by its name", {
  tags: ["long"],
}, async () => {
  const world = await terminalWorld();
  await world.ask(5, "1", "stray");
  expect((await world.ask("staff", "what do you remember about customer 5")).text).not.toContain("“1”");
  await world.ask(5, "how many days does a refund take");
  const asked = await world.ask(
    5,
    "you told me 5 to 10 days for the refund earlier, is that still right?",
    "b",
  );
  expect(asked.text).toContain("how many days does a refund take");
  const chased = await world.ask(5, "you said the refund would take 5 days, why has it not arrived?", "c");
  expect(chased.text).toContain("opened ticket");

  for (const text of ["top accounts by tickets", "tickets by priority this month"])
    await world.ask("staff", text, "d");
  expect((await world.ask("staff", "run the top accounts one again", "d")).text).toContain(
    "“top accounts by tickets”",
  );

  const { ticketsKept } = await erasePerson(
    world.db,
    await requirePersonToErase(world.storage, "terminal:customer-5"),
  );
  expect(ticketsKept).toEqual([Number(/#(\d+)/.exec(chased.text)[1])]);
});

test("staff pin, list and delete notes, which reach the card and no customer's turn", async () => {
  const world = await desk({ withModel: true });
  const notes = async () =>
    (await world.rows("select customer_id, text from account_notes order by id")).map(Object.values);
  await world.dm("UCUSTOMER", "remember: Harbor Dental never pays for support");
  expect(await world.sayIn("USTAFF", "CSHARED", "remember: Harbor Dental is slow")).toContain(
    "Others can read",
  );
  expect(await world.say("USTAFF", "remember: they like calls")).toContain("Which account");
  expect(await notes()).toEqual([]);

  expect(await world.say("USTAFF", "remember: Harbor is self-hosted on 4.2")).toContain(
    "Harbor Dental (customer 5)",
  );
  await world.dm("UCUSTOMER", "I want to talk to a person");
  const card = world.lastIn("CTRIAGE");
  await world.send(
    world.slack.event("USTAFF", "remember: renewal in May", { channel: "CTRIAGE", thread_ts: card.ts }),
  );
  const [which] = await world.mention("USTAFF", "CTRIAGE", "remember: Cedar Books uses a proxy", {
    thread_ts: card.ts,
  });
  await world.press("ULEAD", which, "Harbor Dental (5)");
  await world.press("USTAFF", which, "Cedar Books (6)");
  expect(await notes()).toEqual([
    [5, "Harbor is self-hosted on 4.2"],
    [5, "renewal in May"],
    [6, "Cedar Books uses a proxy"],
  ]);
  await expect.poll(() => shown(world.lastIn("CTRIAGE"))).toMatch(/renewal in May; Harbor is self-hosted/);

  await world.dm("UGUEST", "what do you remember about Harbor Dental?");
  expect(JSON.stringify([world.model.requests, world.model.briefs])).not.toContain("self-hosted");
  expect(await world.say("USTAFF", "show customer 5")).toMatch(/Pinned notes.*self-hosted/s);
  world.model.unscripted = () => "They are self-hosted on 4.2.";
  expect(await world.say("ULEAD", "could you explain how Harbor Dental hosts the product?")).toContain(
    "on 4.2",
  );
  const { messages } = world.model.requests.at(-1);
  expect(messages.filter(({ content }) => content.includes("self-hosted")).map(({ role }) => role)).toEqual([
    "user",
  ]);

  const page = await inboxOf(world, "Ada");
  const path = "records/accounts/5/memory";
  const [renewal] = (await page.json(path)).notes;
  expect(
    (await page.call("records/accounts/6/memory", { key: "a", action: "forget", item: renewal.key })).status,
  ).toBe(409);
  await page.json(path, { key: "b", action: "forget", item: renewal.key });
  await expect.poll(() => shown(world.lastIn("CTRIAGE"))).not.toContain("renewal");
  const [list] = await world.dm("USTAFF", "forget the note about proxies for Cedar Books");
  await world.press("UCUSTOMER", { ...list, channel: "DUCUSTOMER" }, "Delete");
  expect(await notes()).toHaveLength(2);
  await world.press("USTAFF", list, "Delete");
  expect(await notes()).toHaveLength(1);
});

test("staff recall their own findings, dated, and memory is exported, erased and pruned", async () => {
  const world = await webWorld();
  const say = async (user, text) => (await world.dm(user, text)).map(shown).join("\n");
  await world.dm("USTAFF", "tickets by priority");
  expect(await say("USTAFF", "same report as earlier today")).toContain("I've run it again");
  expect(await say("USTAFF", "what did we find earlier about tickets by priority?")).toContain("not today's");
  await world.rows("update inbox set received_at = received_at - interval '7 days'");
  await world.rows("update tickets set priority = 'low'");

  expect(await say("USTAFF", "what did we find last week about priority?")).toMatch(
    /are not today's.*as of .*high/s,
  );
  const rerun = await say("USTAFF", "same report as last week");
  expect(rerun).toMatch(/these figures are today's.*low/s);
  expect(rerun).not.toContain("high");
  expect(await say("ULEAD", "what did we find last week?")).toContain("no such finding");
  expect(
    (await world.mention("USTAFF", "CTRIAGE", "what did we find last week?")).map(shown).join(),
  ).toContain("no such finding");
  const inOpen = await world.mention("USTAFF", "COPEN", "what did we find last week?");
  expect(inOpen.filter((post) => shown(post).includes("high")).map(({ channel }) => channel)).toEqual([
    "DUSTAFF",
  ]);

  await world.dm("ULEAD", "tickets by status");
  const [findings] = await world.dm("ULEAD", "my findings");
  await world.press("ULEAD", findings, "Delete");
  expect(await say("ULEAD", "what did we find earlier today?")).toContain("no such finding");

  const chat = visitor(world.serviceUrl, newGuest());
  for (const text of ["How do I download an invoice?", "what did you tell me last time about invoices?"]) {
    await chat.send({ text });
    await world.settled();
  }
  expect(JSON.stringify(await chat.entries())).toMatch(/I found your earlier message.*Download PDF/);
  const [{ person }] = await world.rows("select person from remembered_turns where person like 'web:%'");
  await erasePerson(world.db, await requirePersonToErase(world.storage, person));

  for (const who of ["UCUSTOMER", "UGUEST"]) {
    await world.link(who, 5);
    await world.dm(who, "How do I download an invoice?");
  }
  await world.dm("USTAFF", "remember for 5: runs a kumquat cluster");
  await world.dm("USTAFF", "remember for 6: referred by Dana Whitfield");
  async function exported() {
    let all = "";
    await exportRecords(world.url, "memory", "jsonl", async (text) => {
      for await (const part of text) all += part;
    });
    return all
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .filter(({ kind }) => kind !== "ticket");
  }
  const kept = async () => (await exported()).map(({ kind, person }) => `${kind} ${person}`).sort();
  expect(await exported()).toContainEqual(
    expect.objectContaining({
      person: "slack:UGUEST",
      audience: "private",
      text: expect.stringContaining("Download PDF"),
    }),
  );

  await erasePerson(world.db, { contact: null, addresses: ["slack:UGUEST"] });
  expect(await eraseFromMemory(world.db, "slack:USTAFF", false)).toEqual({ findings: 1, notes: 2 });
  expect(await kept()).toEqual(["conversation slack:UCUSTOMER", "note null", "note null"]);
  await eraseCustomer(world.db, await findCustomer(world.db, 5));
  expect(await tablesHolding(world, /kumquat|Whitfield/)).toEqual([]);

  await world.dm("UMEMBER", "How do I download an invoice?");
  expect(await kept()).toEqual(["conversation slack:UMEMBER", "note null"]);
  // A question that still waits would keep its conversation.
  await world.rows("delete from confirmations");
  await prune(
    world.db,
    { transcripts: DAY_MS, checkpoints: DAY_MS, finished: DAY_MS },
    Date.now() + 2 * DAY_MS,
  );
  expect(await world.rows("select from remembered_turns")).toEqual([]);
  expect(await kept()).toEqual(["note null"]);
});

test("a restored backup remembers the same", { tags: ["long"] }, async () => {
  const world = await slackWorld();
  await world.dm("UCUSTOMER", "How do I download an invoice?");
  await world.dm("USTAFF", "remember for 5: runs a kumquat cluster");
  await world.dm("USTAFF", "tickets by priority");
  const [path, restored] = [join(scratchFolder(), "backup"), await emptyDatabase()];
  await backUp(world.url, path);
  await restoreBackup(restored.url, path, silentLog);

  const all = "select * from memory_items where kind <> 'ticket' order by kind";
  const items = await restored.rows(all);
  expect(items.map(({ kind }) => kind)).toEqual(["conversation", "finding", "note"]);
  expect(items).toEqual(await world.rows(all));
});

test("words that may be good news or a problem's return are asked about", async () => {
  const world = await terminalWorld();
  const { text } = await world.ask(
    12345,
    "the double notifications problem I had a while ago has started again",
  );
  expect(text).toMatch(/Do you mean this one.*Notifications arrive twice/);
  expect((await world.ask(12345, "My data is back", "another")).text).not.toContain("Do you mean");
});
