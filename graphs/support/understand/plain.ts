import type { Act } from "../../../src/domain/acts.ts";
import type { Intent } from "../../../src/domain/intent.ts";
import { wordCount } from "../../../src/domain/text.ts";
import type { AboutPerson } from "../memory.ts";
import type { Details } from "./details.ts";
import type { Reading } from "./read.ts";
import { BEYOND_DOUBT } from "./tickets.ts";

const UNMISTAKABLE = 0.9;
const PLAINLY_MEANT = 0.85;
const PLAIN_SMALL_TALK_WORDS = 7;

export interface Setting {
  hasHistory: boolean;
  /** The bot's last answer asked something that code does not wait for. */
  followsQuestion: boolean;
  /** The asker can use a plug-in, which may take returns. */
  hasPlugins: boolean;
}

/** Where a plug-in may take returns, asking for money back can be routine. */
export function isBeyondModel({ type, topic }: Act, hasPlugins: boolean): boolean {
  return type === "dispute" && !(topic === "refund" && hasPlugins);
}

export function isUnmistakable(act: Act, hasPlugins: boolean): boolean {
  return (isBeyondModel(act, hasPlugins) || act.topic === "outage") && act.confidence >= UNMISTAKABLE;
}

/** Its other words are a name to look up, or a word or two that say which way a plan is to change. */
function onlyNames(intent: Intent, { otherWords, ticketIds }: Details): boolean {
  return intent === "change_plan"
    ? otherWords.length <= 2
    : ticketIds.length === 0 && otherWords.every((word) => /^\p{Lu}\p{Ll}/u.test(word));
}

/** Whether code acts at once, though there is a model. Anything else is the model's to decide. */
export function isPlain(
  { acts, isSure, details, request, isByMeaning }: Reading,
  about: AboutPerson,
  { hasHistory, followsQuestion, hasPlugins }: Setting,
): boolean {
  // The model reads another language better, but a person must be reachable without it.
  if (isByMeaning)
    return acts.some(({ type, confidence }) => type === "want_person" && confidence >= PLAINLY_MEANT);
  const callsLeadsAtOnce = (act: Act): boolean =>
    act.type === "want_person" || isUnmistakable(act, hasPlugins);
  const isPlainAct = ({ type, intent, topic, confidence, ticketId }: Act): boolean => {
    switch (type) {
      case "analyse":
        return true;
      case "look_up":
      case "change":
        // "My email is…" may only say who they are.
        if (intent === "update_contact" && followsQuestion && !details.newValue) return false;
        return (
          details.claimedId !== null ||
          details.otherWords.length === 0 ||
          (confidence >= BEYOND_DOUBT && onlyNames(intent, details))
        );
      case "chase":
      case "ask_ticket":
        return (
          confidence >= UNMISTAKABLE &&
          topic !== "annoyed" &&
          (ticketId !== null || details.mentionsTickets || details.otherWords.length <= 1)
        );
      case "not_solved":
        // The bot has said that it would open a ticket if the fix failed.
        return about.matter?.isProblem === true && topic === "again";
      case "answer":
      case "chatter": {
        // It may answer a question that the model asked.
        const continuesTalk =
          topic === "chat" || topic === "annoyed" || (topic === "acknowledge" && hasHistory);
        return !continuesTalk && wordCount(request) <= PLAIN_SMALL_TALK_WORDS;
      }
      default:
        return false;
    }
  };
  return (isSure && (acts.some(callsLeadsAtOnce) || acts.every(isPlainAct))) || acts[0]?.type === "analyse";
}
