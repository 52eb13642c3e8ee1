import type { Act } from "../../../src/domain/acts.ts";
import type { IntentClassifier } from "../../../src/domain/intent.ts";
import { CONTRAST } from "./clauses.ts";
import { readDetails } from "./details.ts";
import { followsProblem } from "./second-look.ts";
import { namedTicket, type Situation, SURELY_OVER, ticketByWords } from "./tickets.ts";

// Closing a ticket changes a record, so words that sound like it are checked once more.

const CLOSE_LATER = /^(?:when|once)\b|\bclose\b[^.!]*\b(?:when|once|after|as soon as)\b/i;

/** Whether a "but" brings in something that is not itself relief, nor about another ticket. */
function hasReservation(words: string, { tickets }: Situation, classifier: IntentClassifier): boolean {
  const [opening = "", ...later] = words.split(/(?<=[.!]) /);
  const named = ticketByWords(opening, tickets);
  const turnsToAnother = named && (namedTicket(later.join(" "), tickets) ?? named) !== named;
  const [before = "", ...after] = (turnsToAnother ? opening : words).split(CONTRAST);
  return after.some((piece) => {
    // A closing "though" comes after the clause that it sets apart.
    const clause = piece.split(/[,.!]/)[0]?.trim() || before.split(/[,.!] /).at(-1) || "";
    const [{ topic, confidence }] = classifier.classify(clause, ["problem"]).intents;
    return !(["solved", "thanks", "close"].includes(topic) && confidence >= SURELY_OVER);
  });
}

/** "It loads now, but slowly" is not over, and nor is a late answer to staff's question. */
export function unlessNotOver(act: Act, situation: Situation, classifier: IntentClassifier): Act {
  if (act.type !== "solved" || situation.fromStaff) return act;
  const mayBeLateAnswer = situation.resolved?.isAbandoned && act.confidence < SURELY_OVER;
  const isNotOver =
    act.topic === "close"
      ? CLOSE_LATER.test(act.words)
      : mayBeLateAnswer || hasReservation(act.words, situation, classifier);
  if (!isNotOver) return act;
  return followsProblem(situation)
    ? { ...act, type: "add", intent: "report_problem", topic: "detail" }
    : { ...act, type: "ask", intent: "question", topic: "follow_up" };
}

/** In "Ticket 12. Please close it", the number stands in another act. That link is a guess, so the bot will ask. */
export function withNumberedTicket(act: Act, request: string, { tickets }: Situation): Act {
  const isNumberedElsewhere =
    readDetails(request).ticketIds.length > 0 && readDetails(act.words).ticketIds.length === 0;
  return isNumberedElsewhere && !ticketByWords(act.words, tickets)
    ? { ...act, words: request, confidence: 0 }
    : act;
}
