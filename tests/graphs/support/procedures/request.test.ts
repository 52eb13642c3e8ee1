import { expect, test } from "vitest";
import { askedBeside } from "../../../../graphs/support/understand/procedures/beside.ts";
import { embedExamples } from "../../../../graphs/support/understand/procedures/by-meaning.ts";
import { procedureAskedFor } from "../../../../graphs/support/understand/procedures/request.ts";
import { CANCEL, classifier, procedure, REFUND, RETURN, read } from "./fixtures.ts";

const TRACK = procedure("Track a parcel", "The customer asks where their delivery is.", [
  "Where is my parcel?",
  "Has my order shipped yet?",
  "When will my package arrive?",
]);
const RENEWAL = procedure("Turn off auto-renewal", "The member does not want their plan to renew.", [
  "Don't renew my plan",
  "Switch off automatic renewal",
  "Stop my membership from renewing",
]);

const BIN = procedure("Report a missed bin collection", "A resident's rubbish was not collected.", [
  "My bin wasn't emptied",
  "You missed our recycling this week",
  "The rubbish has not been collected",
  "They never came",
]);
const INVOICE = procedure("Resend an invoice", "The customer wants a copy of an invoice.", [
  "Please send me my last invoice",
  "I need a copy of the March invoice",
]);

async function outcome(text, procedures, embedder = null) {
  const asked = await procedureAskedFor(read(text), procedures, { classifier, embedder });
  return asked ? `${asked.isSure ? "starts" : "offers"} ${asked.procedure.name}` : "nothing";
}

test.each([
  ["pls scrap the order i made yesterday", "starts cancel"],
  ["cancle my oder", "starts cancel"],
  [
    "Hi! I bought a display on Monday but we have one. Could you cancel the order? Thanks, Jo",
    "starts cancel",
  ],
  ["I placed an order this morning. Please cancel it.", "starts cancel"],
  ["I no longer need the stuff I ordered", "starts cancel"],
  ["cancel 1043", "starts cancel"],
  ["you took the money twice!!", "starts refund"],
  ["there are two charges for one order", "starts refund"],
  ["I'd like to return the jacket I got last week", "starts return"],
  ["how do I cancel my order?", "offers cancel"],
  ["cancel the wall display I ordered", "offers cancel"],
  ["Please cancel my order. Separate issue: I can't log in to the dashboard", "offers cancel"],
  ["Cancel the badge reader", "offers cancel"],
  ["cancel the wall display please", "offers cancel"],
  ["I no longer need the lamp I bought, can you cancel it?", "offers cancel"],
  ["cancel 1044 and 1043", "starts cancel"],
  ["refund the duplicate CH-702", "starts refund"],
  ["cancel the display and refund the double charge on the lamp", "starts refund"],
  ["if possible, please cancel my order", "starts cancel"],
  ["I said cancel my order!", "starts cancel"],
  ['cancel my "desk lamp" order', "starts cancel"],
  ["cancel order 1043 if it hasn't shipped", "offers cancel"],
  ["If it's not here by Monday, cancel my order", "offers cancel"],
  ["ship order 1043 today, otherwise cancel it", "offers cancel"],
  ["cancel order 1043. actually no, don't", "offers cancel"],
  ["my manager said: cancel order 1043", "offers cancel"],
  ["if order 1043 doesn't ship by friday I'll cancel it", "nothing"],
  ['my colleague said "cancel order 1043" but I want to keep it, where is it?', "nothing"],
  ['there is a link, "Please cancel my order", that does nothing', "nothing"],
  ["cancel", "nothing"],
  ["I want to place an order", "nothing"],
  ["cancel my subscription", "nothing"],
  ["I ordered a lamp. Also cancel my subscription", "nothing"],
  ["in order to cancel my plan what do I do", "nothing"],
  ["where is my order", "nothing"],
  ["my order has not shipped", "nothing"],
  ["cancel my request", "nothing"],
  ["don't cancel my order", "nothing"],
  ["why was my order cancelled?", "nothing"],
  ["what is your cancellation policy?", "nothing"],
  ["if I cancel my order do I get a refund?", "nothing"],
  ["the cancel button on the order page is broken", "nothing"],
  ["I got two emails", "nothing"],
  ["I wasn't charged twice", "nothing"],
  ["refund my payment", "nothing"],
  ["the api returns a 500", "nothing"],
  ["I want to talk to a human about cancelling my order", "nothing"],
  ["> Please cancel my order", "nothing"],
])("%j %s", async (text, expected) => {
  expect(await outcome(text, [CANCEL, REFUND, RETURN])).toBe(expected);
});

test.each([
  ["wheres my package", "starts track"],
  ["my parcel arrived damaged", "nothing"],
  ["I do not want my membership to renew", "starts turn"],
  ["renew my plan", "nothing"],
  ["garbage not collected!!", "starts report"],
  ["they never came", "starts report"],
  ["the bin has been emptied", "nothing"],
  ["may I have my receipt", "offers resend"],
  ["I need my invoice corrected", "nothing"],
  ["let me report a wrong bill", "nothing"],
  ["turn on auto-renewal", "nothing"],
])("with examples of other kinds, %j %s", async (text, expected) => {
  expect(await outcome(text, [TRACK, RENEWAL, BIN, INVOICE])).toBe(expected);
});

