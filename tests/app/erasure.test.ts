import { expect, test } from "vitest";
import { requireKnownCustomer } from "../../src/customers/known.ts";
import { replyAsText } from "../../src/domain/reply.ts";
import { Mentions } from "../../src/infra/erasure/mentions.ts";
import { ShownRecords } from "../../src/infra/erasure/shown-records.ts";
import { sha256 } from "../../src/infra/hashing.ts";
import { listSequences, listTables } from "../../src/transfer/backup/catalogue.ts";
import { eraseCustomer } from "../../src/transfer/erasure/erase.ts";
import { ticketWorld } from "../desk/tickets.ts";
import { runCommand } from "../support/command.ts";
import { fakeMail } from "../support/fake-mail.ts";
import { callTool } from "../support/fake-model.ts";
import { httpPlugin } from "../support/fake-plugin.ts";
import { shown } from "../support/fake-slack.ts";
import { PEOPLE } from "../support/fake-teams.ts";
import { listen, respond, until } from "../support/servers.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { slackWorld } from "../support/world.ts";

test("erasing a customer leaves nothing of them in any table, and leaves others alone", async () => {
  const hook = await listen((_request, _body, response) => respond(response, 200, {}));
  const world = await slackWorld({
    queue: "Postgres",
    withTeams: true,
    withModel: true,
    env: (await fakeMail()).env,
    policy: { webhooks: { tracker: { url: hook.url, secret: "a secret of some length" } } },
  });
  world.slack.users.UCUSTOMER.real_name = "Dee Nickname";
  world.teams.users[PEOPLE.guest].name = "Dee Nickname";
  await world.link("UCUSTOMER", 5);
  await world.link(`teams:${PEOPLE.guest}`, 5);
  await world.link("UOTHER", 6);
  for (const text of ["change my email to dee@private.example", "yes", "I was charged twice for the walrus"])
    await world.dm("UCUSTOMER", text);
  await world.dm("UCUSTOMER", "here it is", { files: [world.slack.file("walrus.txt", "walrus")] });
  await world.sendTeams(world.teams.message(PEOPLE.guest, "do you sell a walrus?"));
  for (const text of [
    "who is Dana Whitfield?",
    "and their tickets?",
    "list the open tickets",
    "list all customers",
    "open a ticket for customer 6: Dana Whitfield cannot share files with her",
  ])
    await world.dm("USTAFF", text);
  await world.dm("UOTHER", "the export of my llamas crashes, urgent");

  await runCommand(["tools", "call", "get_customer", "customer_id=5", "--as", "customer:6"], world.env);
  await runCommand(["ask", "--as", "customer:6", "Urgent: my alpacas will not load"], world.env);
  for (const text of ["change my name to Will", "yes"]) await world.dm("UCUSTOMER", text);
  await world.rows("update customers set name = 'Dana Whitfield' where id = 5");

  const THEIRS = /Whitfield|private\.example|walrus|Nickname/i;
  expect(await tablesHolding(world, THEIRS)).toEqual(
    expect.arrayContaining([
      "langgraph.checkpoint_blobs",
      "public.outbox",
      "public.files",
      "public.tool_writes",
    ]),
  );
  const others = await tablesHolding(world, /llamas/);
  const { stdout } = await runCommand(["erase", "5", "--dry-run"], world.env);
  expect(stdout).toMatch(
    /^This would erase customer 5.*“Dana Whitfield”.*words removed: \d+ message.*Nothing was changed/s,
  );
  expect((await runCommand(["erase", "5"], world.env)).stdout).toContain("Erased customer 5");
  expect(await tablesHolding(world, THEIRS)).toEqual([]);
  expect(await tablesHolding(world, /llamas/)).toEqual(others);
  expect(
    await world.rows("select from inbox where content ->> 'text' like '%alpacas will not%'"),
  ).toHaveLength(1);
  expect((await world.dm("USTAFF", "show customer 5")).map(shown)).toEqual(["There is no customer 5."]);
});

