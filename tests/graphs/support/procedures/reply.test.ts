import { expect, test } from "vitest";
import { replyTo } from "../../../../graphs/support/understand/procedures/reply.ts";
import { CANCEL, classifier, REFUND, RETURN, read } from "./fixtures.ts";
import { CHARGES, ORDERS, wanted } from "./wanted.ts";

const order = (options, current = null) => [wanted("order number", "integer", options, current)];
const asking = {
  procedure: CANCEL,
  waitsFor: "value",
  asked: "order",
  wanted: order(ORDERS),
  isJustAsked: true,
};
const confirming = { ...asking, waitsFor: "consent", asked: null, wanted: order(ORDERS, 1042) };
const charge = [wanted("charge", "id", CHARGES, "ch_204")];

const WAITING = {
  "which of three": asking,
  "which of one": { ...asking, wanted: order(ORDERS.slice(0, 1)) },
  "which, days ago": { ...asking, isJustAsked: false },
  "a reason": {
    ...asking,
    procedure: RETURN,
    asked: "reason",
    wanted: [...order(ORDERS, 1042), wanted("reason", "text")],
  },
  "a yes to one of three": confirming,
  "a yes to one of two": { ...confirming, wanted: order(ORDERS.slice(0, 2), 1042) },
  "a yes to a refund": { ...confirming, procedure: REFUND, wanted: charge },
  "a lead": { ...confirming, procedure: REFUND, waitsFor: "approval", wanted: charge, isJustAsked: false },
};

const CASES = {
  "which of three": {
    "give 1043": [
      "1043",
      "the second one",
      "cancel the sensor please",
      "hmm I think it's #1043?",
      "not 1042, 1043",
    ],
    "give 9999": ["9999"],
    stop: ["never mind", "forget it", "actually keep it", "stop", "oh nvm, my wife wants it after all"],
    miss: ["I don't know", "the wall one", "cancel it", "yes", "both", "1042 and 1043"],
    nothing: [
      "how long do refunds take?",
      "my login is broken too",
      "has 1043 shipped yet?",
      "I get error 500 when I sign in",
      "I want to speak to a human",
      "hang on a sec",
      "> never mind",
    ],
  },
  "which of one": { "give 1042": ["yes", "that one", "yep, cancel it"], miss: ["no"] },
  "which, days ago": {
    "give 1043": ["cancel order 1043", "about the cancellation, it's 1043"],
    stop: ["never mind about cancelling the order"],
    nothing: ["1043", "never mind", "I don't know", "any news?", "where is order 1043?"],
  },
  "a reason": {
    "give The screen is broken": ["The screen is broken"],
    "give I changed my mind": ["I changed my mind"],
    "give don't need it any more": ["don't need it any more"],
    "give 1043": ["sorry I meant order 1043"],
    "take back order": ["wait, wrong order"],
    stop: ["never mind", "cancel"],
    nothing: ["why do you need to know?"],
  },
  "a yes to one of three": {
    "give 1044": [
      "sorry I meant 1044",
      "no, the wall mount",
      "yes but 1044",
      "no, 3",
      "I said 1042 but meant 1044",
    ],
    "take back order": [
      "no, the other order",
      "wrong one",
      "not 1042",
      "that's the wrong order",
      "that's not the right order",
    ],
    stop: ["never mind", "actually keep it"],
    nothing: [
      "yes",
      "no",
      "no thanks",
      "yes, cancel 1042",
      "cancel it",
      "yes the wall display",
      "is there a fee?",
      "yes, I ordered the wrong one",
      "sure, I don't need it any more",
      "yes, I already have 2",
    ],
  },
  "a yes to one of two": {
    "give 1043": ["no, the other order", "yes but make it the other one"],
    "take back order": ["wrong one"],
  },
  "a yes to a refund": {
    stop: ["cancel it", "cancel the refund"],
    "give ch_203": ["no, the $49 one"],
    nothing: ["refund it", "yes refund the $1,200.50"],
  },
  "a lead": {
    chase: [
      "any news on the refund?",
      "has my refund been approved",
      "still waiting on that duplicate charge",
    ],
    stop: ["forget the refund", "I don't need the refund any more"],
    "give ch_203": ["sorry, the duplicate is ch_203"],
    nothing: [
      "never mind",
      "ch_203",
      "any news on my ticket?",
      "stop charging my card",
      "how long do refunds take?",
      "thanks",
    ],
  },
};

const rows = Object.entries(CASES).flatMap(([state, byReply]) =>
  Object.entries(byReply).flatMap(([reply, texts]) => texts.map((text) => [state, text, reply])),
);

test.each(rows)("waiting for %s, %j is: %s", (state, text, expected) => {
  const { does, values = {}, name = [] } = replyTo(WAITING[state], text, read(text), classifier);
  expect([does, Object.values(values), name].flat().join(" ")).toBe(expected);
});
