import type { TicketDetail } from "../../../inbox-types.ts";

export const EVERYONE = "all";

export function whyNoReply({ isResolved, recipients }: TicketDetail): string | null {
  if (isResolved) return "A resolved ticket takes no reply.";
  return recipients.length === 0 ? "There is nobody to reply to, since this was not raised in a chat." : null;
}

/** It never guesses between two: an answer to what one said in private must not reach the other. */
export function recipientOf({ recipients }: TicketDetail, chosen: string | undefined): string | undefined {
  const ids = recipients.map(({ id }) => id);
  // Words for someone who has left the ticket do not pass to whoever remains.
  if (ids.length === 1 && (chosen === undefined || chosen === EVERYONE)) return ids[0];
  return [...ids, EVERYONE].find((id) => id === chosen);
}
