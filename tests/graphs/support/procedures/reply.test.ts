import { expect, test } from "vitest";
import { replyTo } from "../../../../graphs/support/understand/procedures/reply.ts";
import { CANCEL, classifier, procedure, REFUND, RETURN, read } from "./fixtures.ts";
import { CHARGES, ORDERS, TWICE, wanted } from "./wanted.ts";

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

const FREEZE = procedure("Freeze a membership", "The member wants to pause their membership.", [
  "I want to freeze my membership",
]);
const freeze = (weeks, reason) => [
  wanted("weeks", "integer", null, weeks),
  wanted("reason", "text", null, reason),
];

const WAITING = {
  "which of three": asking,
  "which of one": { ...asking, wanted: order(ORDERS.slice(0, 1)) },
  "which, after other talk": { ...asking, isJustAsked: false },
  "a reason": {
    ...asking,
    procedure: RETURN,
    asked: "reason",
    wanted: [...order(ORDERS, 1042), wanted("reason", "text")],
  },
  "a yes to one of three": confirming,
  "a yes to one of two": { ...confirming, wanted: order(ORDERS.slice(0, 2), 1042) },
  "a yes to a refund": { ...confirming, procedure: REFUND, wanted: charge },
  "which of two alike": {
    ...asking,
    procedure: REFUND,
    asked: "charge",
    wanted: [wanted("charge", "id", TWICE)],
  },
  "a code": { ...asking, asked: "booking", wanted: [wanted("booking reference", "id")] },
  "how many weeks": { ...asking, procedure: FREEZE, asked: "weeks", wanted: freeze(null, null) },
  "a yes to a freeze": { ...confirming, procedure: FREEZE, wanted: freeze(3, "work") },
  "a lead who was just asked": { ...confirming, procedure: REFUND, waitsFor: "approval", wanted: charge },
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
    miss: ["I don't know", "the wall one", "cancel it", "yes", "1042 and 1043"],
    "miss several": ["both", "all of them please"],
    "reject options": ["neither, it's the kettle", "none of these", "mine is not on that list"],
    chase: ["hang on a sec", "has it shipped yet?"],
    nothing: [
      "how long do refunds take?",
      "my login is broken too",
      "has 1043 shipped yet?",
      "I get error 500 when I sign in",
      "I want to speak to a human",
      "> never mind",
    ],
  },
  "which of one": { "give 1042": ["yes", "that one", "yep, cancel it"], miss: ["no"] },
  "which, after other talk": {
    "give 1043": ["1043", "cancel order 1043", "about the cancellation, it's 1043", "the sensor"],
    stop: ["never mind about cancelling the order"],
    nothing: ["2", "never mind", "I don't know", "any news?", "where is order 1043?"],
  },
  "a reason": {
    "give The screen is broken": ["The screen is broken"],
    "give I changed my mind": ["I changed my mind"],
    "give don't need it any more": ["don't need it any more"],
    "give 1043": ["sorry I meant order 1043"],
    "take back order": ["wait, wrong order"],
    stop: ["never mind", "cancel"],
    miss: ["why do you need to know?"],
    chase: ["hang on a sec"],
    nothing: ["how long do refunds take?"],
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
    ],
    miss: ["yes, I already have 2"],
  },
  "a yes to one of two": {
    "give 1043": ["no, the other order", "yes but make it the other one"],
    "take back order": ["wrong one"],
  },
  "a yes to a refund": {
    stop: ["cancel it", "cancel the refund"],
    "give ch_203": ["no, the $49 one"],
    miss: [
      "please don't refund it to my old card",
      "no need to refund shipping",
      "yes please, to my new card ending 4411",
    ],
    nothing: ["refund it", "yes refund the $1,200.50", "I was also charged twice for the sensor"],
  },
  "which of two alike": {
    "give CH-701": ["either one, they're the same", "the older one"],
    "give CH-702": [
      "the later one",
      "the newer one",
      "CH-701 was fine, don't refund that one",
      "don't refund CH-701, refund CH-702",
    ],
    miss: ["my bank shows 249 taken two times??"],
  },
  "a code": {
    "give ABCDEF": ["ABCDEF", "it's ABCDEF"],
    stop: ["STOP"],
    miss: ["dunno", "NOPE"],
  },
  "how many weeks": {
    miss: ["I already told you, broke my ankle", "none of your business", "why do you need to know?"],
    nothing: ["our whole dashboard is down", "I think someone got into my account", "any news on my ticket?"],
  },
  "a yes to a freeze": {
    "give travel": ["change the reason to travel", "no, the reason should be travel", "reason: travel"],
    "give away for 5 weeks": ["change the reason to away for 5 weeks"],
    "take back reason": ["can I change the reason?", "the reason is wrong"],
    miss: ["surgery, can't train"],
    nothing: [
      "go ahead",
      "let's do this",
      "I don't mind at all",
      "I approve the change",
      "👍",
      "no, too expensive",
    ],
  },
  "a lead who was just asked": {
    stop: [
      "actually never mind, my bank has reversed it already",
      "wait, my bank says one is just pending. don't refund it",
      "forget it",
      "no need any more",
    ],
    nothing: ["thanks", "my login is broken too", "how long do refunds take?"],
  },
  "a lead": {
    chase: [
      "any news on the refund?",
      "has my refund been approved",
      "thanks, no rush on the refund",
      "don't forget my refund",
      "still waiting on that duplicate charge",
    ],
    stop: ["forget the refund", "I don't need the refund any more"],
    "give ch_203": ["sorry, the duplicate is ch_203"],
    nothing: [
      "never mind",
      "ch_203",
      "any news on my ticket?",
      "stop charging my card",
      "please don't refund it to my old card",
      "no need to refund shipping",
      "I was also charged twice for the sensor",
      "how long do refunds take?",
      "thanks",
    ],
  },
};

const rows = Object.entries(CASES).flatMap(([state, byReply]) =>
  Object.entries(byReply).flatMap(([reply, texts]) => texts.map((text) => [state, text, reply])),
);

test.each(rows)("waiting for %s, %j is: %s", (state, text, expected) => {
  const {
    does,
    values = {},
    name = [],
    wantsSeveral,
  } = replyTo(WAITING[state], text, read(text), classifier);
  expect([does, Object.values(values), name, wantsSeveral ? "several" : []].flat().join(" ")).toBe(expected);
});
