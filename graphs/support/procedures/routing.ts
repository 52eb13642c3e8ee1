import { confirmationKey } from "../../../src/domain/approvals.ts";
import { mayRun } from "../../../src/domain/procedures.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import type { Routing, TurnContext } from "../state.ts";
import type { Reading } from "../understand/read.ts";
import { moveToStart, otherRequestsIn, startOf } from "./moves.ts";
import type { Move, Run } from "./types.ts";

// The router's part in procedures.

type Read = Routing & Reading;

/** Code acts at once, but a model gets the chance to read what the local reader could not. */
export function withMove(read: Read, move: Move, { model }: TurnContext): Routing {
  const isForModel = model.isAvailable && move.does === "miss";
  return { ...read, acts: [], move, isForModel, isUrgent: false, decision: `procedure: ${move.does}` };
}

export async function withProcedureAskedFor(
  read: Read,
  readPart: (text: string) => Promise<Read>,
  turn: TurnContext,
): Promise<Routing> {
  const move = await moveToStart(read, turn);
  // A saved answer may be a lead's correction of this very reading. Only a plain request goes past it.
  const isPlainRequest = move?.does === "start" && !isQuestion(read.request);
  if (!move || (read.hasSavedAnswer && !isPlainRequest)) return read;
  const routing = withMove(read, move, turn);
  if (move.does !== "start") return routing;
  const rest = otherRequestsIn(read.request, move.procedure, turn);
  const other = rest ? await readPart(rest) : null;
  const beside = other && { acts: other.acts, details: other.details, isSure: other.isSure };
  return { ...routing, ...beside, isForModel: turn.model.isAvailable };
}

export function withProcedureChosen(read: Read, name: string, turn: TurnContext): Routing {
  const procedure = turn.procedures.all.find(
    (one) => one.name === name && mayRun(one, turn.input.caller.person),
  );
  return withMove(read, procedure ? startOf(procedure, read) : { does: "lost" }, turn);
}

/** `key` is that of the approval which has ended. */
export function routeResume(key: string, runs: Run[]): Routing {
  const run = runs.find(({ id, question }) => !question && confirmationKey(id) === key);
  return {
    decision: "a lead's decision",
    move: run ? { does: "resume", run } : { does: "lost", approvalKey: key },
  };
}
