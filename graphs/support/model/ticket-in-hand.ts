import { type Act, isNewMatter } from "../../../src/domain/acts.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { aboutAsker } from "../memory.ts";
import type { State, TurnContext } from "../state.ts";

// A model may forget the ticket in hand, and open another or only talk. The local reader does not forget it.

/** The asker has told of something that has no ticket yet, in this message or just before. */
export function hasOtherMatter({ route, memory }: State, { input }: TurnContext): boolean {
  return (
    Boolean(aboutAsker(memory, input).matter?.isProblem) ||
    route.acts.some((act) => act.confidence > 0 && isNewMatter(act))
  );
}

/** The open ticket that gets the message, if the model would open another and the local reader saw no other matter. */
export function ticketInsteadOfNew(state: State, turn: TurnContext): number | null {
  const { acts, changesSubject, isFamiliar } = state.route;
  const { desk, caller } = turn.input;
  // In words that it does not know, the reader would not have seen another matter.
  if (isStaff(caller.person) || !isFamiliar || changesSubject || hasOtherMatter(state, turn)) return null;
  return desk.tickets.find(({ id }) => acts.some(({ ticketId }) => ticketId === id))?.id ?? null;
}

/**
 * What the local reader would put on a ticket, such as "it is broken again". Its owner must hear of it, so a guess is
 * enough, unless the words are unknown, or are a question, which the model has answered.
 */
export function additionsToTickets({ route, help }: State, { input }: TurnContext): Act[] {
  if (isStaff(input.caller.person)) return [];
  return route.acts
    .filter(
      (act) => ["add", "not_solved"].includes(act.type) && act.ticketId !== null && !help.get(act)?.answer,
    )
    .filter(
      ({ confidence, words }) => (route.isSure && confidence > 0) || (route.isFamiliar && !isQuestion(words)),
    );
}
