import { type ApprovalEnding, confirmationKey, requestOfApproval } from "../../../src/domain/approvals.ts";
import type { Procedure, Values } from "../../../src/domain/procedures.ts";
import { truncate } from "../../../src/domain/text.ts";
import type { Progress } from "../../../src/procedures/progress.ts";
import { procedureOptions, withdrawalOptions } from "../choices.ts";
import type { Findings } from "../findings.ts";
import { notLinked } from "../records/subject.ts";
import type { State, SupportResponse, TurnContext } from "../state.ts";
import { askOnceMore } from "./asking.ts";
import { afterConsent, afterLead } from "./change.ts";
import { leadsReason } from "./leads-reason.ts";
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
    shortlists: {},
    start: { path: [0], scope: { asker: { name, role, customer_id: customerId } } },
    done: [],
    said: [],
    sources: [],
    misses: 0,
  };
}

/** Ends a run's question, so that an old button cannot go on with it. */
async function release(
  { id, question }: Run,
  how: "replaced" | "cancelled",
  { tools }: TurnContext,
): Promise<void> {
  if (question) await tools.confirmations.decide({ id, agrees: false, isReplaced: how === "replaced" });
}

async function repeatQuestion(
  run: Run,
  miss: { wantsSeveral?: boolean } | null,
  runner: ProcedureRunner,
  turn: TurnContext,
): Promise<void> {
  const { wait, title } = run.progress;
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
  runner.awaitCorrection();
  return isWithLead
    ? { key: confirmationKey(run.id), outcome: "Withdrawn by its asker. Nothing was done." }
    : null;
}

async function handOver(run: Run, runner: ProcedureRunner, turn: TurnContext): Promise<void> {
  await release(run, "cancelled", turn);
  runner.tellWhatWasDone();
  await runner.handOff("asked", "They asked for a person.");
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
      await handOver(run, runner, turn);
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

/** The new request may be meant in place of one that a lead has, which must then not run as well. */
function mentionEarlier(earlier: Run, runner: ProcedureRunner, { line, tools }: TurnContext): void {
  const { wait, sources } = earlier.progress;
  if (wait.for !== "approval" || !runner.waitsOn) return;
  for (const tool of sources) tools.forProcedure.noteUsedAgain(tool);
  runner.lines.push(line("procedure_earlier_waits", { question: wait.plan.question }));
  runner.choice = withdrawalOptions(earlier.id).slice(0, 1);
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
    // One question at a time waits for an asker, or their answer could be meant for either.
    const asking = state.route.runs.filter(({ progress }) => progress.wait.for !== "approval");
    for (const run of asking) await release(run, "replaced", turn);
    const runner = new ProcedureRunner(
      move.procedure,
      begin(move.procedure, move.values, move.topic, turn),
      turn,
    );
    await runner.goOn();
    const earlier = state.route.runs.findLast(
      ({ progress }) => progress.procedure === move.procedure.name && progress.wait.for === "approval",
    );
    if (earlier) mentionEarlier(earlier, runner, turn);
    return outcomeOf(runner, asking, null, state, turn);
  }
  if (move.does === "ask to link") return { response: {}, findings: notLinked(turn), procedure: null };
  const lines = [line("procedure_suggested", { title: move.procedure.title })];
  return {
    response: { lines, choice: procedureOptions(move.procedure, state.response.sources.length > 0) },
    procedure: null,
  };
}
