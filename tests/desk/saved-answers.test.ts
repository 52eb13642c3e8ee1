import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findCustomer } from "../../src/customers/store.ts";
import { personalDetailsIn, publicQuestion, withoutAddressing } from "../../src/desk/answers/personal.ts";
import { guessAnswerRequest, readAnswerCommand } from "../../src/desk/answers/requests.ts";
import { allSavedAnswers } from "../../src/desk/answers/store.ts";
import { escapeMarkdown, withoutNeedlessEscapes } from "../../src/domain/formatting.ts";
import { withClient } from "../../src/infra/postgres/database.ts";
import { DAY_MS } from "../../src/infra/time.ts";
import { restoreBackup } from "../../src/transfer/backup/restore.ts";
import { eraseCustomer } from "../../src/transfer/erasure/erase.ts";
import { prune } from "../../src/transfer/retention.ts";
import { runCommand } from "../support/command.ts";
import { shown } from "../support/fake-slack.ts";
import { scratchFolder, silentLog } from "../support/servers.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { terminalWorld } from "../support/world.ts";
import { emptyDatabase } from "../transfer/support.ts";
import { stage } from "./stage.ts";

const REFUND = "How long does a refund take?";
const KNOWN = ["Dana Lee", "Acme", "dana@acme.example"];

test.each([
  ["correct: It takes 3 days.", { name: "correct", ticketId: null, text: "It takes 3 days." }],
  ["Correct 41: one\ntwo", { name: "correct", ticketId: 41, text: "one\ntwo" }],
  ["save answer #41 please", { name: "save_reply", ticketId: 41 }],
  ["answer gap 7: Yes.", { name: "answer_gap", id: "7", text: "Yes." }],
  ["saved answers about VAT", { name: "saved_answers", words: "VAT" }],
  ["no, the right answer is that we ship on Fridays", { name: "correct", text: "We ship on Fridays" }],
  ["fix the bot's answer on 12: 60 days", { name: "correct", ticketId: 12, text: "60 days" }],
  ["that answer was wrong", { name: "correct", text: "" }],
  ["can you use my reply from now on?", { name: "save_reply" }],
  ["what are the biggest gaps in our help pages?", { name: "gaps" }],
  ["no that's outdated, it's under Settings now", { name: "correct", text: "It's under Settings now" }],
  ["nope thats wrong. we take paypal on all plans", { name: "correct", text: "We take paypal on all plans" }],
  ["correct, thanks", null],
  ["correct", null],
  ["it should be urgent", null],
  ["and 2231?", null],
  ["want to edit my personal data", null],
  ["the bot should not answer here", null],
  ["tell them we are on it", null],
  ["that's wrong. what is the refund policy?", null],
  ["remember: Acme is self-hosted on 4.2", null],
  ["how do I correct an invoice?", null],
])("a lead's %j", (text, request) => {
  expect(readAnswerCommand(text) ?? guessAnswerRequest(text)).toEqual(
    request && expect.objectContaining(request),
  );
});

test("greetings, signatures and a story about the asker are taken out, and other details are pointed out", () => {
  const question =
    "Hi there, I'm Dana from Acme. Do you ship to Norway?\nCall me on +44 20 7946 0958.\nThanks, Dana";
  expect(publicQuestion(question, KNOWN)).toBe("Do you ship to Norway?");
  expect(publicQuestion(`${REFUND} I want to talk to a person`, [])).toBe(REFUND);
  expect(withoutAddressing("Hi Sam, it is simple. Open Settings. Best, Alex", [])).toBe(
    "It is simple. Open Settings.",
  );
  expect(withoutAddressing("It is simple. Open Settings.", [])).toBe("It is simple. Open Settings.");
  expect(
    ["Hi Dana, we do.\n\nBest regards,\nLena", "dana, iOS works.", "Yes, we do.", "Hey Siri works too."].map(
      (text) => withoutAddressing(text, KNOWN),
    ),
  ).toEqual(["We do.", "iOS works.", "Yes, we do.", "Hey Siri works too."]);
  const answer =
    "Since 2024 ACME pays $1200. We sent INV-88231 to 12 Mill Road and bo@b.example within 30 days.";
  expect(
    personalDetailsIn(answer, KNOWN)
      .map(({ text }) => text)
      .sort(),
  ).toEqual(["12 Mill Road", "ACME", "INV-88231", "bo@b.example"]);
});

