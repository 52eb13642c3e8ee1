import { randomUUID } from "node:crypto";
import { text as readText } from "node:stream/consumers";
import { expect, test } from "vitest";
import { findCustomer } from "../../src/customers/store.ts";
import { setMode } from "../../src/desk/channels.ts";
import { readStatus } from "../../src/health/status.ts";
import { DAY_MS } from "../../src/infra/time.ts";
import { eraseCustomer } from "../../src/transfer/erasure/erase.ts";
import { exportRecords } from "../../src/transfer/export.ts";
import { prune } from "../../src/transfer/retention.ts";
import { inboxOf } from "../app/inbox/desk.ts";
import { gymWorld } from "../procedures/gym.ts";
import { buttonsOf, shown } from "../support/fake-slack.ts";
import { slackWorld } from "../support/world.ts";
import { stage } from "./stage.ts";

const INVOICE = "How do I download an invoice?";
const PLAN = "what plan am I on?";
const GRANT = "Let it answer by itself";

/** Every customer and guest asks in a channel that is in draft mode. */
async function draftWorld(autonomy, options = {}) {
  const world = await slackWorld({ policy: { autonomy }, ...options });
  await world.mention("ULEAD", "COPEN", "mode draft");
  const inTriage = (words) => world.slack.postsIn("CTRIAGE").filter((post) => shown(post).includes(words));
  const ask = (user, text) => world.mention(user, "COPEN", text);
  return Object.assign(world, {
    inTriage,
    /** The answer, or undefined when it is held. */
    ask: async (user, text) => (await ask(user, text)).find(({ channel }) => channel === "COPEN"),
    async draft(label, typed?) {
      const [card] = await ask("UGUEST", INVOICE);
      await world.press("USTAFF", card, label);
      if (typed) await world.send(world.slack.submit("USTAFF", typed));
    },
    tell: async (user, text) => (await world.dm(user, text)).map(shown).join("\n"),
    audited: async () =>
      (await world.rows("select * from audit_log where action like '%topic' order by id")).map(
        ({ actor, action, outcome }) => `${actor} ${action} ${outcome}`,
      ),
  });
}

