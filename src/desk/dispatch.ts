import { ROW_ID } from "../domain/ids.ts";
import type { Press } from "../domain/message.ts";
import { MODE_MEANINGS, type Mode, modeProblem } from "../domain/modes.ts";
import { address, isStaff, mayShowRecords } from "../domain/people.ts";
import { decideApproval, describeApproval, pendingApprovals } from "../pending/approvals.ts";
import { decideDraft } from "../pending/drafts.ts";
import { sendSignInLink } from "../people/sign-ins.ts";
import type { Gateway } from "../tools/gateway.ts";
import { setMode, setPaused } from "./channels.ts";
import { type Command, readCommand } from "./commands.ts";
import { audited, type Desk, type DeskStep, type Outcome, refuse, type Visit, type Work } from "./desk.ts";
import { actOnEscalation } from "./escalations/actions.ts";
import { assign, onEscalation } from "./escalations/commands.ts";
import { lockEscalation, lockToReopen } from "./escalations/store.ts";

async function approvalStep(
  desk: Desk,
  gateway: Gateway,
  visit: Visit,
  id: string,
  approves: boolean,
): Promise<DeskStep> {
  const finish = await decideApproval(desk, gateway, visit, id, approves);
  return async (work) =>
    audited(work, visit, approves ? "approve" : "decline", { approval_id: id }, await finish(work));
}

/** What a button of the desk does, in a chat or in the console. */
export function pressStep(
  desk: Desk,
  gateway: Gateway,
  visit: Visit,
  { action, id }: Press,
): DeskStep | Promise<DeskStep> {
  const unknown = refuse(desk.wording("button_unknown"));
  if (!ROW_ID.test(id)) return async () => unknown;
  if (action === "approve" || action === "decline")
    return approvalStep(desk, gateway, visit, id, action === "approve");
  if (action.endsWith("_draft"))
    return async (work) =>
      audited(work, visit, action, { draft_id: id }, await decideDraft(desk, work, visit, action, id));
  return async (work) => {
    const escalation = await lockEscalation(work.sql, id);
    if (!escalation) return unknown;
    const outcome = await actOnEscalation(desk, work, escalation, visit, action);
    return audited(work, visit, action, { escalation_id: id, ticket_id: escalation.ticketId }, outcome);
  };
}

async function changeMode(
  { roster }: Desk,
  { sql }: Work,
  { caller, place }: Visit,
  mode: Mode,
): Promise<Outcome> {
  if (place.kind === "direct") return refuse("Say that in the channel that you mean.");
  const problem = modeProblem(mode, roster.triage);
  if (problem) return refuse(problem);
  await setMode(sql, address(place.platform, place.channel), mode, caller.person);
  return { text: `This channel is now in ${mode} mode: ${MODE_MEANINGS[mode]}.` };
}

async function listApprovals({ sql }: Work, { caller }: Visit): Promise<Outcome> {
  if (!mayShowRecords(caller))
    return refuse("Others can read this conversation. Ask me in a direct message.");
  const lines = (await pendingApprovals(sql)).map(describeApproval);
  return {
    text:
      lines.length > 0
        ? `${lines.join("\n")}\nA lead can say “approve” or “decline” with the number.`
        : "No approval is waiting.",
  };
}

function commandStep(
  desk: Desk,
  gateway: Gateway,
  visit: Visit,
  command: Command,
): DeskStep | Promise<DeskStep> {
  const { person } = visit.caller;
  const forLeads = (step: DeskStep): DeskStep =>
    person.role === "lead"
      ? step
      : (work) => audited(work, visit, command.name, {}, refuse("Only a lead can do that."));
  switch (command.name) {
    case "escalation":
      return (work) => onEscalation(desk, work, visit, command);
    case "assign":
      return (work) => assign(desk, work, visit, command.ticketId);
    case "approval":
      return approvalStep(desk, gateway, visit, command.id, command.approves);
    case "approvals":
      return (work) => listApprovals(work, visit);
    case "console":
      return (work) => sendSignInLink(desk, work, visit);
    case "mode":
      return forLeads((work) => changeMode(desk, work, visit, command.mode));
    case "pause":
      return forLeads(async ({ sql }) => ({ text: await setPaused(sql, command.paused, person) }));
  }
}

/** The desk's own part in a message: a press or a command. Null when it is for the graph. */
export async function deskStepFor(
  desk: Desk,
  gateway: Gateway,
  visit: Visit,
  isAddressed: boolean,
): Promise<DeskStep | null> {
  const { caller, content } = visit;
  if (content.press)
    return /^(?:confirm|cancel|choose)/.test(content.press.action)
      ? null
      : pressStep(desk, gateway, visit, content.press);
  const command = readCommand(content.text);
  if (isStaff(caller.person))
    return command && isAddressed ? commandStep(desk, gateway, visit, command) : null;

  const reopens =
    command?.name === "escalation" &&
    command.action === "reopen" &&
    (await lockToReopen(desk.db, visit, command.ticketId));
  return command && reopens ? commandStep(desk, gateway, visit, command) : null;
}