test.each([
  [
    "bo@b.example or https://b.example/pay_by_cheque for R&D",
    "bo@b.example or https://b.example/pay_by_cheque for R&D",
  ],
  ["*terms* <b> &amp;", String.raw`\*terms\* \<b> \&amp;`],
])("%j keeps only the backslashes that it needs", (words, markdown) => {
  expect(withoutNeedlessEscapes(escapeMarkdown(words))).toBe(markdown);
});

describe.each([
  ["slack", []],
  ["teams", ["long"]],
])("on %s", (platform, tags) => {
  test("a lead corrects the bot under a card, saves a reply, an edited draft and a gap's answer", {
    tags,
  }, async () => {
    const { world, front, back, last } = await stage(platform);
    const answerTo = async (text) => last(front, await front.start("customer", text)).text;

    const thread = await front.start("customer", REFUND);
    expect(last(front, thread).text).toContain("5 to 10 business days");
    await front.write("customer", thread, "I want to talk to a person");
    const under = back.under(back.cards().at(-1));
    await back.write("staff", under, "correct: Never.");
    expect(last(back, under).text).toBe("Only a lead can do that.");
    await back.write("lead", under, "correct: Hi Dana, it takes 2 days. Your case is 884213.");
    const first = last(back, under);
    expect(first.text).toContain(`Question: ${REFUND}`);
    expect(first.text).toContain("“884213” in the answer");
    expect(first.text).not.toContain("Dana");
    expect(first.text).toContain("The help page “Refund policy” keeps its text");
    expect(await answerTo(REFUND)).toContain("5 to 10");

    await back.press("lead", first, "Edit answer", "It takes 2 days.");
    const second = last(back, under);
    await back.press("lead", first, "Publish");
    await back.press("staff", second, "Publish");
    expect(await world.rows("select from saved_answers")).toEqual([]);
    await back.press("lead", second, "Publish");
    await back.press("lead", second, "Publish");
    expect(await world.rows("select answer from saved_answers")).toEqual([{ answer: "It takes 2 days." }]);
    expect(last(front, await front.start("customer", REFUND)).text).not.toMatch(/person|pass/);
    expect(await answerTo("how soon do I get my money back?")).toMatch(/^It takes 2 days\./);
    expect(await answerTo(`${REFUND} And how do I download an invoice?`)).toMatch(/2 days.*Download PDF/s);
    expect(await answerTo("What is your refund policy?")).toContain("within 30 days");

    await back.write(
      "lead",
      under,
      "correct: Ask bo@b.example or see https://b.example/pay_by_cheque for R&D",
    );
    const overtaken = last(back, under);
    expect(overtaken.text).toMatch(/bo@b\.example.*b\.example\/pay_by_cheque.*R&(amp;)?D/);
    await back.write("lead", under, "reply: Sorry, it takes 3 days now.");
    await back.write("lead", under, "@bot use my reply as the answer from now on");
    expect(last(back, under).text).toContain("It replaces saved answer 1");
    await back.press("lead", last(back, under), "Publish");
    await back.press("lead", overtaken, "Publish");
    expect(last(back, under).text).toMatch(/has changed since your preview.*Sorry, it takes 3 days/s);
    expect(await world.rows("select id, answer from saved_answers")).toEqual([
      { id: 1, answer: "Sorry, it takes 3 days now." },
    ]);

    await front.start("customer", "Do you ship to Norway?");
    await back.write("lead", under, "gaps");
    await back.press("lead", last(back, under), "Answer gap 1", "We do, by sea.");
    await back.press("lead", last(back, under), "Publish");
    await back.write("lead", under, "gaps");
    expect(last(back, under).text).toContain("missed nothing");
    expect(await answerTo("can you deliver to Norway")).toContain("We do, by sea.");

    await front.start("lead", "@bot mode draft");
    await front.start("customer", "How do I download my invoices?");
    const draft = back.cards().at(-1);
    await back.press("staff", draft, "Edit", "They are under Billing.");
    await back.press("lead", draft, "Save as the answer");
    const preview = last(back, back.under(draft));
    expect(preview.text).toMatch(/download my invoices\?\s+Answer:\s+They are under Billing\./);
    await back.press("lead", preview, "Publish");
    expect(await world.rows("select outcome, corrected_at from topic_answers")).toEqual([
      { outcome: "edited", corrected_at: null },
    ]);

    const held = await front.start("customer", REFUND);
    const outdated = back.cards().at(-1);
    expect(outdated.text).toContain(`Saved answer “${REFUND}”`);
    await back.write("lead", under, "delete answer 1");
    await back.press("staff", outdated, "Send");
    expect(
      front
        .read(held)
        .map(({ text }) => text)
        .join(),
    ).not.toContain("3 days");
    await back.press("staff", outdated, "Edit", "A week.");
    expect(last(front, held).text).toContain("A week.");

    const unknown = await front.start("customer", "Do you sell gift cards for llamas?");
    await back.press("staff", back.cards().at(-1), "Edit", "We don't.");
    expect(last(front, unknown)).toMatchObject({ text: expect.stringContaining("We don't."), buttons: [] });
  });
});

