import type { IntentClassifier } from "../../../src/domain/intent.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { handsOver, withoutLabels } from "../../../src/domain/quotes.ts";
import { wordsOf } from "../../../src/domain/words.ts";
import { CONTRAST, withEmojiSpoken } from "./clauses.ts";

// A pasted mail holds more than its request.

const QUOTED_LINE = /^\s*>.*$/gm;
/** Where mail programs begin a quoted mail. */
const END_OF_OWN_WORDS =
  /^(?:On .{5,200}\n?.{0,100}wrote:|-{2,} ?(?:Original|Forwarded).*|From: .*\n(?:Sent|Date|To): .*) ?$/m;
/** It mostly begins a signature, but people also draw one between two things. */
const RULE = /^(?:--|_{5,}) ?$/m;
const PART = /(?<=\n|[.!?] )/;
const MOST_SIGNATURE_PARTS = 14;
/** Of the informative ones, as in "can you take a look at this?" */
const MOST_WORDS_THAT_POINT = 2;
const SURE_REQUEST = 0.8;
const SURE_OF_PERSON = 0.97;

function withoutQuotes(text: string): string {
  return (text.split(END_OF_OWN_WORDS)[0] ?? "").replace(QUOTED_LINE, "").trim();
}

/** What stands under a rule is kept only if it plainly needs a person. */
function aboveRule(text: string, classifier: IntentClassifier): string {
  const [above = "", ...below] = text.split(RULE);
  const needsPerson = (section: string): boolean => {
    const [{ intent, confidence }] = classifier.classify(section, ["end of a request"]).intents;
    return (intent === "human" || intent === "billing_dispute") && confidence >= SURE_OF_PERSON;
  };
  return [above, ...below.slice(0, MOST_SIGNATURE_PARTS).filter(needsPerson)].join("").trim();
}

/** It starts at the first line that reads as part of one, if nothing is plainly asked after that. */
function withoutSignature(text: string, classifier: IntentClassifier): string {
  const parts = text.split(PART);
  let start = parts.length;
  for (let at = parts.length - 1; at > Math.max(parts.length - MOST_SIGNATURE_PARTS, 0); at--) {
    const [{ intent, topic, confidence }] = classifier.classify(parts[at] ?? "", [
      "end of a request",
    ]).intents;
    if (topic === "signature") start = at;
    else if (intent !== "small_talk" && topic !== "record" && confidence >= SURE_REQUEST) break;
  }
  return parts.slice(0, start).join("").trim();
}

/** "Is this fixed?" and "that was fixed, but now this" do not say so. */
function saysItIsSolved(comment: string, classifier: IntentClassifier): boolean {
  const { intents, sure } = classifier.classify(comment);
  return (
    sure &&
    intents.some(({ topic }) => topic === "solved") &&
    intents.every(({ intent }) => intent === "small_talk") &&
    !comment.includes("?") &&
    !CONTRAST.test(comment)
  );
}

/** A comment such as "any idea?" or "thanks in advance" only hands the forward over, and would mislead the reader. */
function besideForward(comment: string, text: string, classifier: IntentClassifier): string {
  if (saysItIsSolved(comment, classifier)) return comment;
  const { intents, sure, urgent } = classifier.classify(comment);
  const intent = sure ? intents[0].intent : null;
  const isShort = wordsOf(comment).length <= MOST_WORDS_THAT_POINT && !/\d/.test(comment);
  if (intent === "human" || (intent && intent !== "small_talk" && !isShort)) return comment;
  const saysMore = urgent || intent === "report_problem" || intent === "billing_dispute";
  const onlyPoints = (isShort || intent === "small_talk") && !saysMore;
  return (onlyPoints && text.match(QUOTED_LINE)?.join("\n").trim()) || text;
}

/** The writer's own words. Where those only point at the rest, as "see below" does, it is all of the message. */
export function requestIn(written: string, classifier: IntentClassifier): string {
  const text = withEmojiSpoken(withoutLabels(written));
  const unquoted = aboveRule(withoutQuotes(text), classifier);
  const own = withoutSignature(unquoted, classifier);
  if (own === text.trim()) return own;
  if (handsOver(written)) return besideForward(own, text, classifier);
  const { intents, sure } = classifier.classify(own, ["problem"]);
  const onlyPoints =
    ["greeting", "lead_in", "chat"].includes(intents[0].topic) || (!sure && !own.includes("?"));
  if (!onlyPoints) return own;
  return own === unquoted ? text.trim() : unquoted;
}

/** The sentences that ask something. */
export function questionsIn(text: string): string {
  return text.split(PART).filter(isQuestion).join("").trim() || text;
}
