import type { Address } from "../../domain/people.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { one } from "../../infra/postgres/database.ts";
import { CARRIES_REQUEST } from "./events.ts";

// Where and when a ticket was talked about. Times are text, which keeps their microseconds.

/** What more askers than this wrote is still in the ticket's events. */
const MOST_CONVERSATIONS = 50;
const BEFORE_AN_EVENT = "interval '30 minutes'";
/** A direct chat goes on for years. After this much silence on a ticket, what is said there is about something else. */
const AFTER_AN_EVENT = "interval '7 days'";

export interface StoryOutline {
  /** The ticket, and then the duplicates that were merged into it. */
  ticketIds: number[];
  conversations: {
    id: string;
    /** When the first of the tickets was opened that was raised there. */
    openedAt: string;
    /** When the ticket before that was resolved there. */
    notBefore: string | null;
  }[];
  /** The turns that brought its askers' words. */
  turnIds: string[];
  /** A `tstzmultirange`: the times near something that was said on it, while it was unresolved. */
  spans: string;
  /** Those who have replied on it. */
  repliers: Address[];
}

// Each of these is a `tstzmultirange`, of the ticket `t`.

const NEAR_WHAT_WAS_SAID = `(
  select range_agg(tstzrange(at - ${BEFORE_AN_EVENT}, at + ${AFTER_AN_EVENT})) from (
    select t.created_at as at union all
    select created_at from ticket_events where ticket_id = t.id
      and (kind in ('comment', 'message', 'escalated') or type in ('escalated', 'reopened', 'handed_back'))) said)`;

/** From each resolving until shortly before the next reopening, since the words that reopen a ticket come first. */
const WHILE_RESOLVED = `(
  select coalesce(range_agg(tstzrange(ended, case when reopened is not null then greatest(ended, reopened - ${BEFORE_AN_EVENT}) end, '()')), '{}')
  from (select type, created_at as ended, lead(created_at) over (order by id) as reopened
        from ticket_events where ticket_id = t.id and type in ('resolved', 'reopened')) ends
  where type = 'resolved')`;

/** For a ticket whose resolving has no typed event, as in the first release. */
const SINCE_RESOLVED =
  "case when t.resolved_at is null then '{}' else tstzmultirange(tstzrange(t.resolved_at, null, '()')) end";

const SPANS_OF_TICKET = `${NEAR_WHAT_WAS_SAID} - ${WHILE_RESOLVED} - ${SINCE_RESOLVED}`;

export async function outlineOfStory(sql: Sql, ticketId: number): Promise<StoryOutline> {
  const { ticketIds } = await one<Pick<StoryOutline, "ticketIds">>(
    sql,
    `with recursive merged as (
       select $1::int as id union select t.id from tickets t join merged on t.merged_into = merged.id
     ) select array_agg(id order by id <> $1) as "ticketIds" from merged`,
    [ticketId],
  );
  const outline = await one<Omit<StoryOutline, "ticketIds">>(
    sql,
    `with raised as (
       select conversation_id as id, min(created_at) as opened_at from (
         select conversation_id, created_at from tickets where id = any($1) and conversation_id is not null union all
         select p.conversation_id, created_at from ticket_participants p join tickets t on t.id = ticket_id where t.id = any($1)
       ) places group by 1 order by 2, 1 limit ${MOST_CONVERSATIONS}
     )
     select
       (select coalesce(json_agg(json_build_object('id', id, 'openedAt', opened_at, 'notBefore', (
          select max(resolved_at) from tickets t
          where resolved_at < opened_at and t.id <> all($1) and t.id = any(array(
            select ticket_id from ticket_participants where conversation_id = raised.id
            union select id from tickets where conversation_id = raised.id))))), '[]') from raised) as conversations,
       array(select distinct turn_id::text from ticket_events
             where ticket_id = any($1) and turn_id is not null and ${CARRIES_REQUEST}) as "turnIds",
       (select coalesce(range_agg(${SPANS_OF_TICKET}), '{}')::text from tickets t where id = any($1)) as spans,
       array(select distinct author from ticket_events where ticket_id = any($1) and type = 'replied' and author is not null) as repliers`,
    [ticketIds],
  );
  return { ticketIds, ...outline };
}
