import { type ApprovalEnding, confirmationKey, requestOfApproval } from "../../../src/domain/approvals.ts";
import type { Progress } from "../../../src/procedures/progress.ts";
import { procedureOptions, withdrawalOptions } from "../choices.ts";
import type { Findings } from "../findings.ts";
import { notLinked } from "../records/subject.ts";
import type { State, SupportResponse, TurnContext } from "../state.ts";
import { offerToUndo, repeatEnding } from "./afterwards.ts";
import { askOnceMore } from "./asking.ts";
import { afterConsent, afterLead } from "./change.ts";
import { leadsReason } from "./leads-reason.ts";
import { procedureAct } from "./moves.ts";
import { ProcedureRunner } from "./runner.ts";
import { start } from "./start.ts";
import type { Move, ProcedureTurn, Run } from "./types.ts";
import { procedureOf, release, withoutLapsed } from "./waiting.ts";

// Carries out a move. Corrections, stopping and asking for a person are written here once, for every procedure.

export interface Followed {
  response: Partial<SupportResponse>;
  findings?: Partial<Findings>;
  procedure: ProcedureTurn | null;
}

async function repeatQuestion(
  run: Run,
  miss: { wantsSeveral?: boolean } | null,
  runner: ProcedureRunner,
  turn: TurnContext,
): Promise<void> {
  const { wait, title } = run.progress;
  if (wait.for === "follow-up") return repeatEnding(wait.ending, runner, turn);
  if (wait.for === "approval") runner.lines.push(turn.line("procedure_awaits_lead", { title }));
  if (wait.for === "value" && miss) {
    if (!(await runner.mayAskAgain(wait.name))) return void (await release(run, "cancelled", turn));
    const missed = turn.line("procedure_missed", { label: runner.labelOf(wait.name) });
    runner.lines.push(miss.wantsSeveral ? turn.line("procedure_pick_one") : missed);
  }
  if (wait.for === "consent") runner.lines.push(turn.line("ask_again"));
  runner.question = askOnceMore(run, turn);
  runner.waitsOn = { id: run.id, wait };
}

/** Takes the steps again, after `change` to what the asker has given. */
async function correct(
  run: Run,
  change: (progress: Progress) => void,
  runner: ProcedureRunner,
  turn: TurnContext,
): Promise<null> {
  await release(run, "replaced", turn);
  change(runner.progress);
  await runner.goOn();
  return null;
}

async function stop(run: Run, runner: ProcedureRunner, turn: TurnContext): Promise<ApprovalEnding | null> {
  const isWithLead = run.progress.wait.for === "approval";
  await release(run, "cancelled", turn);
  runner.lines.push(turn.line(isWithLead ? "procedure_withdrawn" : "procedure_stopped"));
  runner.tellWhatWasDone();
  // The right value often comes only after a "no".
  runner.end("stopped");
  return isWithLead
    ? { key: confirmationKey(run.id), outcome: "Withdrawn by its asker. Nothing was done." }
    : null;
}

async function handOver(
  run: Run,
  isAskedFor: boolean,
  runner: ProcedureRunner,
  turn: TurnContext,
): Promise<void> {
  await release(run, "cancelled", turn);
  if (!isAskedFor) runner.lines.push(turn.line("procedure_not_listed"));
  runner.tellWhatWasDone();
  runner.quotesMessage = true;
  if (isAskedFor) await runner.handOff("asked", "They asked for a person.");
  else await runner.handOff("judgement", "What they mean was not among its options.");
}

