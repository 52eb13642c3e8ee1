import { type Address, splitAddress } from "../domain/people.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import { readTicket } from "./store.ts";
import type { TicketState } from "./ticket.ts";

const IS_IN_CHANNEL = "(place ->> 'platform') || ':' || (place ->> 'channel') = $1";

/** The unresolved tickets whose replies go to this channel. */
export async function ticketsAnsweredIn(sql: Sql, channel: Address): Promise<TicketState[]> {
  const { rows } = await sql.query<{ id: number }>(
    `select distinct t.id from ticket_participants join tickets t on t.id = ticket_id
     where ${IS_IN_CHANNEL} and gets_replies and t.status <> 'resolved' order by t.id`,
    [channel],
  );
  const tickets = await Promise.all(rows.map(({ id }) => readTicket(sql, id)));
  return tickets.filter((ticket) => ticket !== null);
}

/** For a channel that has a new id. Resolved tickets follow too, since they can be reopened. */
export async function moveParticipants(tx: Transaction, from: Address, to: Address): Promise<void> {
  // A reply that is being written to the old id is then in the outbox, and can be moved there.
  await tx.query(
    `select from tickets where id in (select ticket_id from ticket_participants where ${IS_IN_CHANNEL})
     order by id for no key update`,
    [from],
  );
  await tx.query(
    `update ticket_participants set place = jsonb_set(place, '{channel}', to_jsonb($2::text)) where ${IS_IN_CHANNEL}`,
    [from, splitAddress(to).id],
  );
}
