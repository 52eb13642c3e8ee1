import { type ApprovalEnding, approvalWriteKey, confirmationKey } from "../../../src/domain/approvals.ts";
import { say } from "../../../src/domain/reply.ts";
import { pluginToolInWords } from "../../../src/domain/tools.ts";
import { DAY_MS } from "../../../src/infra/time.ts";
import type { Plan } from "../../../src/procedures/progress.ts";
import { pathAfter, stepAt } from "../../../src/procedures/walk.ts";
import { isSameChange, makeWrites } from "../../../src/procedures/writes.ts";
import type { TurnContext } from "../state.ts";
import { leadsReason } from "./leads-reason.ts";
import type { ProcedureRunner } from "./runner.ts";
import type { Run } from "./types.ts";

// From the asker's yes to the writes.

const LEADS_TIME_MS = 14 * DAY_MS;

/** The plan as it stands now, if it is still the one that was agreed to. If not, the procedure goes where it now leads. */
async function checkAgain(agreed: Plan, runner: ProcedureRunner, turn: TurnContext): Promise<Plan | null> {
  const halt = await runner.walk();
  if (halt.kind === "change" && isSameChange(halt.plan, agreed)) return halt.plan;
  // The value was good when it was given, so losing it is no fault of the asker's.
  if (halt.kind === "change" || halt.kind === "question") runner.lines.push(turn.line("procedure_changed"));
  await runner.meet(halt.kind === "question" ? { ...halt, refused: undefined, isRepeat: false } : halt);
  return null;
}

/** Returns how it went, for the lead who approved it. */
async function write(
  plan: Plan,
  key: string,
  runner: ProcedureRunner,
  { tools, character }: TurnContext,
): Promise<string> {
  const { procedure, progress } = runner;
  const step = procedure?.version === progress.version ? stepAt(procedure.steps, plan.path) : undefined;
  const { made, failed, scope } = await makeWrites(
    plan,
    step?.kind === "change" ? step : null,
    key,
    tools.forProcedure,
  );
  for (const one of made) {
    const receipt = one.receipt ?? character.wording("plugin_done", { tool: pluginToolInWords(one.tool) });
    tools.toldWrites.add(one.key);
    progress.done.push(receipt);
    progress.sources.push(one.tool);
    runner.lines.push(say(receipt));
  }
  if (failed) {
    const isInDoubt = "outcome" in failed.result;
    const reason = `${failed.tool} ${isInDoubt ? "was sent" : "was not done"}: ${failed.result.error}`;
    tools.toldWrites.add(failed.key);
    await runner.fail(reason, isInDoubt);
    return isInDoubt ? "It was sent, but no answer came." : `It failed${made.length > 0 ? " part-way" : ""}.`;
  }
  progress.start = { path: pathAfter(plan.path), scope };
  progress.said = [];
  await runner.goOn();
  return "It was done.";
}

/** After a crash, the checks would find this very write, and take it for someone else's. */
function finishWriting(
  agreed: Plan,
  key: string,
  runner: ProcedureRunner,
  turn: TurnContext,
): Promise<string> {
  runner.noteEarlierResults();
  return write(agreed, key, runner, turn);
}

export async function afterConsent(
  { id, progress: { wait } }: Run,
  runner: ProcedureRunner,
  turn: TurnContext,
): Promise<void> {
  if (wait.for !== "consent") return runner.goOn();
  const { tools, line } = turn;
  const key = confirmationKey(id);
  if (await tools.forProcedure.wasSent(key)) return void (await finishWriting(wait.plan, key, runner, turn));
  const plan = await checkAgain(wait.plan, runner, turn);
  if (!plan) return;
  const holds = await Promise.all(plan.calls.map((call) => tools.forProcedure.holdOn(call)));
  const needsLead = plan.approval !== null || holds.some(Boolean);
  if (!needsLead) return void (await write(plan, key, runner, turn));
  if (tools.hasReadLeadsOnly) return runner.fail("Its card would show all staff what is for leads only.");

  const { procedure, title } = runner.progress;
  if (await tools.confirmations.isWithLead({ ...plan.calls[0], words: wait.words })) {
    runner.lines.push(line("procedure_awaits_lead", { title }));
    return;
  }
  const reasons = [plan.approval?.reason, ...holds.map((hold) => hold?.reason)];
  tools.approvals.push({
    key,
    ...plan.calls[0],
    words: wait.words,
    reason: reasons.filter(Boolean).join(" ") || null,
    procedure,
    waitMs: plan.approval?.waitMs ?? LEADS_TIME_MS,
  });
  runner.waitsOn = { id, wait: { ...wait, for: "approval", plan } };
}

/** The stored decision counts, and never the message that brings word of it. */
export async function afterLead(
  run: Run,
  runner: ProcedureRunner,
  turn: TurnContext,
): Promise<ApprovalEnding | null> {
  const { tools, line, input } = turn;
  const { wait, title, customerId } = run.progress;
  const key = confirmationKey(run.id);
  const approval = await tools.confirmations.approvalUnder(key);
  if (wait.for !== "approval" || !approval || approval.status === "withdrawn") {
    runner.lines.push(line("procedure_lost"));
    return null;
  }
  if (approval.status === "pending") {
    runner.lines.push(line("procedure_awaits_lead", { title }));
    runner.waitsOn = { id: run.id, wait };
    return null;
  }
  runner.lines.push(line(`procedure_${approval.status}`, { title }), ...leadsReason(approval, turn));
  if (approval.status !== "approved") {
    runner.tellWhatWasDone();
    if (approval.status === "expired") await runner.handOff("unanswered", "No lead decided in time.");
    else runner.offerLabel = "label_person";
    if (approval.status === "declined") runner.end("declined");
    return { key, outcome: null };
  }
  if (customerId !== input.caller.person.customerId) {
    await runner.fail("Its asker is no longer linked to that account.");
    return { key, outcome: "Nothing was done: its asker is no longer linked to that account." };
  }
  const writeKey = approvalWriteKey(approval.id);
  if (await tools.forProcedure.wasSent(writeKey))
    return { key, outcome: await finishWriting(wait.plan, writeKey, runner, turn) };
  const plan = await checkAgain(wait.plan, runner, turn);
  if (plan) return { key, outcome: await write(plan, writeKey, runner, turn) };
  const why = runner.handoff ? "it has been handed off" : "the records have changed since it was asked for";
  return { key, outcome: `Nothing was done: ${why}.` };
}
