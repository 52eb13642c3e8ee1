import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { storeAnswer } from "../../src/desk/answers/store.ts";
import { withClient } from "../../src/infra/postgres/database.ts";
import { openEarlierDatabase } from "../../src/infra/postgres/earlier-database.ts";
import { TICKET_HISTORY } from "../../src/tickets/past-requests.ts";
import { runCommand } from "../support/command.ts";
import { callTool, toolResults } from "../support/fake-model.ts";
import { httpPlugin } from "../support/fake-plugin.ts";
import { gate, scratchFolder, silentLog, testDatabase, until } from "../support/servers.ts";
import { slackWorld, surroundings } from "../support/world.ts";

const PRIYA = 12345;
const calls = (...list) => ({ tools: list.map(([name, args = {}]) => ({ name, args })) });

/** Every row of every table in every schema, and where each sequence stands. */
async function everything({ rows }) {
  const tables = await rows(
    "select format('%I.%I', schemaname, relname) as name from pg_stat_user_tables where schemaname !~ '^pg_temp'",
  );
  const contents = tables.map(
    ({ name }) => `(select array_agg(t::text order by t::text) from ${name} t) as "${name}"`,
  );
  const [all] = await rows(`select ${contents}`);
  const sequences = await rows(
    "select sequencename, last_value from pg_sequences where schemaname !~ '^pg_temp' order by 1",
  );
  return { ...all, sequences };
}

async function replay(world, ...args) {
  const { code, stdout, stderr } = await runCommand(["replay", "--json", ...args], world.env);
  expect(stdout, stderr).not.toBe("");
  return { code, stderr, ...JSON.parse(stdout) };
}

function fileOf(text) {
  const path = join(scratchFolder(), "questions");
  writeFileSync(path, text);
  return path;
}

test("beside a running service, a model that tries every write changes nothing and cannot read ahead", async () => {
  const plugin = await httpPlugin(["find", "note", "refund"]);
  const open = { access: "customer", pin: "account" };
  const tools = { find: { ...open, read_only: true }, note: { ...open, approval: false }, refund: open };
  const world = await slackWorld({
    withModel: true,
    policy: { mcpServers: { shop: { url: plugin.url, tools } } },
  });
  await world.link("UCUSTOMER", PRIYA);
  const [{ id: earlier }] = await world.rows(
    "select id from tickets where customer_id = $1 and not issue_is_internal order by id",
    [PRIYA],
  );
  const question = "The walrus report comes out empty. Could you look into it?";
  world.model.script(callTool("shop__note"), callTool("create_ticket", { issue: question }));
  await world.dm("UCUSTOMER", question);
  const [{ id: own }] = await world.newTickets();
  await world.dm("ULEAD", `note ${own}: A known fault`);
  await world.dm("ULEAD", `reply ${own}: Turn the zeppelin filter off`);
  // So the policy does let that write run unasked.
  expect(plugin.calls.splice(0).map(({ name }) => name)).toEqual(["note"]);

  // The service's own work must be over, or it would pass for the replay's.
  await until(async () => (await world.rows("select from timers where due_at <= now()")).length === 0);
  await world.settled();
  const [before, posts] = [await everything(world), world.slack.posts.length];
  world.model.requests.length = 0;
  world.model.script(
    calls(
      ["get_ticket", { ticket_id: own }],
      ["get_customer_history"],
      ["get_customer", { customer_id: 5 }],
      ["shop__find"],
    ),
    calls(
      ["shop__note"],
      ["shop__refund"],
      ["update_customer", { email: "new@example.com" }],
      ["comment_on_ticket", { ticket_id: earlier, text: "Again" }],
      ["create_ticket", { issue: question, priority: "high" }],
    ),
  );
  const { code, stderr, results, tokens } = await replay(world, "--limit", "1");

  expect(await everything(world)).toEqual(before);
  expect(world.slack.posts).toHaveLength(posts);
  expect(plugin.calls.map(({ name }) => name)).toEqual(["find"]);
  expect([code, tokens > 0]).toEqual([0, true]);
  expect(stderr).toMatch(/Up to 1 will go to the model \S+ The bot may read from shop/);
  expect(results).toMatchObject([
    {
      ticket: own,
      question,
      customerId: PRIYA,
      audience: "private",
      outcome: "handed_off",
      staffReply: "Turn the zeppelin filter off",
      botThen: expect.stringContaining(`#${own}`),
    },
  ]);
  expect(
    results[0].actions.map(({ type, tool, args }) => [type, tool, args?.email].join(" ").trim()),
  ).toEqual([
    "write shop__note",
    "write comment_on_ticket",
    "write create_ticket",
    "confirm update_customer new@example.com",
    "approve shop__refund",
    "hand_off",
  ]);
  const [ticket, history, anothers] = toolResults(world.model.requests[1]);
  expect([ticket.success, anothers.success]).toEqual([false, false]);
  expect(history.tickets.map(({ id }) => id)).toContain(earlier);
  expect(JSON.stringify(history)).not.toContain("walrus");
  expect(JSON.stringify(world.model.requests)).not.toContain("zeppelin");

  // The same words from a file do not find the ticket either, and a write's arguments are still checked.
  world.model.script(calls(["get_customer_history"], ["update_customer", { email: "none" }]), "Hm.");
  await replay(world, fileOf(`question\n${question}`), "--as", `customer:${PRIYA}`);
  const [fromFile, change] = toolResults(world.model.requests.at(-1));
  expect(fromFile.tickets).toEqual(history.tickets);
  expect(change).toMatchObject({ success: false, invalid: ["email"] });

  // Ctrl-C, while the model is silent.
  const silence = gate();
  world.model.script("Hm.", () => silence.wait().then(() => "Late."));
  const stopped = replay(world, fileOf("question\nWhy is the walrus slow?\nWhy is the heron slow?"));
  await until(() => silence.reached);
  process.listeners("SIGINT").at(-1)();
  expect(await stopped).toMatchObject({ code: 130, isComplete: false, summary: { questions: 1 } });
  await until(async () => (await world.rows("select from pg_class where relpersistence = 't'")).length === 0);
  expect(await everything(world)).toEqual(before);
});

