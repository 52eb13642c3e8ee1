import { describe, expect, test } from "vitest";
import { readConsent } from "../../../graphs/support/understand/consent.ts";
import { emailOf } from "../../contract/records.ts";
import { stage } from "../../desk/stage.ts";
import { shown } from "../../support/fake-slack.ts";
import { gate, until } from "../../support/servers.ts";
import { slackWorld, terminalWorld } from "../../support/world.ts";

const ON_FILE = "dana.whitfield@example.com";
const CHANGE = "change my email to wrong@typo.example";

async function linkedWorld(options = {}) {
  const world = await slackWorld(options);
  await world.link("UCUSTOMER", 5);
  return Object.assign(world, { say: (text) => world.dm("UCUSTOMER", text) });
}

describe("reading an answer", () => {
  test.each([
    "Yes, please go ahead and make that change.",
    "yes indeed",
    "Yes please, thank you very much!",
    "Yep, that’s the one",
    "Sure thing",
    "please do",
    "That's correct, thanks",
    "Yes, I'd like to make that change",
    "No problem, go ahead",
    "I don't mind",
    "yes please :slightly_smiling_face:",
    ":+1::skin-tone-3:",
    "👍🏽",
    "*YES*",
    "sí",
    "ja bitte",
    "Yes. Thanks for your help!",
    "Yes, not a problem",
    "Yes, go ahead and change it to that",
    "yes that's the right email",
    "yeah, update my email address please",
    "correct, thank you",
    "you can go ahead with the change",
    "yes it is",
    "yes sir, kindly proceed",
    "Yes, that is my new email address",
    "Yes, confirm it",
    "yes, it's ok",
    "correct, please go ahead",
  ])("%j is a yes", (text) => {
    expect(readConsent(text)).toMatchObject({ answer: "yes", rest: "" });
  });

  test.each([
    ["ok", "mild yes"],
    ["sounds good to me", "mild yes"],
    ["That would be great, thanks", "mild yes"],
    ["great, thanks", "praise"],
    ["Good", "praise"],
    ["that's ok, thanks", "praise"],
    ["no, cancel that", "no"],
    ["actually I do mind", "no"],
    ["please don't go ahead", "no"],
    ["that's not correct", "no"],
    ["yeah no", "no"],
    ["I don't want to change it", "no"],
    ["that is the wrong email", "no"],
    ["yeah right", "no"],
    ["ok 👎", "no"],
    ["I've changed my mind", "no"],
    ["no, the other address", "no"],
    ...[
      "Nein, danke",
      "non merci",
      "No, gracias",
      "no grazie",
      "Não",
      "nee",
      "Нет, не надо",
      "いいえ",
      "不用了",
    ].map((text) => [text, "no"]),
  ])("%j is read as: %s", (text, answer) => {
    expect(readConsent(text)?.answer).toBe(answer);
  });

  test("what follows a yes is kept", () => {
    expect(readConsent("sure, it's Chrome 120")).toMatchObject({ answer: "yes", rest: "it's Chrome 120" });
  });

  test.each([
    "right, I would change that",
    "yes?",
    "yes, but use the other address",
    "yes, tomorrow",
    "yes if it is free",
    "yes, change it back",
    "ok wait",
    "please correct the email",
    "kindly correct",
    "correct pls",
    "ok？",
    "¿ok",
    "ok got it",
    "Yeah, right email",
    "yeah, right",
    "correct my email",
    "use the correct address",
    "the email is correct",
    "is this the correct email",
    "is that ok",
    "I want to make sure",
    "I'd like to confirm with her",
    "confirm my number",
    "I do",
    "change that",
    "you do it",
    "~yes~",
    "> yes",
    "ok 😡",
    "thanks",
    "",
    "no emails are arriving",
    "no invoices since March",
    "ok and how do I add a teammate?",
    "not working",
    "yeah she was charged twice last month",
    "cancel my subscription",
    "cancel my order",
    "right now the export fails",
    "wrong currency on the receipt",
  ])("%j is no answer", (text) => {
    expect(readConsent(text)).toBeNull();
  });
});