test("a topic is proposed once for each record that it earns, and answers by itself only on a lead's word", async () => {
  const world = await draftWorld({ drafts: 2 });
  const proposals = () => world.inTriage("could answer by itself");
  await world.draft("Edit", "Ask your accountant.");
  await world.draft("Send");
  expect(proposals()).toEqual([]);
  await world.draft("Send");
  await world.draft("Send");
  expect(proposals().map(shown)).toEqual([
    expect.stringContaining("Of its last 2 drafts, staff sent 2 unchanged, edited 0 and discarded 0."),
  ]);
  expect((await readStatus(world.db)).topics).toHaveLength(1);
  await world.fire("digest");
  expect(world.inTriage("Waiting for a lead: 1 topic.")).toHaveLength(1);

  const declined = structuredClone(proposals()[0]);
  await world.press("USTAFF", declined, GRANT);
  await world.press("ULEAD", declined, "Keep drafts");
  await world.press("ULEAD", declined, GRANT);
  await world.draft("Send");
  expect(proposals().map((post) => buttonsOf(post).length)).toEqual([0]);
  await world.draft("Send");
  await world.draft("Discard");
  expect(shown(proposals()[1])).toContain("This is no longer proposed.");
  await world.draft("Send");
  await world.draft("Send");

  const leads = await Promise.all(["Ada", "Bo"].map((name) => inboxOf(world, name)));
  const { rows } = await leads[0].json("inbox/decisions");
  const { id, figures } = await leads[0].json(`inbox/decisions/${rows[0].key}`);
  expect([rows.length, figures]).toEqual([1, expect.stringContaining("sent 2 unchanged")]);
  const answers = await Promise.all(
    leads.map((lead) => lead.call("queue", { action: "grant_topic", id, key: randomUUID() })),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(shown(await world.ask("UGUEST", INVOICE))).toContain("invoice");
  expect(await world.ask("UGUEST", `${INVOICE} And do you sell gift cards for llamas?`)).toBeUndefined();
  expect(await world.ask("UGUEST", `${INVOICE} Also, how do I reset my password?`)).toBeUndefined();
  await world.tell("ULEAD", "pause");
  expect(await world.ask("UGUEST", INVOICE)).toBeUndefined();
  expect(await world.tell("USTAFF", "autonomy")).toMatch(/By itself\W+7\W+1\W+1\W+1/);
  expect((await world.audited()).slice(0, -2)).toEqual([
    "bot propose_topic ok",
    "slack:USTAFF grant_topic refused",
    "slack:ULEAD withdraw_topic ok",
    "slack:ULEAD grant_topic refused",
    "bot propose_topic ok",
    "bot retract_topic ok",
    "bot propose_topic ok",
  ]);
});

test("several unhappy customers or a correction withdraw a topic, and neither erasure nor retention moves its record", async () => {
  const world = await draftWorld({ unhappy_customers: 2 });
  await world.link("UCUSTOMER", 5);
  await world.draft("Send");
  expect(await world.tell("USTAFF", "grant topic 1")).toBe("Only a lead can do that.");
  expect(await world.tell("ULEAD", "grant topic llamas")).toContain("I know no topic “llamas”");
  const [topic] = await world.dm("ULEAD", "answer the invoice questions by yourself from now on");
  await world.press("ULEAD", topic, GRANT);
  const complain = async (user) => world.press(user, await world.ask(user, INVOICE), "Not helpful");
  for (let count = 0; count < 3; count++) await complain("UCUSTOMER");

  const ada = await inboxOf(world, "Ada");
  const before = await ada.json("autonomy");
  expect(before.rows).toMatchObject([
    { isAutomatic: true, figures: expect.stringContaining("1 of 1 customer") },
  ]);
  await eraseCustomer(world.db, await findCustomer(world.db, 5));
  expect(
    await world.rows("select from topic_answers where asker like '%UCUSTOMER' or customer = '5'"),
  ).toEqual([]);
  const periods = { transcripts: 2 * DAY_MS, checkpoints: DAY_MS, finished: DAY_MS };
  expect(await prune(world.db, periods, Date.now() + 3 * DAY_MS)).toMatchObject({
    drafts: 1,
    topic_answers: 0,
  });
  expect(await ada.json("autonomy")).toEqual(before);

  const answer = await world.ask("UGUEST", INVOICE);
  await world.mention("UGUEST", "COPEN", "that didn't help", { thread_ts: answer.thread_ts });
  const [withdrawal] = world.inTriage("is back in drafts");
  expect(shown(withdrawal)).toContain("Within 14 days, 2 of 2 customers said “not helpful”");
  expect(await world.ask("UGUEST", INVOICE)).toBeUndefined();
  await world.press("ULEAD", withdrawal, "Restore");
  await complain("UMEMBER");
  expect(world.inTriage("is back in drafts")).toHaveLength(1);

  await world.dm("ULEAD", INVOICE);
  const [preview] = await world.dm("ULEAD", "correct: They are under Billing.");
  await world.press("ULEAD", preview, "Publish");
  expect(world.inTriage("leads corrected 1 answer.")).toHaveLength(1);
  expect(await world.tell("ULEAD", "autonomy 1")).toContain("leads corrected 1 answer");

  await world.db.query(
    "update topic_answers set at = at - interval '91 days', disliked_at = null, corrected_at = null",
  );
  await prune(world.db, periods);
  expect(await world.rows("select outcome from topic_answers order by id")).toEqual([
    { outcome: "unchanged" },
    { outcome: "held" },
    { outcome: "held" },
  ]);
  const [exported] = (await exportRecords(world.url, "topics", "jsonl", readText)).split("\n");
  expect(JSON.parse(exported)).toMatchObject({
    is_automatic: false,
    unchanged: 1,
    automatic: 5,
  });
});

test("on Teams a lead grants a kind of request, and a bad rating counts against it", {
  tags: ["long"],
}, async () => {
  const { world, front, back, last } = await stage("teams", "teams", { policy: { autonomy: { drafts: 1 } } });
  await front.start("lead", "@bot mode draft");
  await front.start("customer", PLAN);
  await back.press("staff", back.cards().at(-1), "Send");
  await back.press("lead", back.cards().at(-1), GRANT);
  const thread = await front.start("customer", PLAN);
  expect(last(front, thread).text).toContain("premium");

  await front.write("customer", thread, "I want to talk to a person");
  const card = back.cards().find(({ buttons }) => buttons.includes("Resolve"));
  await back.press("staff", card, "Claim");
  await back.press("staff", card, "Resolve");
  await front.press("customer", last(front, thread), "Bad");
  const { rows } = await (await inboxOf(world, "Ada")).json("autonomy");
  expect(rows[0]).toMatchObject({
    name: "Account details",
    figures: expect.stringContaining("1 of 1 customer"),
  });
});

test("a model's answer skips the draft only when a granted page is behind it, and no lead has paused meanwhile", {
  tags: ["long"],
}, async () => {
  const world = await draftWorld({}, { withModel: true });
  const fromPage = "Open Settings → Billing → Invoices and choose Download PDF beside the month you need.";
  world.model.script(fromPage, fromPage, "Happy to help with anything else.");
  await world.draft("Send");
  await world.tell("ULEAD", "grant topic invoices");
  expect(shown(await world.ask("UGUEST", INVOICE))).toContain("Download PDF");
  expect(await world.ask("UGUEST", INVOICE)).toBeUndefined();
  expect(shown(world.inTriage("Happy to help")[0])).not.toContain("Topic");

  world.model.script(async () => {
    await world.db.query("insert into pause default values");
    return fromPage;
  });
  expect(await world.ask("UGUEST", INVOICE)).toBeUndefined();
  expect(world.inTriage("waits for you").map(shown).at(-1)).toContain("Topic 1: Help page");
});

test("all the steps of a procedure are one topic", async () => {
  const world = await gymWorld();
  await setMode(world.db, "slack:DUCUSTOMER", "draft", "command line");
  await world.dm("UCUSTOMER", "I want to quit the gym", { channel: "DUCUSTOMER" });
  expect(shown(world.lastCard())).toContain("Topic 1: Procedure “End a membership”");
  await world.press("USTAFF", world.lastCard(), "Send");
  await world.dm("ULEAD", "grant topic end a membership");
  expect(await world.askToEnd(501)).toContain("End the Silver plan");
  expect(await world.say("yes")).toContain("Card 501 has ended.");
});