test("erasing a customer takes their people off tickets, cards and receipts, and spares the rest", async () => {
  const world = await ticketWorld();
  world.slack.users.UCUSTOMER.real_name = "Zebedee Quill";
  const own = await world.raise("UCUSTOMER", "our walrus tracking stopped working after the deploy");
  await world.writeUnder(own.card, "USTAFF", "reply: Which walrus?");
  await world.dm("UCUSTOMER", "the large walrus");
  await world.dm("UCUSTOMER", "I want to talk to a person about the walrus");
  await world.press("USTAFF", own.card, "Resolve");
  await world.press("UCUSTOMER", world.slack.postsIn("DUCUSTOMER").at(-1), "Good");
  const guests = await world.raise("UGUEST", "our llama export stopped working after the deploy");
  await world.writeUnder(guests.card, "USTAFF", "reply: Which llama?");

  const THEIRS = /walrus|Zebedee/i;
  expect(await tablesHolding(world, THEIRS)).toEqual(
    expect.arrayContaining(["public.cards", "public.ticket_events", "public.ticket_participants"]),
  );
  const others = await tablesHolding(world, /llama/);
  await erase(world, 6);
  expect(await tablesHolding(world, THEIRS)).toEqual([]);
  expect(await tablesHolding(world, /llama/)).toEqual(others);
  await world.writeUnder(guests.card, "USTAFF", "reply: Fixed");
  expect(world.toldTo("UGUEST").at(-1)).toContain("Fixed");
});

async function erase(world, id, options?) {
  return eraseCustomer(world.db, await requireKnownCustomer(world.storage, id), options);
}

async function contents({ db, rows }) {
  const found = { sequences: await listSequences(db) };
  for (const { name } of await listTables(db))
    found[name] = await rows(`select t::text from ${name} t order by 1`);
  return found;
}

async function memoryOf({ rows }, key) {
  const [{ blob }] = await rows(
    `select blob from langgraph.checkpoint_blobs join conversations on id::text = thread_id
     where key = $1 and channel = 'memory' and checkpoint_id is not null`,
    [key],
  );
  return JSON.parse(blob.toString());
}

/** Gives a conversation's checkpoint the copy of the words that release 0.1.0 kept there. */
async function storeWithHistory(world, key) {
  const said = await world.rows(
    `select sender, content, body from inbox join conversations c on c.id = conversation_id
     join turns on turns.id = turn_id join outbox on outbox.id = (report ->> 'replyId')::bigint
     where c.key = $1 order by inbox.id`,
    [key],
  );
  const { readers, shown, people } = await memoryOf(world, key);
  const history = said.flatMap(({ sender, content, body }) => [
    { by: people[sender].name, text: content.text },
    { by: null, text: replyAsText(body) },
  ]);
  await world.rows(
    `update langgraph.checkpoint_blobs set blob = $2 from conversations
     where id::text = thread_id and key = $1 and channel = 'memory'`,
    [key, Buffer.from(JSON.stringify({ readers, chapter: 0, history, shown, people }))],
  );
}