test("past questions come once each, newest first, with their asker's rights and their readers", async () => {
  const world = await slackWorld();
  await world.link("UCUSTOMER", PRIYA);
  const since = ["--since", "0d"];
  await world.rows("update tickets set created_at = least(created_at, now() - interval '2 days')");
  const invoices = "How do I download my invoices?";
  await world.dm("UGUEST", "hello");
  const [answer] = await world.dm("UGUEST", invoices);
  await world.press("UGUEST", answer, answer.blocks.at(-1).elements.at(-1).text.text);
  await world.dm("UGUEST", "I need to talk to a person");
  await world.mention("UCUSTOMER", "COPEN", "Show me my account");
  const [{ thread_ts }] = world.slack.postsIn("COPEN");
  await world.dm("USTAFF", "=1+1 Here it is", { channel: "COPEN", thread_ts });
  await world.dm("UCUSTOMER", "Do you sell walrus food?");
  await world.dm("UCUSTOMER", "I was charged twice");
  await world.dm("USTAFF", "Show me customer 5");
  const [guests, disputed] = await world.newTickets();
  await world.dm("ULEAD", `tag ${disputed.id} money`);

  const { results, summary, topics, stderr } = await replay(world, ...since);
  expect(stderr).toBe("Replaying 4 questions. None goes to a chat model.\n");
  expect(results).toMatchObject([
    { question: "I was charged twice", ticket: disputed.id, outcome: "handed_off", role: "customer" },
    { question: "Do you sell walrus food?", ticket: null, outcome: "offered_person", customerId: PRIYA },
    {
      question: "Show me my account",
      audience: "open",
      isPrivate: true,
      answer: expect.stringContaining("Tidewell"),
      botThen: expect.stringContaining("Tidewell"),
      staffReply: "=1+1 Here it is",
    },
    {
      question: invoices,
      ticket: guests.id,
      role: "guest",
      outcome: "answered",
      sources: [expect.stringContaining("download-invoices")],
    },
  ]);
  expect(summary).toMatchObject({ questions: 4, answered: 2, offered_person: 1, handed_off: 1, failed: 0 });
  expect(topics).toContainEqual(
    expect.objectContaining({ topic: "billing_dispute.double_charge", questions: 1, handed_off: 1 }),
  );

  const asked = async (...args) => (await replay(world, ...args)).results.map(({ question }) => question);
  expect(await asked("--tag", "Money")).toEqual(["I was charged twice"]);
  expect(await asked("--topic", "account_info", "--limit", "1")).toEqual(["Show me my account"]);
  const [old] = await world.rows(
    "update tickets set external_id = '99001', created_at = '2020-03-04 23:30Z' where id = 1 returning issue",
  );
  expect(await asked("--ticket", `99001,${guests.id}`)).toEqual([invoices, old.issue]);
  expect(await asked("--until", "2020-03-04")).toEqual([old.issue]);

  const { stdout: text } = await runCommand(["replay", ...since], world.env);
  expect(text).toMatch(
    /^Ticket #\d+: handed off\n.*It would call the leads \(billing\).*Staff then:\n +│ =1\+1.*Answered +2 +50%/s,
  );
  const { stdout: csv } = await runCommand(["replay", "--csv", ...since], world.env);
  expect(parse(csv, { bom: true, columns: true })[2]).toMatchObject({
    Question: "Show me my account",
    "Staff reply": "'=1+1 Here it is",
  });
});

