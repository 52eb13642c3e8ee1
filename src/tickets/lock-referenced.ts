import type { Transaction } from "../infra/postgres/database.ts";
import { readReference } from "./references.ts";
import { lockTicketIfAny } from "./store.ts";
import type { TicketState } from "./ticket.ts";

/** For a timer whose subject is a ticket. Null when the ticket is gone. */
export async function lockReferenced(tx: Transaction, subject: string): Promise<TicketState | null> {
  const reference = await readReference(tx, subject);
  return reference && lockTicketIfAny(tx, reference.ticketId);
}
