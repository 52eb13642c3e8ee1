import { type Act, actOf, findAct } from "../../../src/domain/acts.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import type { TurnContext } from "../state.ts";
import type { Reading } from "../understand/read.ts";

/** No saved answer stands between someone and a person, their ticket or their own record. */
function isBeyondSavedAnswers({ acts, details, isUrgent, isSure, request }: Reading): boolean {
  const isPlainRequest = isSure && findAct(acts, "look_up", "change") && details.otherWords.length === 0;
  const isGrave = findAct(acts, "dispute", "sensitive") && !isQuestion(request);
  const isForTicket = ({ type, ticketId }: Act): boolean => ticketId !== null && type !== "ask";
  return Boolean(
    isUrgent ||
      isPlainRequest ||
      isGrave ||
      findAct(acts, "want_person") ||
      details.ticketIds.length > 0 ||
      acts.some((act) => act.topic === "outage" || isForTicket(act)),
  );
}

function asQuestion(act: Act, words: string): Act {
  // A fix keeps its Solved and Open a ticket buttons, and a question about money its way to a person.
  if (act.type === "report" && act.topic !== "ticket") return { ...act, words };
  if (act.type === "ask" && !["unhelpful", "task"].includes(act.topic)) return { ...act, words };
  if (act.type === "dispute") return actOf({ intent: "billing_dispute", topic: "question", words });
  return actOf({ intent: "question", topic: "general", words });
}

/**
 * The one act of a message for which a lead has saved an answer, or else null.
 * The wrong answer may have come from misreading the message, so this overrules the reader.
 */
export async function savedQuestionIn(reading: Reading, { findSaved }: TurnContext): Promise<Act | null> {
  const { acts, request } = reading;
  const [main] = acts;
  if (!findSaved || !main || isBeyondSavedAnswers(reading)) return null;
  const { answer, isWhole } = await findSaved(request);
  const asksNothingElse = isWhole || acts.filter(({ type }) => type !== "chatter").length <= 1;
  const hidesReport = !isWhole && ["report", "dispute", "sensitive"].includes(main.type);
  return answer && asksNothingElse && !hidesReport ? asQuestion(main, request) : null;
}
