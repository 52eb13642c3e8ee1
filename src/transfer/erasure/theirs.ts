import { userOf } from "../../../adapters/terminal/persona.ts";
import { TERMINAL } from "../../domain/adapter.ts";
import { address } from "../../domain/people.ts";
import type { Customer } from "../../domain/records.ts";
import { PLUGIN_SEPARATOR } from "../../domain/tools.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { OPENING_LENGTH } from "./memory.ts";

// Which rows are a customer's own is decided by who wrote them and which records they are about, never by the words in
// them. The answers go into temporary tables, which the other steps of an erasure read.

const THE_CUSTOMER = "(select id from the_customer)";

/** A plug-in's ids are its own, so its customer 5 may not be ours. */
export function isBuiltIn(tool: string): string {
  return `position('${PLUGIN_SEPARATOR}' in ${tool}) = 0`;
}

/** Of a JSON object that may have a `customer_id` or a `ticket_id`. */
export function namesTheirRecord(object: string): string {
  return `coalesce(${object} ->> 'customer_id' = ${THE_CUSTOMER}::text
    or ${object} ->> 'ticket_id' in (select id::text from their_tickets), false)`;
}

/** Of an `asker` column. Someone who acts for two customers keeps what they asked for the other. */
const ASKED_FOR_THEM = `asker ->> 'id' in (table their_people)
  and coalesce((asker ->> 'customerId')::int, ${THE_CUSTOMER}) = ${THE_CUSTOMER}`;

/**
 * Of a confirmation or an approval, whose `key` begins with its turn. Staff's call to a plug-in is about them if it came
 * of a look-up of their records, or has an address that only they have.
 */
function isAboutThem(isByStaff: string): string {
  return `case when ${isBuiltIn("tool")} then ${namesTheirRecord("args")} else ${isByStaff} and (
    split_part(key, ':', 1) in (select turn_id::text from turns_about_them where only_them)
    or split_part(key, ':', 1) in (select turn_id::text from turns_about_them) and ${namesTheirRecord("args")}
    or exists (select from jsonb_each_text(args) where lower(value) in (table unshared_emails))) end`;
}

/** Of a message or a post. A message and the posts that it caused have the same one. */
export const TRACE_ID = "split_part(trace, '-', 1)";
const CHANNEL = "(place ->> 'platform') || ':' || (place ->> 'channel')";
const OPENING = `left(split_part(content ->> 'text', chr(10), 1), ${OPENING_LENGTH})`;