async function carryOn(
  move: Extract<Move, { run: Run }>,
  runner: ProcedureRunner,
  turn: TurnContext,
): Promise<ApprovalEnding | null> {
  const { run } = move;
  switch (move.does) {
    case "give":
      return correct(run, ({ values }) => Object.assign(values, move.values), runner, turn);
    case "narrow":
      return correct(
        run,
        ({ shortlists }) => Object.assign(shortlists, { [move.name]: move.among }),
        runner,
        turn,
      );
    case "take back":
      return correct(
        run,
        ({ values, shortlists }) => {
          delete values[move.name];
          delete shortlists[move.name];
        },
        runner,
        turn,
      );
    case "stop":
      return stop(run, runner, turn);
    case "ask to withdraw":
      runner.lines.push(turn.line("procedure_ask_withdraw", { title: run.progress.title }));
      runner.choice = withdrawalOptions(run.id);
      runner.waitsOn = { id: run.id, wait: run.progress.wait };
      return null;
    case "resume":
      return afterLead(run, runner, turn);
    case "agree":
      await afterConsent(run, runner, turn);
      return null;
    case "hand over":
    case "reject options":
      await handOver(run, move.does === "hand over", runner, turn);
      return null;
    case "undo":
      offerToUndo(runner, turn);
      return null;
    case "chase":
    case "miss":
      await repeatQuestion(run, move.does === "miss" ? move : null, runner, turn);
      return null;
  }
}

function outcomeOf(
  runner: ProcedureRunner,
  ended: Run[],
  approvalEnding: ApprovalEnding | null,
  { memory }: State,
  turn: TurnContext,
): Followed {
  const { lines, choice, offerLabel, handoff, question, note, waitsOn, progress } = runner;
  const waiting = withoutLapsed(memory.procedures ?? {});
  for (const { id } of ended) delete waiting[id];
  if (waitsOn) {
    const at = new Date().toISOString();
    waiting[waitsOn.id] = { ...progress, wait: waitsOn.wait, at, position: turn.transcript.turnPosition };
  }
  const act = procedureAct(progress.topic, turn.input.content.text);
  return {
    response: { acts: [act], lines, choice, offerLabel, handoff },
    procedure: { title: progress.title, request: progress.request, question, waiting, note, approvalEnding },
  };
}

/** A request that was approved, or that no lead answered, must not vanish with its progress. */
async function lost(key: string | undefined, { memory }: State, turn: TurnContext): Promise<Followed> {
  const { tools, line } = turn;
  const approval = key ? await tools.confirmations.approvalUnder(key) : null;
  if (!key || !approval?.awaitsProcedure)
    return { response: { lines: [line("procedure_lost")], offerLabel: "label_person" }, procedure: null };
  const ended = { title: null, question: [], waiting: memory.procedures ?? {} };
  if (approval.status === "declined")
    return {
      response: { lines: [line("approval_declined"), ...leadsReason(approval, turn)] },
      procedure: { ...ended, note: null, approvalEnding: { key, outcome: null } },
    };

  const outcome = "Nothing was done: its progress was lost.";
  const handoff = { reason: "failure" as const, request: requestOfApproval(approval.id), ticketId: null };
  return {
    response: { lines: [line("procedure_nothing_done")], handoff },
    procedure: { ...ended, note: `${outcome} ${approval.words}`, approvalEnding: { key, outcome } },
  };
}

export async function followProcedure(move: Move, state: State, turn: TurnContext): Promise<Followed> {
  const { line } = turn;
  if (move.does === "lost") return lost(move.approvalKey, state, turn);
  if ("run" in move) {
    const runner = new ProcedureRunner(procedureOf(move.run, turn), move.run.progress, turn);
    runner.ownApprovalKey = confirmationKey(move.run.id);
    return outcomeOf(runner, [move.run], await carryOn(move, runner, turn), state, turn);
  }
  if (move.does === "start") {
    const { runner, replaced } = await start(move, state.route.runs, turn);
    return outcomeOf(runner, replaced, null, state, turn);
  }
  if (move.does === "ask to link") return { response: {}, findings: notLinked(turn), procedure: null };
  const lines = [line("procedure_suggested", { title: move.procedure.title })];
  return {
    response: { lines, choice: procedureOptions(move.procedure, state.response.sources.length > 0) },
    procedure: null,
  };
}
