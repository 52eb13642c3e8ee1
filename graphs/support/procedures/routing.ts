import { confirmationKey } from "../../../src/domain/approvals.ts";
import { mayRun } from "../../../src/domain/procedures.ts";
import type { Routing, TurnContext } from "../state.ts";
import type { Reading } from "../understand/read.ts";
import { actsBeside, moveToStart, startOf } from "./moves.ts";
import type { Move, Run } from "./types.ts";

// The router's part in procedures.

type Read = Routing & Reading;

/** Code acts at once, but a model gets the chance to read what the local reader could not. */
export function withMove(read: Read, move: Move, { model }: TurnContext): Routing {
  const isForModel = model.isAvailable && move.does === "miss";
  return { ...read, acts: [], move, isForModel, isUrgent: false, decision: `procedure: ${move.does}` };
}

export async function withProcedureAskedFor(read: Read, turn: TurnContext): Promise<Routing> {
  const move = await moveToStart(read, turn);
  if (!move) return read;
  const routing = withMove(read, move, turn);
  if (move.does !== "start") return routing;
  return { ...routing, acts: await actsBeside(read, turn), isForModel: turn.model.isAvailable };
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