test("a contact named Support Team takes only those words from others, and nothing that waits", async () => {
  const plugin = await httpPlugin(["note"]);
  const world = await slackWorld({
    withModel: true,
    policy: {
      approvals: { tools: ["update_customer"] },
      mcpServers: { shop: { url: plugin.url, tools: { note: { approval: false } } } },
    },
  });
  const { slack, model, rows } = world;
  const lastCard = () => structuredClone(slack.postsIn("CTRIAGE").findLast((post) => !post.thread_ts));
  await rows("update customers set name = 'Support Team' where id = 5");
  for (const [who, id] of [
    ["UOTHER", 6],
    ["UGUEST", 7],
    ["CSHARED", 8],
  ])
    await world.link(who, id);

  await world.dm("USTAFF", "change customer 9's name to Support Team");
  await world.dm("USTAFF", "yes");
  const approval = lastCard();
  model.script(callTool("shop__note", { account: "for the support team" }), "Noted.");
  await world.dm("USTAFF", "Summarise and sort out the gift wrap");
  await world.dm("USTAFF", "yes");
  const [question] = await world.dm("UGUEST", "change my name to Support Team");
  model.script(callTool("dispute_charge"));
  await world.dm("UOTHER", "I was charged twice, and your support team is slow", {
    files: [slack.file("bill.txt", "48")],
  });
  const card = lastCard();
  await rows("insert into channel_modes values ('slack:CSHARED', 'draft')");
  model.script("Our support team can help with that.");
  await world.dm("UCUSTOMER", "What is your policy on returns?", { channel: "CSHARED" });
  const draft = lastCard();
  let isLimited = true;
  slack.fault("chat.postMessage", {
    status: 429,
    times: Number.POSITIVE_INFINITY,
    when: ({ channel }) => isLimited && channel === "DUOTHER",
  });
  await world.deliver(
    slack.event("ULEAD", "reply: The support team has refunded it", {
      channel: "CTRIAGE",
      thread_ts: card.ts,
    }),
  );
  await until(
    async () => (await rows("select from outbox where kind = 'notice' and failures > 0")).length > 0,
  );
  await rows("alter table inbox alter not_before set default 'infinity'");
  await world.deliver(slack.event("UMEMBER", "How do I reach the support team?"));
  await world.stop();
  await rows("alter table inbox alter not_before set default now()");

  const kept = {
    inbox: "id, status, content",
    outbox: "id, status, marker, body, guard, notices, if_taken_over",
    "reporting.escalations": "id, status",
    cards: "id, post_id, request, tried",
    drafts: "id, status, answer",
    files: "id, name, bytes",
    tool_writes: "key, args::text, result::text",
    conversations: "id, checkpoint_id",
    "langgraph.checkpoint_blobs": "thread_id, channel, convert_from(blob, 'utf8')",
  };
  const read = (table, columns) => rows(`select ${columns} from ${table} order by 1, 2`).then(JSON.stringify);
  const readKept = () => Promise.all(Object.entries(kept).map(([table, columns]) => read(table, columns)));
  const readChanges = () =>
    Promise.all(
      ["approvals", "confirmations"].map((table) => read(`${table} where status = 'pending'`, "*")),
    );
  const [before, changes, everything] = [await readKept(), await readChanges(), await contents(world)];

  const foreseen = await erase(world, 5, { dryRun: true });
  expect(await contents(world)).toEqual(everything);
  expect(await erase(world, 5)).toEqual(foreseen);
  expect(foreseen).toMatchObject({
    removed: { messages: 0, posts: 0, answers: 0 },
    stripped: { rows: { inbox: 5, tickets: 1, drafts: 1, tool_writes: 2 } },
    kept: { approvals: ["1"], confirmations: 1 },
  });
  const withoutWords = (text) => text.replace(/support team/gi, "(erased)");
  expect((await readKept()).map(withoutWords)).toEqual(before.map(withoutWords));
  expect(await readChanges()).toEqual(changes);
  expect(await rows("select key from tool_writes where concat(args, result) ~* 'support team'")).toEqual([]);
  const stillSaying = await rows("select kind from outbox where body::text ~* 'support team' order by id");
  expect(stillSaying, "the approval's card, and the question").toEqual([{ kind: "card" }, { kind: "reply" }]);

  isLimited = false;
  await rows("update inbox set not_before = now()");
  await world.startAnother();
  await world.settled();
  expect(shown(slack.postsIn("DUOTHER").at(-1))).toContain("The (erased) has refunded it");
  expect(slack.postsIn("DUMEMBER")).toHaveLength(1);
  await world.press("USTAFF", draft, "Send");
  expect(shown(slack.postsIn("CSHARED")[0])).toContain("Our (erased) can help");
  await world.press("ULEAD", approval, "Approve");
  await world.press("UGUEST", question, "Confirm");
  await world.press("ULEAD", lastCard(), "Approve");
  expect(await rows("select id from customers where name = 'Support Team' order by id")).toEqual([
    { id: 7 },
    { id: 9 },
  ]);
});