test("in doubt the bot asks again, and a yes to that counts", async () => {
  const world = await terminalWorld();
  await world.ask(5, CHANGE);
  for (const text of [
    "great, thanks",
    "thanks",
    "hmm, I suppose",
    "yes but not yet",
    "ok thanks",
    "yeah thanks",
    "ok 👍",
    "yes, change my phone number",
    "yes, and don't do it yet",
    "yes, but only once my new mailbox has been set up",
  ]) {
    expect((await world.ask(5, text)).text, text).toMatch(/haven't done anything yet.*wrong@typo\.example/s);
  }
  for (const text of ["yes, then change it back", "yes and I need to check with my manager first"]) {
    await world.ask(5, CHANGE, text);
    await world.ask(5, text, text);
    expect(await emailOf(world, 5), text).toBe(ON_FILE);
  }
  await world.ask(5, CHANGE);
  await world.ask(5, "show my tickets");
  expect((await world.ask(5, "yes")).text).toContain("haven't done anything yet");
  expect(await emailOf(world, 5)).toBe(ON_FILE);
  await world.ask(5, "Yes, please update my email address.");
  expect(await emailOf(world, 5)).toBe("wrong@typo.example");
});

test.each([
  ["Resolve", "great, thanks"],
  ["Resolve", "Good"],
  ["Hand back", "ok"],
])("a no is heard while a person has the chat, so after %s, %j changes nothing", async (ending, answer) => {
  const world = await linkedWorld();
  const [card] = await world.say("I want to talk to a human");
  const question = (await world.say(CHANGE)).find(({ channel }) => channel === "DUCUSTOMER");
  await world.press("ULEAD", card, "Claim");
  await world.say("no, cancel that");
  await world.press("ULEAD", card, ending);
  for (const text of [answer, "yes"]) await world.say(text);
  expect((await world.press("UCUSTOMER", question, "Confirm")).map(shown)).toEqual([
    expect.stringContaining("already said no"),
  ]);
  expect(await emailOf(world, 5)).toBe(ON_FILE);
});

test("a yes that follows what staff said is not an answer to the bot", async () => {
  const world = await linkedWorld();
  const [card] = await world.say("I want to talk to a human");
  await world.say(CHANGE);
  await world.dm("ULEAD", "reply: Is all well now?", { channel: "CTRIAGE", thread_ts: card.ts });
  await world.press("ULEAD", card, "Hand back");
  expect(shown((await world.say("yes"))[0])).toContain("haven't done anything yet");
  expect(await emailOf(world, 5)).toBe(ON_FILE);
});

describe("a question that was not delivered cannot be answered", () => {
  test("when a takeover has dropped it", async () => {
    const world = await linkedWorld();
    const [card] = await world.say("I want to talk to a human");
    world.slack.fault("chat.postMessage", {
      status: 429,
      times: 99,
      when: ({ text }) => /Shall I/.test(text),
    });
    await world.deliver(world.slack.event("UCUSTOMER", CHANGE));
    await until(async () => (await world.rows("select from outbox where failures > 0")).length > 0);
    await world.press("ULEAD", card, "Claim");
    await world.press("ULEAD", card, "Hand back");
    expect((await world.say("yes")).map(shown)).toEqual([expect.stringContaining("Nothing is waiting")]);
    expect(await emailOf(world, 5)).toBe(ON_FILE);
  });

  test("when the yes was written before it arrived", async () => {
    const world = await linkedWorld();
    const slow = gate();
    world.slack.fault("users.info", { before: slow.wait });
    for (const text of [CHANGE, "yes"]) await world.deliver(world.slack.event("UCUSTOMER", text));
    slow.open();
    await world.settled();
    expect(shown(world.slack.posts.at(-1))).toContain("haven't done anything yet");
    expect(await emailOf(world, 5)).toBe(ON_FILE);
  });

  test("when it is a draft; and an edit of the draft cannot leave the question out", async () => {
    const { world, front, back, last } = await stage();
    await world.link("UCUSTOMER", 5);
    await front.start("lead", "@bot mode draft");
    const thread = await front.start("customer", CHANGE);
    await front.write("customer", thread, "@bot yes");
    expect(await emailOf(world, 5)).toBe(ON_FILE);
    await back.press("staff", back.cards()[0], "Edit", "Shall we carry on?");
    expect(last(front, thread).text).toMatch(/carry on.*wrong@typo\.example/s);
  });
});

test("an address that another customer has waits for a lead, who alone hears whose it is", async () => {
  const world = await linkedWorld();
  const taken = await emailOf(world, 6);
  await world.say(`change my email to ${taken.toUpperCase()}`);
  const [card, reply] = await world.say("yes");
  expect(shown(card)).toContain("Customer 6 already has that address");
  expect(shown(reply)).toMatch(/^That needs a lead's approval/);
  expect(JSON.stringify(world.slack.postsIn("DUCUSTOMER").map(shown))).not.toMatch(/customer 6|already/i);
  expect(await emailOf(world, 5)).toBe(ON_FILE);
  await world.press("ULEAD", card, "Approve");
  expect(await emailOf(world, 5)).toBe(taken.toUpperCase());
});