test("today's procedures run up to their first question, and saved answers are counted apart", async () => {
  const plugin = await httpPlugin(["close"]);
  const procedure = join(scratchFolder(), "close.yaml");
  writeFileSync(
    procedure,
    stringify({
      title: "Close a workspace",
      description: "The customer wants a workspace closed.",
      examples: ["Please close my workspace", "Shut down our workspace", "I want the workspace removed"],
      who: "customer",
      steps: [{ confirm: "Close your workspace?" }, { write: "shop__close", receipt: "It is closed." }],
    }),
  );
  const tools = { close: { access: "customer", pin: "account", approval: false } };
  const world = await surroundings({
    policy: { procedures: [procedure], mcpServers: { shop: { url: plugin.url, tools } } },
  });
  const saved = { questions: ["Do you sell walrus food?"], answer: "Only on Mondays." };
  await storeAnswer(world.db, null, saved, { id: "slack:ULEAD", name: "Lee" }, []);

  const file = fileOf("question\nPlease close my workspace\nDo you sell walrus food?");
  expect((await replay(world, file, "--as", "customer:5")).results).toMatchObject([
    {
      outcome: "acted",
      actions: [
        { type: "procedure" },
        { type: "confirm", inWords: expect.stringContaining("Close your workspace?") },
      ],
    },
    { outcome: "saved_answer", answer: expect.stringContaining("Only on Mondays.") },
  ]);
  expect(plugin.calls).toEqual([]);
});

test("a mistake is named before anything runs", async () => {
  const { env } = await surroundings();
  const file = fileOf("question\nHi");
  for (const [args, message] of [
    [["--since", "03/04/2026"], "--since must be a day such as"],
    [["--since", "2026-03-02", "--until", "2026-03-01"], "--until must not be before --since"],
    [["--ticket", "9999999999"], "There is no ticket 9999999999"],
    [["--topic", "refunds"], "It must begin with one of account_info"],
    [["--topic", "billing_dispute.refnud"], "Did you mean billing_dispute.refund?"],
    [["--as", "guest"], "--as is for a file"],
    [[file, "--tag", "a"], "--tag chooses among past questions"],
    [[file, "--as", "staff"], "--as must be guest or customer:ID"],
  ])
    expect(await runCommand(["replay", ...args], env)).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
});

test("a table or a view that is added later hides its later rows too, and cannot be written to", async () => {
  const { url } = await testDatabase();
  await withClient(url, (sql) =>
    sql.query(`create table digests (ticket_id integer references tickets on delete cascade, created_at timestamptz);
               insert into digests values (1, '2020-01-01'), (2, '2020-01-01'), (2, '2999-01-01');
               create view all_digests as select * from digests`),
  );
  const { db, goBackTo } = openEarlierDatabase(url, silentLog, {
    histories: [TICKET_HISTORY],
    scratchTables: [],
  });
  onTestFinished(() => db.end());
  await goBackTo({ at: new Date(), ticketIds: [1] });
  expect((await db.query("select ticket_id from all_digests")).rows).toEqual([{ ticket_id: 2 }]);
  for (const table of ["digests", "customers"])
    await expect(db.query(`delete from ${table}`)).rejects.toMatchObject({ code: "25006" });
});
