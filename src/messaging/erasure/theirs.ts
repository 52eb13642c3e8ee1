import { IS_ONE_PERSON, THE_CUSTOMER, THE_PERSON } from "../../infra/erasure/conditions.ts";

// Which messages, conversations and posts are the customer's, or the one person's.

export const OPENING_LENGTH = 200;

/** Of a message or a post. A message and the posts that it caused have the same one. */
export const TRACE_ID = "split_part(trace, '-', 1)";
const CHANNEL = "(place ->> 'platform') || ':' || (place ->> 'channel')";
const OPENING = `left(split_part(content ->> 'text', chr(10), 1), ${OPENING_LENGTH})`;
const IS_CAUSED_BY_THEM = `${TRACE_ID} in (select trace_id from their_messages where is_own)`;
/** Of a webhook's post. */
const EVENT = "body -> 0 ->> 'text'";

/** Not what they wrote on behalf of another customer, in that customer's channel. */
const BY_THEIR_PEOPLE = `
  select id, turn_id from inbox join their_addresses on address = sender and received_at < until
  where conversation_id is not null
    and (sender in (table their_links) or ${CHANNEL} not in (select address from others_links))`;

/** Not what staff wrote there, or someone with an account or a ticket of their own. */
const IN_THEIR_CHANNELS = `
  select id, turn_id from inbox join their_addresses on address = ${CHANNEL} and received_at < until
  where conversation_id is not null
    and sender not in (table staff_addresses)
    and not exists (select from linked_addresses where address = sender)
    and not exists (select from guests_with_tickets where address = sender)`;

const SAID_TO_THEM = `
  select id from outbox where conversation_id in (table their_conversations) and destination ? 'channel'
  union select id from outbox join their_addresses on address = lane and created_at < until
  union select id from outbox join their_notices using (conversation_id, created_at) where kind = 'notice'`;

/** Not a card, or a lead's alert, since their message may have refreshed or escalated someone else's ticket. */
const CAUSED_BY_THEM = `
  select id from outbox
  where (kind in ('reply', 'notice', 'note') or kind = 'alert' and conversation_id is not null)
    and ${IS_CAUSED_BY_THEM}`;

/** A shared card that was sent, and each of its updates, is only a copy. Its next update is made from the ticket. */
const TOLD_TO_STAFF = `
  select id from outbox where id in (table their_cards) or under_id in (table their_cards)
  union select id from outbox join their_notes using (under_id, created_at) where kind = 'note'
  union select id from outbox
  where status = 'sent' and id in (table shared_cards) or kind = 'update' and under_id in (table shared_cards)`;

/** A digest, a queue or a storm's list has a line for each ticket, with the start of its words. */
const LISTED_FOR_STAFF = String.raw`
  select outbox.id from outbox, regexp_matches(body::text, 'Ticket #([0-9]+)(?:\]\(\S+\))? · ', 'g') line
  where kind in ('alert', 'reply') and guard is not null and line[1] in (select id::text from their_tickets)`;

/** A list of what is remembered of an account quotes its people, and nothing tells whom once an item is deleted. */
const LISTED_FROM_MEMORY = `
  select id from outbox where kind = 'reply' and ${IS_ONE_PERSON}
    and body::jsonb @? '$[*].buttons[*].press ? (@.action == "forget" && @.id like_regex "^(conversation|ticket)-")'`;

/** An event from before they were linked names no customer, and one about a person's private ticket names their account. */
const TOLD_TO_WEBHOOKS = `
  select id from outbox where kind = 'event' and (
    ${EVENT} ~ ('"customer_id":' || ${THE_CUSTOMER} || '[,}]')
    or (${IS_ONE_PERSON} or ${EVENT} ~ '"customer_id":null') and (
      substring(${EVENT} from '"ticket_id":([0-9]+)') in (select id::text from their_tickets)
      or ${EVENT} ~ '"ticket_id":null' and ${IS_CAUSED_BY_THEM}))`;

/** An escalation's events quote whoever asked for it. One that waits still goes, since the ticket stays. */
const QUOTED_TO_WEBHOOKS = `
  select id from outbox where kind = 'event' and status = 'sent' and ${EVENT} ~ '"escalation_id":'
    and substring(${EVENT} from '"ticket_id":([0-9]+)') in (
      select ticket_id::text from their_events_elsewhere where type = 'escalated')`;

/** Those from a browser that no turn has: their own, their tickets', and those of replies that were for them alone. */
const UPLOADS = `
  select id from files where turn_id is null and (
    message_key in (select key from inbox where id in (select id from their_messages))
    or ticket_id in (table their_tickets)
    or uploaded_by in (table their_people)
      and (ticket_id is null or is_note and ticket_id in (select ticket_id from their_events_elsewhere))
    or (select bool_and(outbox.id in (table their_posts)) from outbox where file_id = files.id))`;

export const MESSAGING_FINDS: Record<string, string> = {
  written_by_them: `${BY_THEIR_PEOPLE} union ${IN_THEIR_CHANNELS}`,

  // Those that concern someone else too. One person's own look-ups of their account do not make it so.
  shared_conversations: `
    select conversation_id from inbox
    where sender not in (table staff_addresses) and not exists (select from written_by_them where id = inbox.id)
    union
    select conversation_id from turns join record_uses on turn_id = turns.id where not is_theirs and actor not in ${THE_PERSON}`,

  // Those that they began, or that are in their channel.
  their_conversations: `
    select id from conversations join their_addresses on address = started_by and created_at < until
    union
    select id from conversations join their_addresses on address = split_part(key, '/', 1) and created_at < until
    except table shared_conversations`,

  // With what staff have said to them, have asked about them alone, or have put on their records.
  their_messages: `
    select id, conversation_id, turn_id, ${TRACE_ID} as trace_id, id in (select id from written_by_them) as is_own
    from inbox
    where id in (
      select id from written_by_them
      union
      select id from inbox
      where status in ('answered', 'silent')
        and (conversation_id in (table their_conversations) or turn_id in (table turns_for_them)))`,

  messages_about_them: `
    select id, conversation_id, turn_id, ${TRACE_ID} as trace_id, only_them
    from inbox join turns_about_them using (turn_id)`,

  touched_conversations: `
    select conversation_id from their_messages union select conversation_id from messages_about_them`,

  // A checkpoint knows a message only by its words, so another there with the same words is forgotten too.
  openings: `
    select conversation_id, ${OPENING} as opening, max(inbox.id) as latest,
           bool_or(theirs.id is not null or about.id is not null) as is_about_them,
           bool_or(theirs.id is not null) as goes,
           bool_or(coalesce(is_own, false)) as is_own
    from inbox
    left join their_messages theirs using (id, conversation_id)
    left join messages_about_them about using (id, conversation_id)
    where conversation_id in (table touched_conversations)
    group by conversation_id, opening`,

  their_posts: [
    SAID_TO_THEM,
    CAUSED_BY_THEM,
    TOLD_TO_STAFF,
    LISTED_FOR_STAFF,
    LISTED_FROM_MEMORY,
    TOLD_TO_WEBHOOKS,
    QUOTED_TO_WEBHOOKS,
  ].join(" union "),

  their_uploads: UPLOADS,

  posts_of_waiting_changes: `
    select outbox.id from waiting_confirmations change join outbox using (conversation_id)
    where position(change.id::text in body::text) > 0`,
};