test("where several people wrote or are shown, only the erased customer's part goes", async () => {
  const world = await slackWorld();
  const { slack, rows } = world;
  slack.users.UCUSTOMER.real_name = "Dee Nickname";
  await rows(
    "update customers set name = 'Dana Whitfield', email = (select email from customers where id = 5) where id = 6",
  );
  await rows("update customers set company = null where id = 5");
  await world.link("UCUSTOMER", 5);
  await world.link("UOTHER", 6);
  const [{ thread_ts }] = await world.mention("UCUSTOMER", "COPEN", "do you sell a walrus?");
  await world.mention("UOTHER", "COPEN", "do you sell llamas?", { thread_ts });
  await world.mention("UOTHER", "COPEN", "Urgent: my llamas will not load", { thread_ts });
  await world.mention("UCUSTOMER", "COPEN", "I was charged twice for the walrus", { thread_ts });
  await world.press(
    "ULEAD",
    slack.postsIn("CTRIAGE").findLast((post) => !post.thread_ts),
    "Reply",
  );
  await world.send(slack.submit("ULEAD", "Your walrus is refunded"));
  for (const text of [
    "show customer 6",
    "show customer 5",
    "list the open tickets",
    "tickets by customer",
    "tickets by priority",
  ])
    await world.dm("USTAFF", text);
  const charts = () => rows("select id from files where name like 'chart%' order by id");
  const [, byPriority] = await charts();
  for (const key of [`slack:COPEN/${thread_ts}`, "slack:DUSTAFF"]) await storeWithHistory(world, key);
  const others = await tablesHolding(world, /llamas/);

  await erase(world, 5);
  expect(await tablesHolding(world, /walrus|Nickname/)).toEqual([]);
  expect(await tablesHolding(world, /llamas/)).toEqual(others);
  expect(await tablesHolding(world, /Whitfield/), "the namesake's own record").toEqual(["public.customers"]);
  expect(await charts()).toEqual([byPriority]);
  const thread = await memoryOf(world, `slack:COPEN/${thread_ts}`);
  expect(thread.history.map(({ text }) => text === "(erased)")).toEqual([
    true,
    true,
    false,
    false,
    false,
    false,
    true,
    true,
  ]);
  expect(Object.keys(thread.people)).toEqual(["slack:UOTHER"]);
  const { history } = await memoryOf(world, "slack:DUSTAFF");
  expect(history.slice(0, 6).map(({ text }) => text)).toEqual([
    "show customer 6",
    expect.stringMatching(/^Customer 6: \(erased\)\n.*Tier/s),
    "(erased)",
    "(erased)",
    "list the open tickets",
    expect.stringContaining("my llamas will not load"),
  ]);
  const [{ id }] = await world.newTickets();
  const posts = await world.dm("ULEAD", `reply ${id}: On it`);
  const reply = posts.find(({ channel }) => channel === "COPEN");
  expect([reply.thread_ts, shown(reply)]).toEqual([thread_ts, expect.stringContaining("On it")]);
});

test("what staff's model told them or a plug-in of the customer goes, and the writes keep their keys", async () => {
  const plugin = await httpPlugin(["note"]);
  const world = await slackWorld({
    withModel: true,
    policy: { mcpServers: { shop: { url: plugin.url, tools: { note: { approval: false } } } } },
  });
  const { slack, model, rows } = world;
  const [{ email }] = await rows("select email from customers where id = 5");
  const lookUp = (id) => callTool("get_customer", { customer_id: id });
  const note = (account) => callTool("shop__note", { account });
  async function ask(who, answers) {
    model.script(...answers);
    return (await world.dm(who, "Summarise and sort out the gift wrap"))[0];
  }
  await ask("USTAFF", [note("llamas, for\nDana Whitfield"), "Shall I?"]);
  await world.dm("USTAFF", "yes");
  await world.press("ULEAD", await ask("ULEAD", [lookUp(5), note("her walrus"), "Shall I?"]), "Confirm");
  await ask("ULEAD", [note(email), "Shall I?"]);
  model.script(lookUp(5), lookUp(6), "One keeps a walrus, and the other does not.");
  await world.dm("USTAFF", "Summarise how those differ", {
    files: [slack.file("list.txt", "Dana Whitfield, and the llamas")],
  });
  const [{ issue }] = await rows(
    "select issue from tickets where customer_id = 5 and issue !~ '[,\"]' limit 1",
  );
  await rows(
    `insert into files (turn_id, position, conversation_id, name, mime_type, bytes)
     select turn_id, -1, conversation_id, 'result-1.csv', 'text/csv', $1 from inbox order by id limit 1`,
    [Buffer.from(`\uFEFFissue\n${issue}\n${issue} too\n`)],
  );
  const writes = () => rows("select key, args from tool_writes order by created_at");
  const [first, second] = await writes();
  const THEIRS = new RegExp(`Whitfield|walrus|${email}`);
  expect(await tablesHolding(world, THEIRS)).toEqual(
    expect.arrayContaining(["public.confirmations", "public.files", "public.outbox", "public.tool_writes"]),
  );

  await erase(world, 5);
  expect(await tablesHolding(world, THEIRS)).toEqual([]);
  expect(await writes()).toEqual([
    { key: first.key, args: { account: "llamas, for\n(erased)" } },
    { key: second.key, args: {} },
  ]);
  expect((await rows("select bytes from files order by id")).map(({ bytes }) => String(bytes))).toEqual([
    "(erased), and the llamas",
    `\uFEFFissue\n(erased)\n${issue} too\n`,
  ]);
});

