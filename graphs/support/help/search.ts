import { type Act, findAct } from "../../../src/domain/acts.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { aboutAsker } from "../memory.ts";
import type { Route, State, TurnContext } from "../state.ts";
import { questionsIn } from "../understand/request.ts";
import { findHelp, type HelpSearch } from "./find.ts";

const SURE_OF_RECORD = 0.9;
const SURE_OF_FAULT = 0.9;
const SURE_OF_DETAIL = 0.8;

/** A problem that may have a fix in the pages, and that nobody has said is pressing. */
function mayHaveFix({ topic }: Act, { isUrgent, details, acts }: Route): boolean {
  const wantsMore = isUrgent || details.ticketIds.length > 0 || findAct(acts, "want_person");
  return topic !== "ticket" && !wantsMore;
}

/** "How do I change my plan?" reads like a request about a record, and so may a story that names no record. */
function mayBeHowTo({ intent, topic, words, confidence }: Act, { details }: Route): boolean {
  const { claimedId, otherWords, ticketIds, customerIds, newValue, newName, newEmail, phone, refersBack } =
    details;
  const namesRecord = claimedId !== null || ticketIds.length + customerIds.length > 0 || refersBack;
  if (namesRecord || newName || newEmail || phone || (newValue && topic !== "other")) return false;
  if (intent === "change_plan") return isQuestion(words);
  const isDoubtful = confidence < SURE_OF_RECORD && otherWords.length > 1;
  return isDoubtful || topic === "other" || (/\b(?:how|where)\b/i.test(words) && otherWords.length > 0);
}

export function wantsHelp(act: Act, route: Route, { input }: TurnContext): boolean {
  const { type, topic, words } = act;
  if ((route.isChosen && !route.recalled?.others?.includes(act)) || topic === "unhelpful") return false;
  if (isStaff(input.caller.person)) {
    const isDoubtfulRecord = topic === "record" && act.confidence < SURE_OF_RECORD && mayBeHowTo(act, route);
    return (type === "ask" && topic !== "task") || isDoubtfulRecord;
  }
  if (type === "report") return mayHaveFix(act, route);
  // "Could you add that…" has the form of a question, and asks nothing.
  if (topic === "detail") return words.includes("?") && act.confidence < SURE_OF_DETAIL;
  if (topic === "problem" && act.ticketId !== null && act.confidence >= SURE_OF_FAULT) return false;
  if (["suggest", "add", "not_solved"].includes(type)) return isQuestion(words) && topic !== "raise";
  return type === "look_up" || type === "change" ? mayBeHowTo(act, route) : type === "ask";
}

/** One search for each act that the pages may answer. */
export async function searchForActs(
  { route, memory, history }: State,
  turn: TurnContext,
): Promise<Map<Act, HelpSearch>> {
  const { input, tools } = turn;
  const { matter, pageOfTicket } = aboutAsker(memory, input);
  const earlier = history
    .filter(({ sender, position }) => sender === input.caller.person.id && matter && position >= matter.since)
    .map(({ text }) => text);
  const found = new Map<Act, HelpSearch>();
  let citedPath = matter?.page ?? null;
  for (const act of route.acts.filter((one) => wantsHelp(one, route, turn))) {
    const isProblem = act.type === "report";
    const { tickets } = input.desk;
    const ticket = tickets.find(({ id }) => id === act.ticketId) ?? (matter ? undefined : tickets.at(-1));
    const ticketsPage = pageOfTicket && pageOfTicket.ticketId === ticket?.id ? pageOfTicket.path : null;
    // What else is said about a problem is for its ticket, and would only mislead the search.
    const isAside = act.type === "add" || act.type === "not_solved";
    const question = {
      text: isAside ? questionsIn(act.words) : act.words,
      earlier: ticket && earlier.length === 0 && !isProblem ? [ticket.issue] : earlier,
      citedPath: isProblem ? null : (citedPath ?? ticketsPage),
      leansOnLast: act.topic === "follow_up",
      isProblem,
    };
    const first = await findHelp(question, tools);
    // "I sent it to the wrong address, can I fix that?" may be a question after all.
    const mayOnlyAsk = isProblem && !first.answer && act.confidence < SURE_OF_FAULT && isQuestion(act.words);
    const search = mayOnlyAsk ? await findHelp({ ...question, isProblem: false }, tools) : first;
    // Whoever has just read a page and still wishes for something has not found it there.
    const isRead = act.type === "suggest" && search.answer?.path === citedPath;
    found.set(act, isRead ? { ...search, answer: null } : search);
    citedPath = search.answer?.path ?? citedPath;
  }
  return found;
}
