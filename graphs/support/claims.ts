// A second line of defence, for English: the prompt already tells the model to claim no action.

export type Claim = "action" | "handoff";

const ADVERBS = "(?: (?:just|now|also|already|successfully|gone ahead and|going to|be))*";
const DID = `(?:'ve|'m|'ll|'re| have| am| will| are)?${ADVERBS}`;
const WAS = "(?:(?:has|have)(?: now)? been|will be|(?:is|are) being)(?: successfully)?";
const A_PERSON =
  "(?:colleague|human|person|agent|someone|specialist|manager|supervisor|team|lead|staff|representative)";
const PASSED_ON = "(?:escalat|transferr?|forward|notif|alert|inform)(?:e|ed|ing|y|ied|ying)?";
const FETCHED =
  "(?:get|got|getting|bring|brought|connect|hand|pass|loop|told|tell|ask|flagg?|contact)(?:ed|ing)?";
const CHANGED =
  "(?:open|creat|fil|rais|logg|updat|chang|clos|resolv|cancell?|upgrad|downgrad|refund|credit|issu|process|assign|disabl|approv|revers)(?:ed|ing)";

function patterns(claims: [Claim, string][]): [Claim, RegExp][] {
  return claims.map(([claim, source]) => [claim, new RegExp(`\\b(?:${source})`, "i")]);
}

function spokenBy(speaker: string): [Claim, string][] {
  return [
    ["handoff", `(?:${speaker}${DID}|let me) (?:${PASSED_ON}\\b|${FETCHED}\\b.{0,40}\\b${A_PERSON})`],
    [
      "handoff",
      `(?<=^\\W*)(?:connecting|transferring|escalating|handing|passing|forwarding) (?:you|this|it)\\b`,
    ],
    ["action", "(?<=^\\W*)(?:all )?done\\W*$"],
    ["action", `${speaker}${DID} ${CHANGED}\\b`],
    [
      "action",
      `${speaker}(?:'ll| will)${ADVERBS} (?:refund|credit|reimburse|(?:issue|process|open|create) (?:a|the|your))\\b`,
    ],
  ];
}

/** Staff ask for drafts, in which "we have refunded you" is not the bot's own claim. */
const TO_STAFF = patterns(spokenBy("I"));

const TO_OTHERS = patterns([
  ...spokenBy("(?:I|we)"),
  ["handoff", `${WAS} ${PASSED_ON}\\b`],
  [
    "handoff",
    `${A_PERSON}\\b.{0,30}\\bwill\\b.{0,20}\\b(?:in touch|contact you|reach out|follow up|get back|with you|take over|call you)`,
  ],
  [
    "handoff",
    `${A_PERSON}\\b.{0,20}\\b(?:is|are|will be) (?:joining|on (?:it|the way|their way)|looking|aware)`,
  ],
  ["action", "your (?:e-?mail|phone|name|address|plan|account)\\b.{0,20}\\bis now\\b"],
  ["action", `(?<=^\\W*)(?:refund|ticket|account|e-?mail) ${CHANGED}\\b`],
  ["action", `${WAS} (?!resolved|closed)${CHANGED}\\b`],
  ["action", "(?:you|I|we)(?:'ll| will)\\b.{0,40}\\b(?:refund|money back|reimburs)"],
  ["action", "(?:refund|money)\\b.{0,30}\\b(?:on (?:its|the) way|will be back|approved)"],
]);

const CLAIMS = {
  staff: TO_STAFF,
  /** Of a help page: how things work is no claim, but a hand-off still is. */
  reader: [
    ...TO_STAFF,
    ...TO_OTHERS.filter(([claim]) => claim === "handoff"),
    ...patterns([["action", `(?:has|have)(?: now)? been ${CHANGED}\\b`]]),
  ],
  asker: TO_OTHERS,
};

/** What a sentence says the bot has done or will do, if anything. */
export function claimIn(sentence: string, to: keyof typeof CLAIMS): Claim | null {
  const text = sentence.replaceAll("’", "'");
  return CLAIMS[to].find(([, pattern]) => pattern.test(text))?.[0] ?? null;
}
