import { type Act, findAct } from "../../../src/domain/acts.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { aboutAsker } from "../memory.ts";
import type { Route, State, TurnContext } from "../state.ts";
import { isQuestion, questionsIn } from "../understand/request.ts";
import { findHelp, type HelpSearch } from "./find.ts";

/** A problem that may have a fix in the pages, and that nobody has said is pressing. */
function mayHaveFix({ topic }: Act, { isUrgent, details, acts }: Route): boolean {
  const wantsMore = isUrgent || details.ticketIds.length > 0 || findAct(acts, "want_person");
  return topic !== "ticket" && !wantsMore;
}

/** Also a how-to that reads like a request, as "how do I change my plan?" does. */
export function wantsHelp(act: Act, route: Route, { input }: TurnContext): boolean {
  const { type, intent, topic, words } = act;
  if (route.isChosen || topic === "unhelpful") return false;
  if (isStaff(input.caller.person)) return type === "ask" && topic !== "task";
  if (type === "report") return mayHaveFix(act, route);
  if (["suggest", "add", "not_solved"].includes(type)) return isQuestion(words) && topic !== "raise";
  if (type !== "look_up" && type !== "change") return type === "ask";
  const { claimedId, otherWords, ticketIds } = route.details;
  const asksHow = isQuestion(words) && (otherWords.length > 0 || intent === "change_plan");
  const tellsStory = otherWords.length > 2 && topic === "record";
  return (
    (asksHow || tellsStory || (intent === "update_contact" && topic === "other")) &&
    claimedId === null &&
    ticketIds.length === 0
  );
}

/** One search for each act that the pages may answer. */
export async function searchForActs(
  { route, memory, history }: State,
  turn: TurnContext,
): Promise<Map<Act, HelpSearch>> {
  const { input, tools } = turn;
  const { matter } = aboutAsker(memory, input);
  const earlier = history
    .filter(({ sender, position }) => sender === input.caller.person.id && matter && position >= matter.since)
    .map(({ text }) => text);
  const found = new Map<Act, HelpSearch>();
  let citedPath = matter?.page ?? null;
  for (const act of route.acts.filter((one) => wantsHelp(one, route, turn))) {
    const isProblem = act.type === "report";
    const ticket = input.desk.tickets.find(({ id }) => id === act.ticketId);
    // What else is said about a problem is for its ticket, and would only mislead the search.
    const isAside = act.type === "add" || act.type === "not_solved";
    const search = await findHelp(
      {
        text: isAside ? questionsIn(act.words) : act.words,
        earlier: ticket && earlier.length === 0 ? [ticket.issue] : earlier,
        citedPath: isProblem ? null : citedPath,
        leansOnLast: act.topic === "follow_up",
        isProblem,
      },
      tools,
    );
    found.set(act, search);
    citedPath = search.answer?.path ?? citedPath;
  }
  return found;
}
