import { Refused } from "../domain/errors.ts";
import type { Outcome } from "../domain/outcome.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import { type Actor, requireStaffMember } from "../tickets/actor.ts";
import { recipientFor } from "../tickets/recipients.ts";
import type { TicketReference } from "../tickets/references.ts";
import type { ReplyCommands } from "../tickets/replies.ts";
import { lockOpenTicket } from "../tickets/store.ts";
import { issuesOfTicket } from "./store.ts";

/** Sends the draft, as staff have left it, unless that asker has had a reply since or the issue is open again. */
export async function sendDraft(
  tx: Transaction,
  replies: ReplyCommands,
  actor: Actor,
  { ticketId, participantId }: TicketReference,
  words: string,
): Promise<Outcome> {
  requireStaffMember(actor);
  const ticket = await lockOpenTicket(tx, ticketId);
  const recipient = recipientFor(ticket, participantId ?? "");
  const hasDraft = (await issuesOfTicket(tx, ticketId)).some(({ draft }) => draft);
  if (!hasDraft || !recipient?.awaitsReply || recipient.delivery === "sending")
    throw new Refused(
      "They have had a reply since that draft, or its issue has changed, so I've sent nothing. The card's Reply button still works.",
    );
  await replies.send(tx, actor, { ticketId, words, to: { participantId: recipient.id } });
  return { text: `Your reply is on its way to ${recipient.name}.`, quiet: true };
}
