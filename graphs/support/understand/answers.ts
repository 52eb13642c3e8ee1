import type { PendingConfirmation } from "../../../src/domain/confirmations.ts";
import type { Intent, IntentClassifier, ScoredIntent } from "../../../src/domain/intent.ts";
import { readConsent, type YesOrNo } from "./consent.ts";
import { CONTACT_FIELDS, readDetails } from "./details.ts";

// What a typed message does to the changes and offers that wait for its writer.

const SHORT_ANSWER_WORDS = 6;
const LOOK_UPS: Intent[] = ["account_info", "ticket_status", "report"];
const SETS_A_CONDITION = /\b(?:first|before|after|once|until|if|unless|back|later)\b/i;

export interface Verdict {
  does: "confirm" | "cancel" | "ask again";
  about: PendingConfirmation[];
}

/** "Yes, and show my tickets" is a yes. "Yes, and use the other address" and "yes, and ask my boss first" are not. */
function isAnotherMatter(rest: string, { args }: PendingConfirmation, classifier: IntentClassifier): boolean {
  const { intents, sure } = classifier.classify(rest);
  const leavesItAlone = ({ intent, topic }: ScoredIntent): boolean =>
    intent === "update_contact"
      ? CONTACT_FIELDS.some((field) => field === topic && !(field in args))
      : LOOK_UPS.includes(intent);
  return sure && intents.every(leavesItAlone) && !readDetails(rest).negated && !SETS_A_CONDITION.test(rest);
}

function isClearYes(
  { answer, isFirm, fields, rest }: YesOrNo,
  one: PendingConfirmation,
  classifier: IntentClassifier,
): boolean {
  // At worst, a misread offer fetches a person.
  if (one.kind === "offer") return true;
  // After a hedge, "ok thanks" acknowledges that nothing was done.
  const isFirmEnough = one.wasAskedAgain ? isFirm : answer !== "praise";
  return (
    one.isJustAsked &&
    isFirmEnough &&
    fields.every((field) => field in one.args) &&
    (rest === "" || isAnotherMatter(rest, one, classifier))
  );
}

/** Null when the message is about nothing that waits. A yes counts only when exactly one thing does. */
export function verdictOn(
  waiting: PendingConfirmation[],
  consent: YesOrNo,
  classifier: IntentClassifier,
): Verdict | null {
  const { answer, rest } = consent;
  // Only a plain yes or no can mean a change that was asked about earlier. An "ok" is about what was said since.
  const reachesBack = answer === "yes" || (answer === "no" && rest === "");
  const about = waiting.filter(
    ({ kind, isJustAsked }) => kind !== "choice" && (isJustAsked || (kind === "change" && reachesBack)),
  );
  const [first, ...others] = about;
  if (!first) return null;
  if (answer === "no") return { does: "cancel", about };
  return {
    does: others.length === 0 && isClearYes(consent, first, classifier) ? "confirm" : "ask again",
    about,
  };
}

/** Whether a message that is no yes and no no may still be meant as one, since it asks for nothing else. */
export function mayBeAnAnswer(text: string, classifier: IntentClassifier): boolean {
  const { intents, sure, urgent } = classifier.classify(text);
  if (urgent || /[\d@]/.test(text)) return false;
  if (sure) return intents.every(({ intent }) => intent === "small_talk");
  const words = text.split(/\s+/);
  const opensWithYes = readConsent(words[0] ?? "")?.answer === "yes";
  return opensWithYes || (words.length <= SHORT_ANSWER_WORDS && !text.includes("?"));
}
