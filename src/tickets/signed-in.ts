import type { Address, Person } from "../domain/people.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import type { ChatContext } from "./actor.ts";
import { lockTicket } from "./store.ts";

// A guest who signs in is one person in two places. Their row in the guest's chat takes the customer's address, and
// replies go to a new row in the signed-in chat, which the guest's browser cannot read.

/** Makes the guest's tickets the signed-in person's. Resolved ones go too, so that Reopen and a rating work. */
export async function carryTickets(
  tx: Transaction,
  guests: Address[],
  person: Person,
  { conversationId, place }: Omit<ChatContext, "audience">,
): Promise<void> {
  const { rows } = await tx.query<{ id: string; ticketId: number }>(
    `select id, ticket_id as "ticketId" from ticket_participants where person ->> 'id' = any($1) order by ticket_id, id`,
    [guests],
  );
  for (const { id, ticketId } of rows) {
    await lockTicket(tx, ticketId);
    // A guest who has joined the ticket again has an older row in the same chat.
    await tx.query(
      `delete from ticket_participants older using ticket_participants guest
       where guest.id = $1 and older.id <> guest.id and older.ticket_id = guest.ticket_id
         and older.conversation_id = guest.conversation_id and older.person ->> 'id' = $2`,
      [id, person.id],
    );
    // The guest's row keeps its `privateTickets`, which hides the signed-in chat's words from the ticket's other readers.
    await tx.query(
      `with guest as (
         update ticket_participants set person = person || $2, gets_replies = false where id = $1 returning *
       )
       insert into ticket_participants
         (ticket_id, person, conversation_id, place, audience, gets_replies, wrote_at, answered_at, delivery, rating_asked_at, has_rated)
       select ticket_id, $3, $4, $5, 'private', true, wrote_at, answered_at, delivery, rating_asked_at, has_rated from guest
       on conflict (ticket_id, (person ->> 'id'), conversation_id) do update set gets_replies = true`,
      [id, { id: person.id, name: person.name }, person, conversationId, place],
    );
  }
}

/** Undoes `carryTickets` for a guest whose link has ended. Someone else who raised the ticket stays on it. */
export async function returnTickets(
  sql: Sql,
  guest: Pick<Person, "id" | "name">,
  chatId: string,
): Promise<void> {
  await sql.query(
    `with locked as (
       select t.id, requester from tickets t
       where t.id in (select ticket_id from ticket_participants where conversation_id = $2 and person ->> 'id' <> $1)
       order by t.id for no key update
     ), carried as (
       select p.id, ticket_id, person ->> 'id' as customer, requester,
              exists (select from ticket_participants own where own.ticket_id = p.ticket_id and own.person ->> 'id' = $1) as has_rejoined
       from ticket_participants p join locked on locked.id = ticket_id
       where conversation_id = $2 and person ->> 'id' <> $1
     ), dropped as (
       delete from ticket_participants p using carried
       where p.ticket_id = carried.ticket_id and p.person ->> 'id' = customer
         and case when p.id = carried.id then has_rejoined else requester is distinct from customer end
     )
     update ticket_participants p set person = person || $3, gets_replies = true
     from carried where p.id = carried.id and not has_rejoined`,
    [guest.id, chatId, guest],
  );
}
