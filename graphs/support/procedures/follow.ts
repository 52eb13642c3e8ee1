import { type ApprovalEnding, confirmationKey } from "../../../src/domain/approvals.ts";
import type { Procedure, Values } from "../../../src/domain/procedures.ts";
import { truncate } from "../../../src/domain/text.ts";
import type { Progress } from "../../../src/procedures/progress.ts";
import { procedureOptions } from "../choices.ts";
import type { Findings } from "../findings.ts";
import { notLinked } from "../records/subject.ts";
import type { State, SupportResponse, TurnContext } from "../state.ts";
import { askOnceMore } from "./asking.ts";
import { afterConsent, afterLead } from "./change.ts";
import { procedureAct } from "./moves.ts";
import { ProcedureRunner } from "./runner.ts";
import type { Move, ProcedureTurn, Run } from "./types.ts";
import { procedureOf, withoutLapsed } from "./waiting.ts";

// Carries out a move. Corrections, stopping and asking for a person are written here once, for every procedure.

const REQUEST_LENGTH = 4000;

export interface Followed {
  response: Partial<SupportResponse>;
  findings?: Partial<Findings>;
  procedure: ProcedureTurn | null;
}

function begin(procedure: Procedure, values: Values, topic: string, { input }: TurnContext): Progress {
  const { id, name, role, customerId } = input.caller.person;
  return {
    procedure: procedure.name,
    title: procedure.title,
    version: procedure.version,
    asker: id,
    customerId,
    request: truncate(input.content.text, REQUEST_LENGTH),
    topic,
    values,
    options: {},
    start: { path: [0], scope: { asker: { name, role, customer_id: customerId } } },
    done: [],
    said: [],
    sources: [],
    misses: 0,
  };
}

/** Ends what a run waits for, so that neither an old button nor a lead can go on with it. */
async function release(
  { id, question }: Run,
  how: "replaced" | "cancelled",
  { tools }: TurnContext,
): Promise<ApprovalEnding | null> {
  if (!question) return { key: confirmationKey(id), outcome: "Withdrawn by its asker. Nothing was done." };
  await tools.confirmations.decide({ id, agrees: false, isReplaced: how === "replaced" });
  return null;
}

async function repeatQuestion(
  run: Run,
  isMiss: boolean,
  runner: ProcedureRunner,
  turn: TurnContext,
): Promise<void> {
  const { wait, title } = run.progress;
  if (wait.for === "approval") runner.lines.push(turn.line("procedure_awaits_lead", { title }));
  if (wait.for === "value" && isMiss) {
    if (!(await runner.mayAskAgain(wait.name))) return void (await release(run, "cancelled", turn));
    runner.lines.push(turn.line("procedure_missed", { label: runner.labelOf(wait.name) }));
  }
  if (wait.for === "consent") runner.lines.push(turn.line("ask_again"));
  runner.question = askOnceMore(run, turn);
  runner.waitsOn = { id: run.id, wait };
}

async function carryOn(
  move: Move & { run: Run },
  runner: ProcedureRunner,
  turn: TurnContext,
): Promise<ApprovalEnding | null> {
  const { run } = move;
  if (move.does === "resume") return afterLead(run, runner, turn);
  if (move.does === "agree") await afterConsent(run, runner, turn);
  if (move.does === "chase" || move.does === "miss")
    await repeatQuestion(run, move.does === "miss", runner, turn);
  if (["agree", "chase", "miss"].includes(move.does)) return null;

  const isCorrection = move.does === "give" || move.does === "take back";
  const withdrawal = await release(run, isCorrection ? "replaced" : "cancelled", turn);
  if (withdrawal) runner.lines.push(turn.line("procedure_withdrawn"));
  if (move.does === "give") Object.assign(runner.progress.values, move.values);
  if (move.does === "take back") delete runner.progress.values[move.name];
  if (isCorrection) await runner.goOn();
  else {
    if (move.does === "stop" && !withdrawal) runner.lines.push(turn.line("procedure_stopped"));
    runner.tellWhatWasDone();
  }
  if (move.does === "hand over") await runner.handOff("asked", "They asked for a person.");
  return withdrawal;
}

function outcomeOf(
  runner: ProcedureRunner,
  ended: Run[],
  approvalEnding: ApprovalEnding | null,
  { memory }: State,
  turn: TurnContext,
): Followed {
  const { lines, handoff, question, note, waitsOn, progress } = runner;
  const waiting = withoutLapsed(memory.procedures ?? {});
  for (const { id } of ended) delete waiting[id];
  if (waitsOn) {
    const at = new Date().toISOString();
    waiting[waitsOn.id] = { ...progress, wait: waitsOn.wait, at, position: turn.transcript.turnPosition };
  }
  const act = procedureAct(progress.topic, turn.input.content.text);
  return {
    response: { acts: [act], lines, handoff },
    procedure: { title: progress.title, question, waiting, note, approvalEnding },
  };
}

async function lost(
  key: string | undefined,
  { memory }: State,
  { tools, line }: TurnContext,
): Promise<Followed> {
  const response = { lines: [line("procedure_lost")], offerLabel: "label_person" as const };
  const approval = key ? await tools.confirmations.approvalUnder(key) : null;
  if (!key || !approval?.awaitsProcedure) return { response, procedure: null };
  const approvalEnding = { key, outcome: "Nothing was done: the request was stopped or lost meanwhile." };
  const waiting = memory.procedures ?? {};
  return { response, procedure: { title: null, question: [], waiting, note: null, approvalEnding } };
}

export async function followProcedure(move: Move, state: State, turn: TurnContext): Promise<Followed> {
  const { line } = turn;
  if (move.does === "lost") return lost(move.approvalKey, state, turn);
  if ("run" in move) {
    const runner = new ProcedureRunner(procedureOf(move.run, turn), move.run.progress, turn);
    return outcomeOf(runner, [move.run], await carryOn(move, runner, turn), state, turn);
  }
  if (move.does === "start") {
    // One question at a time waits for an asker, or their answer could be meant for either.
    const asking = state.route.runs.filter(({ question }) => question !== null);
    for (const run of asking) await release(run, "replaced", turn);
    const runner = new ProcedureRunner(
      move.procedure,
      begin(move.procedure, move.values, move.topic, turn),
      turn,
    );
    await runner.goOn();
    return outcomeOf(runner, asking, null, state, turn);
  }
  if (move.does === "ask to link") return { response: {}, findings: notLinked(turn), procedure: null };
  const lines = [line("procedure_suggested", { title: move.procedure.title })];
  return { response: { lines, choice: procedureOptions(move.procedure) }, procedure: null };
}