test("in the asker's thread the customer sees no preview, and an erasure takes their name out", async () => {
  const { world, front, last } = await stage("slack");
  const customer = await findCustomer(world.db, 5);
  const [firstName] = customer.name.split(" ");
  const word = firstName.toLowerCase();
  const thread = await front.start("customer", "Do you ship to Norway?");
  await front.write("lead", thread, `We do, ${customer.name}, by ${word}.`);
  const before = front.read(thread).length;
  const [preview, ...others] = await front.write("lead", thread, "@bot save that as the answer");
  expect([preview.channel, others, front.read(thread).length]).toEqual(["DULEAD", [], before]);
  expect(shown(preview)).toContain(`“${customer.name}” in the answer looks like one of the asker's details`);
  await front.write("customer", thread, "@bot correct: Everything is free.");
  expect(await world.rows("select from answer_previews")).toHaveLength(1);
  await world.press("ULEAD", preview, "Publish");
  expect(last(front, await front.start("customer", "Do you ship to Norway?")).text).toContain(firstName);

  await eraseCustomer(world.db, customer);
  expect(shown((await world.dm("UMEMBER", "Do you ship to Norway?"))[0])).toContain(
    `We do, (erased), by ${word}.`,
  );
  expect(await tablesHolding(world, /UCUSTOMER/)).not.toContain("saved_answers");
  expect(await world.rows("select from answer_previews")).toEqual([]);
});

test("with a model, a saved answer is given word for word; it outlasts retention, and is exported, backed up and evaluated", {
  tags: ["long"],
}, async () => {
  const world = await terminalWorld({ withModel: true });
  const publish = async (question, answer) => {
    await world.ask("lead", question, question);
    const { reply } = await world.ask("lead", `correct: ${answer}`, question);
    await world.ask("lead", { text: "", press: reply.at(-1).buttons[0].press }, question);
  };
  await publish(REFUND, "It takes 2 days.");
  const calls = world.model.requests.length;
  expect((await world.ask("guest", "how quickly will I get a refund?")).text).toMatch(/^It takes 2 days\./);
  expect(world.model.requests).toHaveLength(calls);
  await world.ask("guest", "When does the refund land in my bank?", "near");
  expect(JSON.stringify(world.model.requests.slice(calls))).toContain("It takes 2 days.");

  await prune(
    world.db,
    { transcripts: DAY_MS, checkpoints: DAY_MS, finished: DAY_MS },
    Date.now() + 9 * DAY_MS,
  );
  expect(await world.rows("select from answer_previews")).toEqual([]);
  const env = { ...world.env, OPENAI_API_KEY: undefined, OPENAI_BASE_URL: undefined };
  expect((await runCommand(["export", "answers"], env)).stdout).toContain(`1,${REFUND},It takes 2 days.`);
  const file = join(scratchFolder(), "answers.jsonl");
  writeFileSync(file, (await runCommand(["docs", "answers", "--eval"], env)).stdout);
  const passes = async () =>
    JSON.parse((await runCommand(["eval", file, "--json"], env)).stdout).results[0].passed;
  expect(await passes()).toBe(true);
  const backup = join(scratchFolder(), "backup");
  await runCommand(["backup", backup], env);
  const restored = await emptyDatabase();
  await restoreBackup(restored.url, backup, silentLog);
  expect((await withClient(restored.url, allSavedAnswers)).map(({ answer }) => answer)).toEqual([
    "It takes 2 days.",
  ]);
  expect((await world.ask("lead", "delete answer 1")).text).toContain("It takes 2 days.");
  expect(await passes()).toBe(false);
  expect(await world.rows("select action from audit_log where ids ? 'answer_id' order by id")).toEqual([
    { action: "save_answer" },
    { action: "delete_answer" },
  ]);
});
