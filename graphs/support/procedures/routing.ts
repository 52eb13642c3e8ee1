import { confirmationKey } from "../../../src/domain/approvals.ts";
import { mayRun, type Procedure } from "../../../src/domain/procedures.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import type { Reply } from "../../../src/domain/reply.ts";
import { STRANGER } from "../memory.ts";
import type { Routing, TurnContext } from "../state.ts";
import { askedBeside } from "../understand/procedures/beside.ts";
import { type Reading, skim } from "../understand/read.ts";
import { moveToStart, startOf } from "./moves.ts";
import type { Move, Run } from "./types.ts";

// The router's part in procedures.

type Read = Routing & Reading;

/** Code acts at once, but a model gets the chance to read what the local reader could not. */
export function withMove(read: Read, move: Move, { model }: TurnContext): Routing {
  const isForModel = model.isAvailable && move.does === "miss";
  return { ...read, acts: [], move, isForModel, isUrgent: false, decision: `procedure: ${move.does}` };
}

function skimmed(text: string, { input, classifier }: TurnContext): Reading {
  return skim({ text }, { ...input.desk, about: STRANGER }, classifier);
}

/** One procedure runs at a time, so the asker is told of any other. `rest` has the words of their other requests. */
function besideStart(started: Procedure, read: Read, turn: TurnContext): { lines: Reply; rest: string } {
  const others = turn.procedures.all.filter(
    (one) => one !== started && mayRun(one, turn.input.caller.person),
  );
  const { procedures, rest } = askedBeside(started, read.request, others, turn.classifier, (text) =>
    skimmed(text, turn),
  );
  return { lines: procedures.map(({ title }) => turn.line("procedure_one_at_a_time", { title })), rest };
}

function actsOf({ acts, details, isSure }: Reading): Partial<Routing> {
  return { acts, details, isSure };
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
  // With more in it than questions, it all waits for the answer, after which it is read again.
  const requests = read.acts.filter(({ type }) => type !== "chatter");
  if (move.does === "suggest" && requests.every(({ type }) => type === "ask"))
    return { ...routing, acts: requests };
  if (move.does !== "start") return routing;
  const { lines, rest } = besideStart(move.procedure, read, turn);
  return { ...routing, ...(rest && actsOf(await readPart(rest))), lines, isForModel: turn.model.isAvailable };
}

export function withProcedureChosen(read: Read, name: string, turn: TurnContext): Routing {
  const procedure = turn.procedures.all.find(
    (one) => one.name === name && mayRun(one, turn.input.caller.person),
  );
  if (!procedure) return withMove(read, { does: "lost" }, turn);
  const { lines, rest } = besideStart(procedure, read, turn);
  return {
    ...withMove(read, startOf(procedure, read), turn),
    ...(rest && actsOf(skimmed(rest, turn))),
    lines,
  };
}

/** `key` is that of the approval which has ended. */
export function routeResume(key: string, runs: Run[]): Routing {
  const run = runs.find(({ id, question }) => !question && confirmationKey(id) === key);
  return {
    decision: "a lead's decision",
    move: run ? { does: "resume", run } : { does: "lost", approvalKey: key },
  };
}
