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

const SENTENCE_END = /(?<=[.!?])\s+|\n+/;
const MOST_QUESTIONS = 4;

function asQuestion(act: Act, words: string): Act {
  // A fix keeps its Solved and Open a ticket buttons, and a disputed charge its way to a person.
  if (act.type === "report" && act.topic !== "ticket") return { ...act, words };
  if (act.type === "ask" && !["unhelpful", "task"].includes(act.topic)) return { ...act, words };
  if (act.type === "dispute") return { ...act, type: "ask", words };
  return actOf({ intent: "question", topic: "general", words });
}

/** The reader may take two questions for one. Each that has a saved answer becomes an act, and the rest stays together. */
async function splitAtSaved(main: Act, request: string, { findSaved }: TurnContext): Promise<Act[]> {
  const sentences = request.split(SENTENCE_END);
  const questions = sentences.filter(isQuestion);
  if (main.type !== "ask" || questions.length < 2 || questions.length > MOST_QUESTIONS) return [];
  const saved: string[] = [];
  for (const question of questions) if ((await findSaved?.(question))?.answer) saved.push(question);
  if (saved.length === 0) return [];
  const rest = sentences.filter((sentence) => !saved.includes(sentence)).join(" ");
  return [...saved, ...(isQuestion(rest) ? [rest] : [])]
    .sort((a, b) => request.indexOf(a) - request.indexOf(b))
    .map((words) => actOf({ intent: "question", topic: "general", words }));
}

/**
 * The acts of a message for which a lead has saved an answer, or else none.
 * The wrong answer may have come from misreading the message, so this overrules the reader.
 */
export async function savedQuestionsIn(reading: Reading, turn: TurnContext): Promise<Act[]> {
  const { acts, request } = reading;
  const [main] = acts;
  if (!turn.findSaved || !main || isBeyondSavedAnswers(reading)) return [];
  const { answer, isWhole } = await turn.findSaved(request);
  const hasOneAct = acts.filter(({ type }) => type !== "chatter").length <= 1;
  if (!answer) return hasOneAct ? splitAtSaved(main, request, turn) : [];
  const hidesReport = ["report", "dispute", "sensitive"].includes(main.type);
  return isWhole || (hasOneAct && !hidesReport) ? [asQuestion(main, request)] : [];
}