test.each([
  ["please cancel my wholesale order", "starts cancel", "nothing"],
  ["how can I cancel my order", "offers cancel", "nothing"],
  ["please cancel my order", "starts cancel", "starts cancel"],
])("%j %s, and with the operator's look-alikes: %s", async (text, without, withThem) => {
  const narrowed = { ...CANCEL, notFor: ["Cancel our wholesale order", "How do I cancel an order?"] };
  expect([await outcome(text, [CANCEL]), await outcome(text, [narrowed])]).toEqual([without, withThem]);
});

const CLASS = procedure("Move a class", "The member wants to move a class booking to another day.", [
  "Can I move my class to another day?",
  "I need to reschedule my booking",
  "I can't make my session, can I change the date?",
]);
const TICKET = procedure("Transfer a ticket", "The buyer wants to give their event ticket to someone else.", [
  "I want to transfer my ticket to a friend",
  "Can I change the name on my ticket?",
]);

test.each([
  ["reschedule my class please", "starts move"],
  ["transfer my ticket", "starts transfer"],
  ["I need to move yoga from the 5th to the 7th", "offers move"],
  ["cant make boxing today, can I rebook", "offers move"],
  ["could my brother use my ticket instead of me?", "offers transfer"],
  ["cancel my class", "nothing"],
  ["transfer my ticket to a human", "nothing"],
  ["can someone call me to reschedule my class", "nothing"],
  ["move my class, real person please", "nothing"],
])("in a trade that the built-in reader does not know, %j %s", async (text, expected) => {
  expect(await outcome(text, [CLASS, TICKET])).toBe(expected);
});

test.each([
  ["Cancel order 1044 and update my email to a@b.com", "update my email to a@b.com", []],
  [
    "cancel order 1044. My email has changed, the new one is a@b.com",
    "My email has changed, the new one is a@b.com",
    [],
  ],
  ["cancel order 1044 and cancel my subscription", "cancel my subscription", []],
  ["any news on ticket 12? Also cancel order 1044", "any news on ticket 12?", []],
  ["cancel order 1044, I was charged twice for the lamp", "", ["refund"]],
  ["cancel my order and refund me", "", []],
  ["cancel order 1044, can you do that?", "", []],
])("beside a cancellation, %j also asks %j and for %j", (text, rest, names) => {
  const beside = askedBeside(CANCEL, text, [REFUND], classifier, read);
  expect([beside.rest, beside.procedures.map(({ name }) => name)]).toEqual([rest, names]);
});

test("its things with another verb do not start it, though an example has that verb too", async () => {
  const appeal = procedure("Appeal a parking fine", "A driver thinks that a parking fine is wrong.", [
    "I want to appeal my parking fine",
    "I got a ticket but I had paid",
    "Please review this penalty",
  ]);
  expect(await outcome("I want to pay my parking fine", [appeal])).not.toContain("starts");
  const restore = procedure("Restore a deleted project", "", ["I deleted a project by mistake"]);
  expect(await outcome("delete my project", [restore])).not.toContain("starts");
  expect(await outcome("I deleted our project by mistake", [restore])).toBe("starts restore");
});

test("a verb is known in any of its forms", async () => {
  const driver = procedure("Add a driver", "", ["Please add a driver to my policy"]);
  expect(await outcome("I need a driver added", [driver])).toBe("starts add");
});

test("of two procedures that fit alike, one is only offered", async () => {
  expect(await outcome("cancel my order", [CANCEL, { ...CANCEL, name: "twin" }])).toBe("offers cancel");
});

const GERMAN = "Ich möchte meine Bestellung stornieren";

function encoder(isBroken = () => false) {
  const vectorOf = (text) =>
    [/cancel (my|an) order|stornieren/i, /subscription|kündigen/].map((idea) => Number(idea.test(text)));
  return {
    name: "fake",
    isReady: true,
    async embed(texts) {
      if (isBroken()) throw new Error("its process ended");
      return texts.map((text) => [...vectorOf(text), 0.3]);
    },
  };
}

test("the encoder offers a procedure in another language, unless another request is nearer", async () => {
  const embedder = encoder();
  await embedExamples([CANCEL], embedder);

  expect(await outcome(GERMAN, [CANCEL])).toBe("nothing");
  expect(await outcome(GERMAN, [CANCEL], embedder)).toBe("offers cancel");
  expect(await outcome("Ich möchte mein Abo kündigen", [CANCEL], embedder)).toBe("nothing");
  expect(await outcome("don't cancel my order", [CANCEL], embedder)).toBe("nothing");
});

test("while the encoder fails the words decide, and it is used once it is back", async () => {
  let isBroken = true;
  const embedder = encoder(() => isBroken);
  expect(await outcome(GERMAN, [CANCEL], embedder)).toBe("nothing");
  expect(await outcome("cancel my order", [CANCEL], embedder)).toBe("starts cancel");

  isBroken = false;
  await expect.poll(() => outcome(GERMAN, [CANCEL], embedder)).toBe("offers cancel");
});
