import { confirmationKey } from "../../../src/domain/approvals.ts";
import type { PendingConfirmation } from "../../../src/domain/confirmations.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import type { TranscriptEntry } from "../../../src/domain/transcript.ts";
import type { RunChoice } from "../choices.ts";
import { skimmed } from "../skimmed.ts";
import type { Routing, TurnContext } from "../state.ts";
import { readConsent } from "../understand/consent.ts";
import type { Reading } from "../understand/read.ts";
import {
  beside,
  moveOn,
  moveToOption,
  moveToPerson,
  moveToStart,
  moveToStartOnIt,
  startOf,
} from "./moves.ts";
import type { Move, Run } from "./types.ts";
import { allowedProcedures } from "./waiting.ts";

// The router's part in procedures.

type Read = Routing & Reading;

/** Code acts at once, but a model gets the chance to read what the local reader could not. */
export function withMove(read: Read, move: Move, { model }: TurnContext): Routing {
  const isForModel = model.isAvailable && move.does === "miss";
  return { ...read, acts: [], move, isForModel, isUrgent: false, decision: `procedure: ${move.does}` };
}

/** One procedure runs at a time, so the asker is told of any other. `rest` has the words of their other requests. */
function besideStart(
  move: Move & { does: "start" },
  read: Read,
  turn: TurnContext,
): { routing: Routing; rest: string } {
  const { procedures, rest, ownPart } = beside(move.procedure, read.request, turn);
  const lines = procedures.map(({ title }) => turn.line("procedure_one_at_a_time", { title }));
  const own =
    procedures.length > 0 ? { ...startOf(move.procedure, { ...read, request: ownPart }), ownPart } : move;
  return { routing: { ...withMove(read, own, turn), lines }, rest };
}

function requestsOf({ acts, details, isSure }: Reading): Partial<Routing> {
  return { acts, details, isSure };
}

async function withProcedureAskedFor(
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
  const { routing: started, rest } = besideStart(move, read, turn);
  return { ...started, ...(rest && requestsOf(await readPart(rest))), isForModel: turn.model.isAvailable };
}

/** What waits for the writer. */
export interface Awaited {
  pending: PendingConfirmation[];
  runs: Run[];
}

/** For words that go on from what was said before, and are more than a yes or a no. Null for any others. */
export async function routeFollowUp(
  text: string,
  { pending, runs }: Awaited,
  history: TranscriptEntry[],
  readPart: (text: string) => Promise<Read>,
  turn: TurnContext,
): Promise<Routing | null> {
  const justAsked = pending.filter(({ isJustAsked }) => isJustAsked);
  const answersOther = justAsked.some(({ procedure, kind }) => !procedure && kind !== "choice");
  const mayBeForRun = runs.length > 0 && !(answersOther && readConsent(text));
  const onRun = mayBeForRun ? moveOn(runs, text, await readPart(text), turn) : null;
  // Beside a change or a procedure, "it" is that.
  const isFree =
    !runs.some(({ isJustAsked }) => isJustAsked) && !justAsked.some(({ kind }) => kind === "change");
  const before = history.findLast(({ kind }) => kind === "message");
  const mayPointBack = isFree && before?.sender === turn.input.caller.person.id;
  const move = onRun ?? (mayPointBack ? moveToStartOnIt(text, before.text, turn) : null);
  if (!move) return null;
  const read = await readPart(text);
  // A plain request, such as "I was also charged twice for the sensor", takes nothing back and needs no offer.
  const mayBeNew = move.does === "ask to withdraw" || move.does === "suggest";
  const anew = mayBeNew ? await withProcedureAskedFor(read, readPart, turn) : null;
  return anew?.move?.does === "start" ? anew : withMove(read, move, turn);
}

/** For words that answer nothing. They may ask for a procedure, or for a person in the middle of one. */
export async function routeRequest(
  read: Read,
  runs: Run[],
  readPart: (text: string) => Promise<Read>,
  turn: TurnContext,
): Promise<Routing> {
  const routing = await withProcedureAskedFor(read, readPart, turn);
  if (routing.move) return routing;
  const toPerson = moveToPerson(runs, read);
  if (toPerson) return withMove(read, toPerson, turn);
  // A choice of what the message may mean would take the place of the procedure's question.
  return runs.some(({ question }) => question?.isJustAsked) ? { ...routing, mayMean: null } : routing;
}

export function withProcedureChosen(read: Read, name: string, turn: TurnContext): Routing {
  const procedure = allowedProcedures(turn).find((one) => one.name === name);
  if (!procedure) return withMove(read, { does: "lost" }, turn);
  const { routing, rest } = besideStart(startOf(procedure, read), read, turn);
  return { ...routing, ...(rest && requestsOf(skimmed(rest, turn))) };
}

/** For a choice among a question's options, or of whether to withdraw. */
export function routeRunChoice(chosen: RunChoice, runs: Run[], { line }: TurnContext): Routing {
  const decision = "chosen by the asker";
  if ("questionId" in chosen)
    return {
      decision,
      move: moveToOption(
        runs.find(({ id }) => id === chosen.questionId),
        chosen.index,
      ),
    };
  const run = runs.find(({ id, progress }) => id === chosen.runId && progress.wait.for === "approval");
  if (!run) return { decision: "its request is over", lines: [line("procedure_no_longer_waits")] };
  return { decision, move: { does: chosen.withdraws ? "stop" : "chase", run } };
}

/** `key` is that of the approval which has ended. */
export function routeResume(key: string, runs: Run[]): Routing {
  const run = runs.find(({ id, question }) => !question && confirmationKey(id) === key);
  return {
    decision: "a lead's decision",
    move: run ? { does: "resume", run } : { does: "lost", approvalKey: key },
  };
}
