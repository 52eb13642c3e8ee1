import {
  actedForThem,
  chatNameOf,
  IS_ONE_PERSON,
  THE_CUSTOMER,
  THE_PERSON,
} from "../infra/erasure/conditions.ts";
import { ERASED } from "../infra/erasure/mentions.ts";
import { countChanged, type ErasurePart } from "../infra/erasure/part.ts";
import { stripColumns } from "../infra/erasure/rewrite.ts";
import { ISSUE_START_LENGTH } from "../infra/erasure/shown-records.ts";
import type { Sql } from "../infra/postgres/database.ts";

// Their tickets go, with all that refers to them. On another's ticket, only their part goes.
// To one person, a ticket that their account can see is another's, also if they raised it.
// Timers stay: one whose ticket is gone does nothing.

const IS_ON_OTHERS_TICKET = "e.ticket_id not in (table their_tickets)";
const IS_KEPT_PARTICIPANT = "p.id not in (select id from their_participants)";

/** Of the event `e`. Someone who takes part in the ticket for another customer keeps what they said there. */
const IS_BY_THEM = `author in (table their_people)
  and (author in (table their_links)
       or turn_id in (select turn_id from written_by_them)
       or (e.ticket_id, author) in (select ticket_id, address from their_participants))
  and not exists (
    select from ticket_participants p
    where p.ticket_id = e.ticket_id and person ->> 'id' = author and ${IS_KEPT_PARTICIPANT})`;

/** Of the ticket `t`: the one person raised it in private or as a guest, and nobody but staff has joined it. Signing in is not joining. */
const IS_THE_PERSONS_ALONE = `requester in ${THE_PERSON} and (is_private or customer_id is null)
  and not exists (
    select from ticket_participants
    where ticket_id = t.id and person ->> 'id' not in ${THE_PERSON} and person ->> 'role' in ('customer', 'guest')
      and not is_only_carried)`;

/**
 * Of the event `e`. A reply goes to everyone on the ticket who shares its recipient's conversation. What one person
 * was told in a channel was told to their account too.
 */
const IS_REPLY_TO_THEM_ALONE = `type = 'replied' and (private_to is not null or not ${IS_ONE_PERSON})
  and e.ticket_id in (select ticket_id from their_participants)
  and change -> 'participantIds' ?| array(select id::text from their_participants)
  and not exists (
    select from ticket_participants named join ticket_participants p using (ticket_id, conversation_id)
    where named.ticket_id = e.ticket_id and change -> 'participantIds' ? named.id::text and ${IS_KEPT_PARTICIPANT})`;

const QUOTES_THEIR_DUPLICATE =
  "type = 'absorbed' and change ->> 'ticketId' in (select id::text from their_tickets)";

async function leaveOthersTickets(sql: Sql): Promise<void> {
  await sql.query(
    `update ticket_events
     set text = case when kind in ('comment', 'message', 'escalated') then '${ERASED}'
                     when type = 'resolved' then 'Resolved' else text end,
         change = case when type = 'resolved' then change || '{"by": null}' else change end,
         author = case when author not in (table their_people) then author end,
         private_to = null
     where id in (select id from their_events_elsewhere)`,
  );
  // The search for mentions passes over a name of one word, but these lines are known to hold it.
  await sql.query(
    `update ticket_events e
     set text = case when type = 'reply_delivered' then 'The reply reached ${ERASED}'
                     else 'A ' || (change ->> 'what') || ' did not reach ${ERASED}' end
     from their_participants p
     where e.ticket_id = p.ticket_id and ${IS_ON_OTHERS_TICKET}
       and type in ('reply_delivered', 'reply_failed') and position(p.name in text) > 0`,
  );
  await sql.query(
    `update tickets set resolved_by = null
     where id in (select ticket_id from their_events_elsewhere) and resolved_by ->> 'id' in (table their_people)`,
  );
  await sql.query(`update tickets set requester = null where requester in ${THE_PERSON}`);
  await sql.query("delete from ticket_participants where id in (select id from their_participants)");
}

/** By number, and before any card or post, as a command does. */
export async function lockTheirTickets(sql: Sql): Promise<void> {
  await sql.query(
    `select from tickets
     where id in (table their_tickets union select ticket_id from their_participants union select ticket_id from their_events_elsewhere)
       or requester in ${THE_PERSON}
     order by id for update`,
  );
}

/** Those that one person raised and that stay, since others can see them. */
export async function keptTickets(sql: Sql): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    `select id from tickets where requester in ${THE_PERSON} and id not in (table their_tickets) order by id`,
  );
  return rows.map(({ id }) => id);
}

export const ticketsErasure: ErasurePart = {
  finds: {
    their_tickets: `
      select id from tickets where customer_id = ${THE_CUSTOMER}
      union select id from tickets t where ${IS_THE_PERSONS_ALONE}`,

    their_issues: `
      select id::text, left(issue, ${ISSUE_START_LENGTH}) as "issueStart",
             encode(sha256(convert_to(issue, 'utf8')), 'hex') as "issueHash"
      from tickets where id in (table their_tickets)`,

    // A signed-in chat is the whole account's, so it does not go with one guest who was carried there.
    seen_addresses: `
      select person ->> 'id' as address from ticket_participants
      where ticket_id in (table their_tickets) and person ->> 'role' in ('customer', 'guest')
        and not (is_only_carried and ${IS_ONE_PERSON})
      union
      select requester from tickets
      where customer_id = ${THE_CUSTOMER} and conversation_id is not null
        and not issue_is_internal and requester not in (table staff_addresses)`,

    guests_with_tickets: "select distinct requester as address from tickets where customer_id is null",

    their_participants: `
      select id, ticket_id, conversation_id, person ->> 'id' as address, person ->> 'name' as name
      from ticket_participants
      where ticket_id in (table their_tickets) or ${actedForThem("person")}`,

    their_details: `
      select 'name' as field, ${chatNameOf("person")} as value from ticket_participants
      where ${actedForThem("person")}`,

    // The thread of a ticket that stays with one person's account is the account's too.
    shared_conversations: `
      select conversation_id from ticket_participants p
      where ${IS_KEPT_PARTICIPANT}
        or ${IS_ONE_PERSON} and ticket_id not in (table their_tickets) and place ->> 'kind' <> 'direct'`,

    their_events_elsewhere: `
      select id, ticket_id, type, turn_id, created_at from ticket_events e
      where ${IS_ON_OTHERS_TICKET} and (${IS_BY_THEM} or ${IS_REPLY_TO_THEM_ALONE} or ${QUOTES_THEIR_DUPLICATE})`,

    // Those in which staff wrote to them, or on their tickets.
    turns_for_them: `
      select turn_id from ticket_events where ticket_id in (table their_tickets) and type in ('replied', 'commented')
      union select turn_id from their_events_elsewhere where type = 'replied'`,

    // What staff tell an asker is written in one transaction with the ticket's event, and so has its time.
    their_notices: `
      select conversation_id, created_at from their_participants join ticket_events using (ticket_id)
      where ticket_id in (table their_tickets)
      union
      select conversation_id, created_at from their_participants join their_events_elsewhere using (ticket_id)
      where type = 'replied'`,
  },

  async remove(sql) {
    await leaveOthersTickets(sql);
    return { tickets: await countChanged(sql, "delete from tickets where id in (table their_tickets)") };
  },

  strip: (sql, { mentions }) =>
    stripColumns(sql, mentions, [
      { table: "tickets", columns: ["issue"] },
      { table: "ticket_events", columns: ["text"] },
    ]),
};
