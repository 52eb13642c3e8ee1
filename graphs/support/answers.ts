import type { IntentClassifier } from "../../src/domain/intent.ts";
import type { Waiting } from "../../src/tools/confirmations.ts";
import { type Consent, readConsent } from "./consent.ts";
import { readDetails } from "./details.ts";

// What a typed message does to the changes and offers that wait for its writer.

const SHORT_ANSWER_WORDS = 6;

export interface Verdict {
  does: "confirm" | "cancel" | "ask again";
  about: Waiting[];
}

/** "Yes, and show my tickets" is a yes. "Yes, and use the other address" and "yes, and don't do it yet" are not. */
function isAnotherMatter(rest: string, { args }: Waiting, classifier: IntentClassifier): boolean {
  const { intents, sure } = classifier.classify(rest);
  const mayAmend = intents.some(
    ({ intent, topic }) =>
      intent === "small_talk" ||
      (intent === "update_contact" && (topic in args || !/email|phone|name/.test(topic))),
  );
  return sure && !mayAmend && !readDetails(rest).negated;
}

function isClearYes({ answer, fields, rest }: Consent, one: Waiting, classifier: IntentClassifier): boolean {
  // At worst, a misread offer fetches a person.
  if (one.kind === "offer") return true;
  return (
    one.isJustAsked &&
    answer !== "praise" &&
    fields.every((field) => field in one.args) &&
    (rest === "" || isAnotherMatter(rest, one, classifier))
  );
}

/** Null when the message is about nothing that waits. A yes counts only when exactly one thing does. */
export function verdictOn(
  waiting: Waiting[],
  consent: Consent,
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