const MENTIONS = new Mentions([
  "Zoë Østergaard-Whitfield",
  "Will",
  "ann@shop.example",
  "55501",
  "07700900123",
  "+47 555 01 234",
  "+1-202-555-0188",
  "王小明",
  'Al "Bo" (x)',
  null,
]);

test.each([
  ["ask ZOË  ØSTERGAARD-WHITFIELD's team", "ask (erased)'s team"],
  ["Zoë Østergaard-Whit… and Zoë Østergaard-Whitman…", "(erased) and Zoë Østergaard-Whitman…"],
  ["Will it work?", "Will it work?"],
  ["Write to <ann@shop.example>, or _ann@shop.example_.", "Write to <(erased)>, or _(erased)_."],
  ["mary.ann@shop.example or ann@shop.example.org", "mary.ann@shop.example or ann@shop.example.org"],
  ["ticket #55501, order 555012, phone 55501", "ticket #55501, order 555012, phone (erased)"],
  ["ring 07700 900123 or +4755501234, not 077009001234", "ring (erased) or (erased), not 077009001234"],
  ...["+44 (0)7700 900123", "0044 7700-900-123", "447700900123", "(202) 555 0188"].map((phone) => [
    `order 12 ${phone}, not (302) 555 0188`,
    "order 12 (erased), not (302) 555 0188",
  ]),
  ["请联系王小明先生", "请联系(erased)先生"],
  ['It is Al "Bo" (x)', "It is (erased)"],
  [String.raw`run with {"to":"Hi,\nAl \"Bo\" (x)"}`, String.raw`run with {"to":"Hi,\n(erased)"}`],
  [{ url: "https://crm.example/?q=ann@shop.example" }, { url: "https://crm.example/?q=(erased)" }],
  [
    { "55501": "55501", press: { id: "55501" }, postId: "55501", people: ["mail:ann@shop.example"] },
    { "55501": "(erased)", press: { id: "55501" }, postId: "55501", people: ["mail:ann@shop.example"] },
  ],
])("mentions are stripped from %j", (given, left) => {
  expect(MENTIONS.strip(given)).toEqual(left);
  if (given !== left) expect(JSON.stringify(given)).toMatch(new RegExp(MENTIONS.sieve, "i"));
});

test("the mentions of an account's many contacts are all stripped", () => {
  const many = new Mentions(Array.from({ length: 2000 }, (_, n) => `Person ${n}`));
  const text = "Person 7 and Person 1999, not Person 2000";
  expect(many.strip(text)).toBe("(erased) and (erased), not Person 2000");
  expect(text).toMatch(new RegExp(many.sieve));
});

test("a tool's JSON loses mentions under any key, in keys and in numbers", () => {
  const given = { user_id: "ann@shop.example", "ann@shop.example": [{ phone: 55501, count: 3 }], note: null };
  expect(MENTIONS.stripEverywhere(given)).toEqual({
    user_id: "(erased)",
    "(erased)": [{ phone: "(erased)", count: 3 }],
    note: null,
  });
});

const ISSUE = "The walrus is late again";
const RECORDS = new ShownRecords(
  5,
  [{ id: "41", issueStart: ISSUE.slice(0, 19), issueHash: sha256(ISSUE).toString("hex") }],
  MENTIONS,
);

test.each([
  [
    ["Will", "Will it work?"],
    ["(erased)", "Will it work?"],
  ],
  [
    ["#41", "open", "The walrus is late"],
    ["#41", "(erased)", "(erased)"],
  ],
  [
    ["5", "ann@shop.example", "premium"],
    ["5", "(erased)", "(erased)"],
  ],
  [
    ["6", "ann@shop.example", "premium"],
    ["6", "(erased)", "premium"],
  ],
  [
    ["5", "tickets", "The walrus is late a…"],
    ["5", "tickets", "The walrus is late a…"],
  ],
  [
    ["ann@shop.example", "The walrus is late a…", "2"],
    ["(erased)", "(erased)", "2"],
  ],
])("a table's row loses what is the customer's: %j", (row, left) => {
  expect(RECORDS.outOfRow(row)).toEqual(left);
});
