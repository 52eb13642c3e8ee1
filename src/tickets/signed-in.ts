import type { Address, Person } from "../domain/people.ts";
import { maybeOne, type Transaction } from "../infra/postgres/database.ts";
import type { Actor, ChatContext } from "./actor.ts";
import type { EventLog } from "./event-log.ts";
import { lockTicket } from "./store.ts";

// A guest who signs in is one person in two places. Their row on a ticket stays theirs, and says to whom it is carried.
// Replies go to that customer's row in the signed-in chat, which the guest's browser cannot read.

export interface Carrying {
  guests: Address[];
  /** Who has signed in. */
  person: Person;
  chat: Omit<ChatContext, "audience">;
}

/** Of the guests' tickets, those that are this customer's. Resolved ones go too, so that Reopen and a rating work. */
export async function carryTickets(log: EventLog, tx: Transaction, input: Carrying): Promise<void> {
  const { guests, person, chat } = input;
  const { rows } = await tx.query<{ id: number }>(
    `select distinct t.id from ticket_participants join tickets t on t.id = ticket_id
     where person ->> 'id' = any($1) and carried_to is null and customer_id = $2 order by t.id`,
    [guests, person.customerId],
  );
  for (const { id } of rows) {
    const ticket = await lockTicket(tx, id);
    const { rowCount } = await tx.query(
      `with guest as (
         update ticket_participants set carried_to = $3, gets_replies = false
         where ticket_id = $1 and person ->> 'id' = any($2) and carried_to is null returning *
       )
       insert into ticket_participants (ticket_id, person, conversation_id, place, audience, gets_replies, is_only_carried,
                                        wrote_at, answered_at, delivery, rating_asked_at, has_rated)
       select ticket_id, $4, $5, $6, 'private', true, true, wrote_at, answered_at, delivery, rating_asked_at, has_rated
       from guest order by wrote_at desc limit 1
       on conflict (ticket_id, (person ->> 'id'), conversation_id) do update set gets_replies = true`,
      [id, guests, person.id, person, chat.conversationId, chat.place],
    );
    if (rowCount)
      await log.append(tx, { person, origin: "chat" }, ticket, [{ type: "replies_moved", to: "signed_in" }]);
  }
}

/** Undoes `carryTickets` for a guest whose link has ended. */
export async function returnTickets(
  log: EventLog,
  tx: Transaction,
  actor: Actor,
  guest: Address,
): Promise<void> {
  const isCarried = "person ->> 'id' = $1 and carried_to is not null";
  // Asked afresh each time, since a merge can move the guest to another ticket until theirs is locked.
  const next = (): Promise<{ id: number; customer: Address } | null> =>
    maybeOne(
      tx,
      `select ticket_id as id, carried_to as customer from ticket_participants where ${isCarried} order by ticket_id limit 1`,
      [guest],
    );
  for (let carried = await next(); carried; carried = await next()) {
    const ticket = await lockTicket(tx, carried.id);
    const { rowCount } = await tx.query(
      `update ticket_participants set carried_to = null, gets_replies = true where ${isCarried} and ticket_id = $2`,
      [guest, ticket.id],
    );
    if (!rowCount) continue;
    // The customer stays for another of their guests, or for a request of their own.
    await tx.query(
      `delete from ticket_participants where ticket_id = $1 and person ->> 'id' = $2 and is_only_carried
         and not exists (select from ticket_participants where ticket_id = $1 and carried_to = $2)`,
      [ticket.id, carried.customer],
    );
    await log.append(tx, actor, ticket, [{ type: "replies_moved", to: "guest" }]);
  }
}