/** Each may read those before it. */
const TABLES: Record<string, string> = {
  their_tickets: `select id from tickets where customer_id = ${THE_CUSTOMER}`,

  // Past ones too.
  their_details: `
    select key as field, value from the_customer, jsonb_each_text(to_jsonb(the_customer))
    where key in ('name', 'email', 'phone')
    union select field.key, field.value from tool_writes, jsonb_each_text(result::jsonb -> 'data') field
    where tool = 'update_customer' and result::jsonb #>> '{data,id}' = ${THE_CUSTOMER}::text
      and field.key in ('name', 'email', 'phone')`,

  unshared_emails: `
    select lower(value) from their_details where field = 'email' and value is not null
      and not exists (select from customers where lower(email) = lower(value) and id <> ${THE_CUSTOMER})`,

  staff: "select distinct actor from audit_log where role in ('staff', 'lead')",

  // The calls that got to one of our records. A refused one did not.
  record_uses: `
    select actor, role, turn_id, action, ${namesTheirRecord("ids")} as is_theirs from audit_log
    where outcome in ('ok', 'rehearsed') and ids ?| '{customer_id,ticket_id}'
      and ${isBuiltIn("concat(action, ' ', subject)")}`,

  // People and channels. One that has since been linked to another customer was theirs only until then.
  their_addresses: `
    select seen.address, coalesce(moved.created_at, 'infinity') as until from (
      select address from links where customer_id = ${THE_CUSTOMER}
      union select 'a2a:' || id from tokens where customer_id = ${THE_CUSTOMER}
      union select person ->> 'id' from ticket_participants
        where ticket_id in (table their_tickets) and person ->> 'role' in ('customer', 'guest')
      union select requester from tickets
        where customer_id = ${THE_CUSTOMER} and conversation_id is not null and not issue_is_internal
          and requester not in (table staff)
      union select actor from record_uses where role = 'customer' and is_theirs
      union select 'web:customer-' || id from the_customer
      union select terminal_address from the_customer
    ) seen left join links moved on moved.address = seen.address and moved.customer_id <> ${THE_CUSTOMER}`,

  their_people: "select address from their_addresses where until = 'infinity'",

  // What they wrote, but for what they wrote on behalf of another customer, in that customer's channel.
  // And all that was written in their channel, but by staff or by someone with an account or a ticket of their own.
  written_by_them: `
    select inbox.id from inbox join their_addresses on address = sender and received_at < until
    where conversation_id is not null and (
      sender in (select address from links where customer_id = ${THE_CUSTOMER})
      or ${CHANNEL} not in (select address from links where customer_id <> ${THE_CUSTOMER}))
    union select inbox.id from inbox join their_addresses on address = ${CHANNEL} and received_at < until
    where conversation_id is not null and sender not in (table staff)
      and not exists (select from links where links.address = sender)
      and not exists (select from tickets where requester = sender and customer_id is null)`,

  their_participants: `
    select id, conversation_id from (select *, person as asker from ticket_participants) participants
    where ticket_id in (table their_tickets) or ${ASKED_FOR_THEM}`,
  // Those that they began, or that are in their channel, and that concern nobody else.
  their_conversations: `
    select id from conversations join their_addresses on address = started_by and created_at < until
    union select id from conversations join their_addresses on address = split_part(key, '/', 1) and created_at < until
    except select conversation_id from inbox
      where sender not in (table staff) and not exists (select from written_by_them own where own.id = inbox.id)
    except select conversation_id from turns join record_uses on turn_id = turns.id where not is_theirs
    except select conversation_id from ticket_participants where id not in (select id from their_participants)`,

  // The turns, anyone's, that read or changed their records.
  turns_about_them: `
    select turn_id, bool_and(is_theirs) as only_them,
           bool_or(is_theirs and action ~ '^(create_|comment_on_|update_|escalate_|reply$|link_customer$)') as wrote
    from record_uses where turn_id is not null group by turn_id having bool_or(is_theirs)`,

  // With what staff have said to them, have asked about them alone, or have put on their records.
  their_messages: `
    select id, conversation_id, turn_id, ${TRACE_ID} as trace_id, id in (table written_by_them) as is_own from inbox
    where id in (
      table written_by_them
      union select id from inbox where status in ('answered', 'silent') and (
        conversation_id in (table their_conversations)
        or turn_id in (select turn_id from turns_about_them where only_them or wrote)))`,

  messages_about_them: `
    select id, conversation_id, turn_id, ${TRACE_ID} as trace_id, only_them from inbox join turns_about_them using (turn_id)`,

  // A checkpoint knows a message only by its words, so another there with the same words is forgotten too.
  openings: `
    select conversation_id, ${OPENING} as opening, max(inbox.id) as latest,
           bool_or(theirs.id is not null or about.id is not null) as is_about_them,
           bool_or(theirs.id is not null) as goes, bool_or(coalesce(is_own, false)) as is_own
    from inbox left join their_messages theirs using (id, conversation_id) left join messages_about_them about using (id, conversation_id)
    where conversation_id in (select conversation_id from their_messages union select conversation_id from messages_about_them)
    group by 1, 2`,

  their_confirmations: `
    select id from confirmations
    where ${isAboutThem("person in (table staff)")} or conversation_id in (table their_conversations)
      or person in (table their_people) and args ->> 'customer_id' is null`,

  their_approvals: `
    select id, card_id from approvals
    where ${ASKED_FOR_THEM} or conversation_id in (table their_conversations)
      or ${isAboutThem("asker ->> 'role' in ('staff', 'lead')")}
      or key in (select 'confirmation:' || id from their_confirmations)`,

  their_drafts: `select id, card_id, post_ids from drafts where ${ASKED_FOR_THEM}`,

  their_cards: `
    select post_id from cards where ticket_id in (table their_tickets)
    union select card_id from their_approvals union select card_id from their_drafts`,

  // What was said to them, and what told staff or a webhook of them.
  their_posts: `
    select id from outbox where conversation_id in (table their_conversations)
      and (destination ? 'channel' or id in (table their_cards))
    union select id from outbox join their_addresses on address = lane and created_at < until
    union select id from outbox where id in (table their_cards) or under_id in (table their_cards)
    union select unnest(post_ids) from their_drafts
    -- Not a card: their message may have refreshed someone else's.
    union select id from outbox where kind in ('reply', 'notice', 'note')
      and ${TRACE_ID} in (select trace_id from their_messages where is_own)
    -- What staff tell an asker is written in one transaction with the ticket's event.
    union select id from outbox where kind = 'notice'
      and conversation_id in (select conversation_id from their_participants)
      and created_at in (select created_at from ticket_events where ticket_id in (table their_tickets))
    union select id from outbox where kind = 'event'
      and body -> 0 ->> 'text' ~ ('"customer_id":' || ${THE_CUSTOMER} || '[,}]')`,

  // Other people's changes that may yet run. Their arguments stay as they were agreed, and so do the posts that show them.
  waiting_confirmations: `
    select id from confirmations where kind = 'change' and id not in (table their_confirmations)
      and (status = 'pending' and expires_at > now()
           or decided_in in (select turn_id from inbox where status in ('pending', 'failed')))`,

  waiting_approvals: `
    select id, card_id from approvals
    where (status = 'pending' or not is_announced) and id not in (select id from their_approvals)`,

  posts_of_waiting_changes: `
    select card_id as id from waiting_approvals where card_id is not null
    union select outbox.id from waiting_confirmations join confirmations change using (id)
      join outbox using (conversation_id) where position(change.id::text in body::text) > 0`,
};

/** Fills the tables above, for the rest of this transaction. */
export async function findTheirs(sql: Sql, { id }: Customer): Promise<void> {
  // With too little memory to hash one of them, Postgres would read it again for every row that it tests.
  await sql.query("set local work_mem = '64MB'; set local jit = off");
  await sql.query({
    text: `create temporary table the_customer on commit drop as
           select id, name, email, phone, $2::text as terminal_address from customers where id = $1`,
    values: [id, address(TERMINAL, userOf({ role: "customer", customerId: id }, ""))],
  });
  for (const [name, query] of Object.entries(TABLES))
    await sql.query(`create temporary table ${name} on commit drop as ${query}; analyze ${name}`);
}
