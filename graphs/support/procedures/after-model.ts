import type { Act } from "../../../src/domain/acts.ts";
import { pagesUsed } from "../help/sources.ts";
import type { Consultation } from "../model/consult.ts";
import type { State, TurnContext } from "../state.ts";
import { moveOfModel } from "./for-model.ts";
import type { Move } from "./types.ts";

// Whose move counts, when the local reader and a model have both read the message.

/** A model that has only talked, or has only called the leads to a charge, does not stop a procedure that was plainly asked for. */
export async function moveAfter(
  { loop, prose }: Consultation,
  state: State,
  turn: TurnContext,
): Promise<Move | null> {
  const { move } = state.route;
  // The asker's yes has been recorded, and no model can undo it.
  if (move && move.does !== "start" && move.does !== "miss") return move;
  const models = moveOfModel(loop.acts, state, turn);
  if (models || !move) return models;
  const hasOwnWay =
    loop.acts.some((act) => !givesWayToProcedure(act)) ||
    turn.tools.awaitsGoAhead ||
    (await turn.tools.writes()).length > 0;
  const isAskedForValue = move.does === "miss" && move.run.progress.wait.for === "value";
  const hasAnswered = isAskedForValue ? prose !== null : pagesUsed(prose ?? "", loop.reads).length > 0;
  return hasOwnWay || hasAnswered ? null : move;
}

export function givesWayToProcedure({ type, topic }: Act): boolean {
  return type === "procedure" || type === "dispute" || topic === "offer";
}
