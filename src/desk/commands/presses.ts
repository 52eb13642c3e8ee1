import type { LeadsDecision } from "../../domain/approvals.ts";
import { Refused } from "../../domain/errors.ts";
import { ROW_ID } from "../../domain/ids.ts";
import type { Action, Content, Press } from "../../domain/message.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { refuse } from "../../domain/outcome.ts";
import type { Wording } from "../../domain/wording.ts";
import type { Transaction, TransactionStep } from "../../infra/postgres/database.ts";
import type { ApprovalDecisions } from "../../pending/approval-decisions.ts";
import type { Autonomy } from "../../pending/autonomy/autonomy.ts";
import type { DraftDecision, Drafts } from "../../pending/drafts.ts";
import type { Actor } from "../../tickets/actor.ts";
import type { TicketReference } from "../../tickets/references.ts";
import { readReference } from "../../tickets/references.ts";
import { readTicket } from "../../tickets/store.ts";
import type { ChannelQuestions } from "../channel-questions.ts";
import { audited, ticketIds } from "./audited.ts";
import { decidePressedTopic } from "./autonomy.ts";
import type { TicketAction } from "./command.ts";
import type { TicketActions } from "./ticket-actions.ts";
import { assigning } from "./ticket-forms.ts";

export interface PressOptions {
  actions: TicketActions;
  approvals: ApprovalDecisions;
  drafts: Drafts;
  autonomy: Autonomy;
  channels: ChannelQuestions;
  /** For someone who is not in a chat. */
  wording: Wording;
}

const DRAFT_DECISIONS: Partial<Record<Action, DraftDecision>> = {
  send_draft: "sent",
  edit_draft: "edited",
  discard_draft: "discarded",
};
/** These are on the asker's notice, and are theirs alone to press. */
const ASKERS_BUTTONS: Action[] = ["reopen", "rate_good", "rate_bad"];

function ticketAction(name: Action, { participantId }: TicketReference, text: string): TicketAction | null {
  switch (name) {
    case "reply":
      return { name, text, to: participantId === null ? null : { participantId } };
    case "link_customer":
      return { name, text, participantId };
    case "assign_to":
      return assigning(text);
    case "priority":
      return { name, priority: text };
    case "snooze":
      return { name: "snooze_until", until: text.replace(/^(?:for|until|till) /i, "") };
    case "tag":
      return { name, tags: text };
    case "note":
      return { name, text };
    case "dismiss":
    case "claim":
    case "resolve":
    case "hand_back":
    case "reopen":
    case "rate_good":
    case "rate_bad":
      return { name };
    default:
      return null;
  }
}

export function refuseIfTooLong({ tooLong }: Content): void {
  if (tooLong) throw new Refused("That is too long, so I sent nothing.");
}

/** What the desk's buttons do, in a chat or in the console. */
export class Presses {
  private readonly options: PressOptions;

  constructor(options: PressOptions) {
    this.options = options;
  }

  /** An approved call runs here, since it cannot share a transaction. All else is left to the step. */
  async prepare(actor: Actor, { action, id }: Press, content: Content): Promise<TransactionStep<Outcome>> {
    const { actions, drafts, channels } = this.options;
    const { wording } = actor.voice ?? this.options;
    const draftDecision = DRAFT_DECISIONS[action];
    if (action === "link_channel" || action === "leave_channel")
      return (tx) =>
        audited(tx, actor, { action }, () => channels.answer(tx, actor, { action, id }, content.text));
    if (action === "grant_topic" || action === "withdraw_topic")
      return (tx) => decidePressedTopic(tx, this.options.autonomy, actor, { action, id });
    if (action === "assign_to") await actions.prepare(actor, assigning(content.text));
    if (action === "approve" || action === "decline")
      return this.decideApproval(actor, { id, approves: action === "approve" });
    if (!draftDecision) return (tx) => this.onTicket(tx, actor, { action, id }, content);
    if (!ROW_ID.test(id)) return async () => refuse(wording("button_unknown"));
    return (tx) =>
      audited(tx, actor, { action, args: { draft_id: id } }, () =>
        drafts.decide(tx, actor, id, draftDecision, content),
      );
  }

  /** For a button, or for a decision that is typed, which may have a reason. */
  async decideApproval(actor: Actor, decision: LeadsDecision): Promise<TransactionStep<Outcome>> {
    const { id, approves, reason } = decision;
    const { wording } = actor.voice ?? this.options;
    if (!ROW_ID.test(id)) return async () => refuse(wording("button_unknown"));
    const announce = await this.options.approvals.decide(actor, decision);
    const attempt = {
      action: approves ? "approve" : "decline",
      args: { approval_id: id, reason: reason || null },
    };
    return (tx) => audited(tx, actor, attempt, () => announce(tx));
  }

  /** For what staff do in the console, where a ticket has more controls than its card has buttons. */
  async withoutButton(tx: Transaction, actor: Actor, id: string, action: TicketAction): Promise<Outcome> {
    const { actions, wording } = this.options;
    const reference = await readReference(tx, id);
    const ticket = reference && (await readTicket(tx, reference.ticketId));
    if (!ticket) return refuse(wording("button_unknown"));
    return audited(tx, actor, { action: action.name, args: ticketIds(ticket, ticket.id) }, async () => {
      // A reply takes its uploads before it can be refused.
      await tx.query("savepoint action");
      return actions.run(tx, actor, ticket.id, action).catch(async (error) => {
        if (error instanceof Refused) await tx.query("rollback to action");
        throw error;
      });
    });
  }

  private async onTicket(tx: Transaction, actor: Actor, press: Press, content: Content): Promise<Outcome> {
    const { actions } = this.options;
    const { wording } = actor.voice ?? this.options;
    const reference = await readReference(tx, press.id);
    const ticket = reference && (await readTicket(tx, reference.ticketId));
    const action = reference && ticketAction(press.action, reference, content.text);
    if (!ticket || !action) return refuse(wording("button_unknown"));
    return audited(tx, actor, { action: press.action, args: ticketIds(ticket, ticket.id) }, async () => {
      const isAsker = ticket.participants.some(({ person }) => person.id === actor.person?.id);
      if (ASKERS_BUTTONS.includes(press.action) && !isAsker) return refuse(wording("button_not_yours"));
      refuseIfTooLong(content);
      return actions.run(tx, actor, ticket.id, action);
    });
  }
}
