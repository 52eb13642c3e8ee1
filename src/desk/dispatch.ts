import type { Press } from "../domain/message.ts";
import { address, isStaff, mayShowRecords } from "../domain/people.ts";
import type { ToolArguments } from "../domain/tools.ts";
import { audit } from "../tools/audit.ts";
import type { Gateway } from "../tools/gateway.ts";
import { decideApproval, describeApproval, pendingApprovals } from "./approvals.ts";
import { MODE_MEANINGS, type Mode, setMode, setPaused } from "./channels.ts";
import { type Command, readCommand } from "./commands.ts";
import { type Desk, type Outcome, refuse, type Visit, type Work } from "./desk.ts";
import { decideDraft } from "./drafts.ts";
import { actOnEscalation } from "./escalations/actions.ts";
import { refreshCard } from "./escalations/card.ts";
import { takeOwnership } from "./escalations/staff-actions.ts";
import {
  lockActiveForTicket,
  lockCurrent,
  lockEscalation,
  lockToReopen,
  lockUnder,
} from "./escalations/store.ts";
import { endTakeover } from "./ownership.ts";
import { sendSignInLink } from "./sign-ins.ts";

/** It runs in the turn's commit, and so takes effect once. */
export type DeskStep = (work: Work) => Promise<Outcome>;

type EscalationCommand = Extract<Command, { name: "escalation" }>;

/** Refusals are logged too: who tried is as much a part of the record as who did. */
async function audited(
  work: Work,
  { caller, turnId }: Visit,
  action: string,
  args: ToolArguments,
  outcome: Outcome,
): Promise<Outcome> {
  await audit(work.sql, {
    actor: caller.person,
    turnId,
    action,
    args,
    outcome: outcome.refused ? "refused" : "ok",
  });
  return outcome;
}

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

function pressStep(
  desk: Desk,
  gateway: Gateway,
  visit: Visit,
  { action, id }: Press,
): DeskStep | Promise<DeskStep> {
  const unknown = refuse(desk.wording("button_unknown"));
  if (!/^\d{1,18}$/.test(id)) return async () => unknown;
  if (action === "approve" || action === "decline")
    return approvalStep(desk, gateway, visit, id, action === "approve");
  if (action.endsWith("_draft"))
    return async (work) =>
      audited(work, visit, action, { draft_id: id }, await decideDraft(work, visit, action, id));
  return async (work) => {
    const escalation = await lockEscalation(work.sql, id);
    if (!escalation) return unknown;
    const outcome = await actOnEscalation(desk, work, escalation, visit, action);
    return audited(work, visit, action, { escalation_id: id, ticket_id: escalation.ticketId }, outcome);
  };
}

/** A ticket that was never escalated can still be assigned, resolved and reopened. */
async function changePlainTicket(
  { records }: Desk,
  { sql }: Work,
  { caller: { person } }: Visit,
  ticketId: number,
  action: string,
): Promise<Outcome> {
  const ticket = await records.ticket(sql, ticketId);
  if (!ticket) return refuse(`I can't find ticket ${ticketId}.`);
  if (action === "claim" || action === "assign") {
    await records.changeTicket(sql, ticketId, person, {
      assignee: person.id,
      note: `Assigned to ${person.name}`,
      internal: true,
    });
    return { text: `Ticket #${ticketId} is yours.` };
  }
  if (action !== "resolve" && action !== "reopen")
    return refuse(`Ticket #${ticketId} has no open escalation.`);
  const status = action === "resolve" ? "resolved" : "open";
  if ((ticket.status === "resolved") === (status === "resolved"))
    return refuse(`Ticket #${ticketId} is already ${status}.`);
  await records.changeTicket(sql, ticketId, person, {
    status,
    note: `Set to ${status} by ${person.name}`,
    internal: false,
  });
  return { text: `Ticket #${ticketId} is ${status}.` };
}

async function onEscalation(
  desk: Desk,
  work: Work,
  visit: Visit,
  { action, ticketId, text }: EscalationCommand,
): Promise<Outcome> {
  const { sql } = work;
  const { place, conversationId } = visit;
  const underCard = ticketId === null ? await lockUnder(sql, place) : null;
  const escalation =
    underCard ??
    (action === "reopen"
      ? await lockToReopen(sql, visit, ticketId)
      : await (ticketId === null ? lockCurrent(sql, conversationId) : lockActiveForTicket(sql, ticketId)));

  let outcome: Outcome;
  if (escalation) {
    const done = await actOnEscalation(
      desk,
      work,
      escalation,
      { ...visit, content: { ...visit.content, text } },
      action,
    );
    // Under the card, its update is answer enough.
    outcome = { ...done, quiet: done.quiet === true && underCard !== null };
  } else if (ticketId !== null) outcome = await changePlainTicket(desk, work, visit, ticketId, action);
  else if (action === "hand_back" && (await endTakeover(sql, conversationId)))
    outcome = { text: "I'll answer here again." };
  else outcome = refuse("Which ticket? Put its number after the first word, as in “resolve 41”.");
  return audited(
    work,
    visit,
    action,
    { escalation_id: escalation?.id ?? null, ticket_id: escalation?.ticketId ?? ticketId },
    outcome,
  );
}

/** Unlike a claim, this also takes a ticket from a colleague. */
async function assign(desk: Desk, work: Work, visit: Visit, ticketId: number): Promise<Outcome> {
  const escalation = await lockActiveForTicket(work.sql, ticketId);
  if (escalation)
    await refreshCard(desk, work, await takeOwnership(desk, work, escalation, visit.caller.person));
  const outcome = escalation
    ? { text: `Ticket #${ticketId} is yours.` }
    : await changePlainTicket(desk, work, visit, ticketId, "assign");
  return audited(work, visit, "assign", { ticket_id: ticketId }, outcome);
}

async function changeMode(
  { roster }: Desk,
  { sql }: Work,
  { caller, place }: Visit,
  mode: Mode,
): Promise<Outcome> {
  if (place.kind === "direct") return refuse("Say that in the channel that you mean.");
  if (mode === "draft" && !roster.triage)
    return refuse("Drafts need a triage channel: set DESKHAND_TRIAGE first.");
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
