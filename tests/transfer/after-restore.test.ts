import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadConfig } from "../../src/app/config.ts";
import { startService } from "../../src/app/service.ts";
import { retryFailed } from "../../src/messaging/retry.ts";
import { restoreBackup } from "../../src/transfer/backup/restore.ts";
import { backUp } from "../../src/transfer/backup/snapshot.ts";
import { callTool } from "../support/fake-model.ts";
import { httpPlugin } from "../support/fake-plugin.ts";
import { buttonsOf, shown } from "../support/fake-slack.ts";
import { runDeskhand } from "../support/program.ts";
import { scratchFolder, silentLog, until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";
import { emptyDatabase } from "./support.ts";

async function backupOf(world) {
  const path = join(scratchFolder(), "backup");
  await backUp(world.url, path);
  return path;
}

/** The database is lost, and a new one takes its place. Slack keeps its posts. */
async function replaceDatabase(world, restore) {
  await world.stop();
  const database = await emptyDatabase();
  const env = { ...world.env, DATABASE_URL: database.url };
  const restored = await restore(database, env);
  const service = await startService(loadConfig(env), { ...database, isDemo: true }, silentLog);
  onTestFinished(() => service.stop());
  const busy =
    "select from inbox where status = 'pending' union all select from outbox where status = 'pending'";
  Object.assign(world, database, {
    serviceUrl: service.url,
    settled: () => until(async () => (await database.rows(busy)).length === 0),
  });
  await world.settled();
  return restored;
}

const has = (world, rows, count = 1) =>
  until(async () => (await world.rows(`select from ${rows}`)).length === count);

/** Stores a payload, and keeps it from the workers until `letGo`. */
async function leaveWaiting(world, payload) {
  await world.rows("alter table inbox alter not_before set default 'infinity'");
  await world.deliver(payload);
}

async function letGo(database) {
  await database.rows("alter table inbox alter not_before set default now()");
  await database.rows("update inbox set not_before = now() where status = 'pending'");
}

test("what was handed out after the backup acts on nobody else", async () => {
  const world = await slackWorld();
  const { slack } = world;
  const cards = () => slack.postsIn("CTRIAGE").filter((post) => !post.thread_ts);
  async function escalateAndAsk(user, customerId) {
    await world.dm(user, "I want to talk to a human");
    await world.dm("USTAFF", `disable customer ${customerId}`);
    await world.dm("USTAFF", "yes");
    return structuredClone(cards().slice(-2));
  }
  const path = await backupOf(world);
  const [card, approval] = await escalateAndAsk("UGUEST", 5);
  const [lost] = await world.rows("select max(id) as id from tickets");

  const { stdout } = await replaceDatabase(world, (_, env) =>
    runDeskhand(["restore", path, "--skip", "500000"], env),
  );
  const [newCard] = await escalateAndAsk("UOTHER", 6);
  const next = Number(/goes on at ticket (\d+)/.exec(stdout)[1]);
  expect(next).toBeGreaterThan(lost.id + 510_000);
  expect(shown(newCard)).toContain(`Ticket #${next} `);

  const under = { channel: "CTRIAGE", thread_ts: card.ts };
  const answers = [
    await world.press("ULEAD", card, "Resolve"),
    await world.press("ULEAD", approval, "Approve"),
    await world.dm("ULEAD", "reply: Hello Gil", under),
    await world.dm("ULEAD", `reply ${lost.id}: Hello Gil`, under),
  ];
  expect(answers.flat().map((post) => [post.channel, shown(post)])).toEqual([
    ["CTRIAGE", expect.stringContaining("I no longer know what that button was for")],
    ["CTRIAGE", "There is no approval 1."],
    ["CTRIAGE", expect.stringContaining("I've sent and changed nothing")],
    ["CTRIAGE", `I can't find ticket ${lost.id}, so I've done nothing.`],
  ]);
  await world.dm("ULEAD", `reply ${next}: Hello Olga`);
  expect(shown(slack.postsIn("DUOTHER").at(-1))).toContain("Hello Olga");
});

test("posts and messages that waited in the backup go out once, whether or not they went after it", async () => {
  const world = await slackWorld({ withModel: true });
  const { slack, model } = world;
  await world.link("CSHARED", 5);
  await world.rows("insert into channel_modes values ('slack:CSHARED', 'draft')");
  for (let count = 0; count < 2; count++)
    await world.dm("UCUSTOMER", "what plan am I on?", { channel: "CSHARED" });
  const drafts = structuredClone(slack.postsIn("CTRIAGE"));
  slack.channels.COPEN.refuses = "not_in_channel";
  await world.mention("UGUEST", "COPEN", "hello");
  slack.channels.COPEN.refuses = undefined;

  const limited = new Set(["DUGUEST", "DUMEMBER", "DUOTHER", "CTRIAGE"]);
  slack.fault("chat.postMessage", {
    status: 429,
    times: Number.POSITIVE_INFINITY,
    when: ({ channel }) => limited.has(channel),
  });
  model.script(
    Array.from({ length: 400 }, (_, index) => `Paragraph ${index} of a long and winding answer.`).join(
      "\n\n",
    ),
  );
  await world.deliver(slack.event("UGUEST", "What is your policy on returns?"));
  await world.deliver(slack.event("UMEMBER", "hello"));
  await has(world, "inbox where status = 'pending'", 0);
  await world.deliver(slack.event("UOTHER", "I want to talk to a human"));
  await has(
    world,
    "cards join tickets t on t.id = ticket_id where escalation_id is not null and is_current and brief is not null",
  );
  await leaveWaiting(world, slack.event("USTAFF", "What is your policy on shipping?"));
  const path = await backupOf(world);

  for (const channel of ["DUGUEST", "DUOTHER", "CTRIAGE"]) limited.delete(channel);
  model.script("We ship worldwide.", "We ship to every country.");
  await letGo(world);
  await retryFailed(world.db, null);
  for (const draft of drafts) await world.deliver(slack.press("USTAFF", draft, "Send"));
  await has(world, "inbox where status = 'pending'", 0);
  await has(world, "outbox where status in ('pending', 'held')");
  expect(slack.postsIn("DUGUEST").length).toBeGreaterThan(1);
  const before = slack.posts.length;

  const { waiting } = await replaceDatabase(world, async (database) => {
    const restored = await restoreBackup(database.url, path, silentLog);
    limited.clear();
    // As after a long outage: old enough to be given up, and failed too often to be read back again.
    await database.rows(
      "update outbox set created_at = now() - interval '4 days', failures = 9 where lane like 'slack:DUOTHER%'",
    );
    slack.fault("conversations.history", { status: 429, when: ({ channel }) => channel === "DUOTHER" });
    await letGo(database);
    await retryFailed(database.db, null);
    return restored;
  });

  expect(waiting).toEqual({ postsToReadBack: 7, postsInDoubt: 0, messages: 1, approvalsInDoubt: [] });
  await world.press("USTAFF", drafts[0], "Send");
  await world.press("USTAFF", drafts[1], "Edit");
  await world.send(slack.submit("USTAFF", "A correction."));
  expect(slack.posts.slice(before).map((post) => [post.channel, shown(post)])).toEqual([
    ["DUMEMBER", expect.stringContaining("Hello")],
    ["CSHARED", "A correction."],
  ]);

  const card = slack
    .postsIn("CTRIAGE")
    .find((post) => buttonsOf(post).some(({ text }) => text.text === "Claim"));
  const [reply] = await world.dm("ULEAD", "reply: Found again", { channel: "CTRIAGE", thread_ts: card.ts });
  expect([reply.channel, shown(reply)]).toEqual(["DUOTHER", expect.stringContaining("Found again")]);
});

test("a plug-in's call that may have run after the backup does not run again unseen", async () => {
  const plugin = await httpPlugin(["refund"]);
  const world = await slackWorld({ withModel: true, policy: { mcpServers: { shop: { url: plugin.url } } } });
  const { slack, model } = world;
  for (const account of ["A", "B"]) {
    model.script(callTool("shop__refund", { account }), "");
    await world.dm("USTAFF", "Summarise and sort out the gift wrap");
  }
  const [granted, undecided] = structuredClone(slack.postsIn("CTRIAGE"));
  await leaveWaiting(world, slack.press("ULEAD", granted, "Approve"));
  const path = await backupOf(world);
  await letGo(world);
  await world.settled();

  const { waiting } = await replaceDatabase(world, async (database) => {
    const restored = await restoreBackup(database.url, path, silentLog);
    await letGo(database);
    return restored;
  });
  expect(waiting.approvalsInDoubt).toEqual(["1", "2"]);
  expect(shown(slack.postsIn("CTRIAGE")[0])).toContain("may or may not have happened");
  expect(slack.posts.filter((post) => post.thread_ts === undecided.ts).map(shown)).toEqual([
    expect.stringContaining("Approval 2 may have been decided and run"),
  ]);
  await world.press("ULEAD", undecided, "Approve");
  expect(plugin.calls.map((call) => call.arguments.account)).toEqual(["A", "B"]);
});

test("a change that was refused after the backup is asked about again, and a confirmed plug-in call lapses", async () => {
  const plugin = await httpPlugin(["note"]);
  const policy = { mcpServers: { shop: { url: plugin.url, tools: { note: { approval: false } } } } };
  const world = await slackWorld({ withModel: true, policy });
  await world.link("UCUSTOMER", 5);
  await world.dm("UCUSTOMER", "change my email to wrong@typo.example");
  world.model.script(callTool("shop__note", { account: "unheard of" }), "");
  const [question] = structuredClone(await world.dm("USTAFF", "Summarise customer 5's problems"));
  const path = await backupOf(world);
  await world.dm("UCUSTOMER", "no, cancel that");
  await world.press("USTAFF", question, "Confirm");

  await replaceDatabase(world, (database) => restoreBackup(database.url, path, silentLog));
  await world.dm("UCUSTOMER", "ok thanks");
  expect(shown((await world.dm("UCUSTOMER", "yes"))[0])).toMatch(/haven't done anything yet.*wrong@typo/s);
  expect(shown((await world.press("USTAFF", question, "Confirm"))[0])).toContain("expired");
  expect(plugin.calls).toHaveLength(1);
});
