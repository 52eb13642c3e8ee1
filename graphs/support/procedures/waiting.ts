import { confirmationKey } from "../../../src/domain/approvals.ts";
import type { PendingConfirmation } from "../../../src/domain/confirmations.ts";
import { mayRun, type Procedure } from "../../../src/domain/procedures.ts";
import { DAY_MS } from "../../../src/infra/time.ts";
import type { WaitingProgress } from "../../../src/procedures/progress.ts";
import type { Memory } from "../memory.ts";
import type { State, TurnContext } from "../state.ts";
import type { Wanted } from "../understand/procedures/types.ts";
import type { Run, WaitingProcedures } from "./types.ts";

// The checkpoint holds a procedure's progress. The row of its question says whether that can still be answered.

/** Longer than any question can be answered. */
const KEPT_MS = 2 * DAY_MS;

/** What was read for one account must not be shown once its asker is linked to another. */
function isTheirs({ asker, customerId }: WaitingProgress, { input: { caller } }: TurnContext): boolean {
  return asker === caller.person.id && customerId === caller.person.customerId;
}

async function runAsking(question: PendingConfirmation, memory: Memory, turn: TurnContext): Promise<Run[]> {
  const { id, conversationId, isJustAsked } = question;
  const isHere = conversationId === turn.input.turn.conversationId;
  const progress = (isHere ? memory.procedures : await turn.procedures.waitingIn(conversationId))?.[id];
  const isAsking = progress && progress.wait.for !== "approval" && isTheirs(progress, turn);
  return isAsking ? [{ id, progress, question, isJustAsked }] : [];
}

/** One whose resuming turn was set aside is with a person now, and goes on only if that turn is retried. */
async function isOver({ id, progress }: Run, { tools, input }: TurnContext): Promise<boolean> {
  const key = confirmationKey(id);
  if (progress.wait.for !== "approval" || input.content.press?.id === key) return false;
  const approval = await tools.confirmations.approvalUnder(key);
  return !approval || (approval.status !== "pending" && !approval.awaitsProcedure);
}

/** Those of the asker. The one that spoke last is last. */
export async function runsOf(
  memory: Memory,
  pending: PendingConfirmation[],
  turn: TurnContext,
): Promise<Run[]> {
  const asking = await Promise.all(
    pending.filter(({ procedure }) => procedure).map((question) => runAsking(question, memory, turn)),
  );
  const messages = turn.transcript.entries.filter(({ kind }) => kind === "message");
  const unasked = Object.entries(memory.procedures ?? {}).flatMap(([id, progress]) => {
    const isJustAsked = messages.filter(({ position }) => position >= progress.position).length <= 1;
    const isWithLead = progress.wait.for === "approval" && progress.asker === turn.input.caller.person.id;
    const hasJustEnded = progress.wait.for === "follow-up" && isJustAsked && isTheirs(progress, turn);
    return isWithLead || hasJustEnded ? { id, progress, question: null, isJustAsked } : [];
  });
  const over = await Promise.all(unasked.map((run) => isOver(run, turn)));
  return [...unasked.filter((_, at) => !over[at]), ...asking.flat()].sort((a, b) =>
    a.progress.at.localeCompare(b.progress.at),
  );
}

export function isUnderWay({ progress }: Run): boolean {
  return progress.wait.for !== "follow-up";
}

/** Ends a run's question, so that an old button cannot go on with it. */
export async function release(
  { id, question }: Run,
  how: "replaced" | "cancelled",
  { tools }: TurnContext,
): Promise<void> {
  if (question) await tools.confirmations.decide({ id, agrees: false, isReplaced: how === "replaced" });
}

/** A "thanks" changes no subject, so what was spoken of before it is still the last thing. */
function keptInMind(waiting: WaitingProcedures, runs: Run[], position: number): WaitingProcedures {
  const kept = runs.filter(({ isJustAsked, question }) => isJustAsked && !question);
  return {
    ...waiting,
    ...Object.fromEntries(kept.map(({ id, progress }) => [id, { ...progress, position }])),
  };
}

export function allowedProcedures({ procedures, input }: TurnContext): Procedure[] {
  return procedures.all.filter((procedure) => mayRun(procedure, input.caller.person));
}

export function procedureOf({ progress }: Run, { procedures }: TurnContext): Procedure | undefined {
  return procedures.all.find(({ name }) => name === progress.procedure);
}

/** The values that can still be given or corrected. One that a change has used is settled. */
export function wantedBy(procedure: Procedure, progress: WaitingProgress | null): Wanted[] {
  return procedure.values
    .filter(({ name }) => !progress || !(name in progress.start.scope))
    .map((spec) => ({
      spec,
      options: progress?.options[spec.name] ?? spec.choices,
      current: progress?.values[spec.name] ?? null,
      listed: progress?.shortlists[spec.name]?.length,
    }));
}

/** One that waits for a lead stays until it has been resumed. */
export function withoutLapsed(waiting: WaitingProcedures): WaitingProcedures {
  const isAlive = ({ wait, at }: WaitingProgress): boolean =>
    wait.for === "approval" || Date.now() - Date.parse(at) < KEPT_MS;
  return Object.fromEntries(Object.entries(waiting).filter(([, progress]) => isAlive(progress)));
}

/** The memory with the procedures that wait after this turn. */
export function memoryWithProcedures(
  { memory, procedure, route }: State,
  { transcript }: TurnContext,
): Memory {
  if (procedure) return { ...memory, procedures: procedure.waiting };
  const isCourtesy =
    route.acts.length > 0 &&
    route.answers.length === 0 &&
    route.acts.every(({ type }) => type === "chatter" || type === "answer");
  if (!isCourtesy || !memory.procedures) return memory;
  return { ...memory, procedures: keptInMind(memory.procedures, route.runs, transcript.turnPosition) };
}
