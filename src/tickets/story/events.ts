import type { Address } from "../../domain/people.ts";
import type { HistoryEntry } from "../../domain/records.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import type { Position, Slice } from "../../infra/postgres/positions.ts";
import { latestBefore, positionColumn, sliceValues } from "../../infra/postgres/positions.ts";
import type { Origin } from "../actor.ts";
import type { TicketChange } from "../events.ts";

// What a ticket's own rows tell of its story. `ticketIds` are the ticket and the duplicates that were merged into it.

export interface StoredEvent {
  position: Position;
  ticketId: number;
  /** Without its words, and with its times as text. Null, like `origin`, for an event of the first release. */
  change: TicketChange | null;
  origin: Origin | null;
  kind: HistoryEntry["kind"];
  text: string;
  author: Address | null;
  isByAsker: boolean;
  isInternal: boolean;
  turnId: string | null;
}

export interface StoredRequest {
  position: Position;
  ticketId: number;
  text: string;
  author: Address | null;
  accountName: string | null;
  isInternal: boolean;
}

/** In SQL, of the event `e`. */
export function eventColumns(text: string): string {
  return `${positionColumn("e.created_at", "e", "e.id")}, ticket_id as "ticketId", change, origin, kind, ${text} as text,
    author, internal as "isInternal", turn_id as "turnId",
    exists (select from ticket_participants where ticket_id = e.ticket_id and person ->> 'id' = author
            union all select from tickets where id = e.ticket_id and requester = author) as "isByAsker"`;
}

/** A delivery is told with its reply, and the asker's next few words with their request. */
const BOOKKEEPING: TicketChange["type"][] = [
  "tracked",
  "continued",
  "asker_named",
  "reply_delivered",
  "deadline_near",
];

/** Of a duplicate, only what was said. Texts are cut to `length`. */
export async function eventsBefore(
  sql: Sql,
  ticketIds: number[],
  slice: Slice,
  length: number,
): Promise<StoredEvent[]> {
  const { rows } = await sql.query<StoredEvent>({
    text: `select ${eventColumns("left(text, $7)")} from ticket_events e
           where ticket_id = any($5) and (ticket_id = ($5::int[])[1] or kind in ('comment', 'message', 'escalated'))
             and coalesce(type <> all($6), true) and not coalesce(type = 'reply_failed' and change ->> 'what' <> 'reminder', false)
             and ${latestBefore("e.created_at", "e", "e.id")}`,
    values: [...sliceValues(slice), ticketIds, BOOKKEEPING, length],
  });
  return rows;
}

export async function requestsBefore(
  sql: Sql,
  ticketIds: number[],
  slice: Slice,
  length: number,
): Promise<StoredRequest[]> {
  const { rows } = await sql.query<StoredRequest>(
    `select ${positionColumn("created_at", "a", "id")}, id as "ticketId", left(issue, $6) as text, requester as author,
            (select name from customer_summaries where id = customer_id) as "accountName", issue_is_internal as "isInternal"
     from tickets where id = any($5) and ${latestBefore("created_at", "a", "id")}`,
    [...sliceValues(slice), ticketIds, length],
  );
  return rows;
}

/** The turns that brought an asker's words to a ticket. */
export const CARRIES_REQUEST = `type in
  ('opened', 'continued', 'asker_wrote', 'escalation_requested', 'escalated', 'escalated_again')`;

/** Of the event `e`. */
const IS_BY_CUSTOMER_OR_GUEST = `exists (
  select from ticket_participants p
  where p.ticket_id = any($1) and person ->> 'id' = e.author and person ->> 'role' not in ('staff', 'lead'))`;

/** Those of these turns that were about another ticket, and those of `commands` that staff gave, which their events tell. */
export async function turnsAside(
  sql: Sql,
  ticketIds: number[],
  turnIds: string[],
  commands: string[],
): Promise<Set<string>> {
  const { rows } = await sql.query<{ id: string }>(
    `select turn_id as id from ticket_events e where turn_id = any($2) group by turn_id
     having not bool_or(ticket_id = any($1) and (turn_id <> all($3) or ${CARRIES_REQUEST} or ${IS_BY_CUSTOMER_OR_GUEST}))`,
    [ticketIds, turnIds, commands],
  );
  return new Set(rows.map(({ id }) => id));
}

/**
 * Those of these times at which something happened to a ticket of these conversations. A notice is written in one
 * transaction with the event that it tells of, and so has its time.
 */
export async function timesOfEvents(
  sql: Sql,
  conversationIds: string[],
  times: string[],
): Promise<Set<string>> {
  if (times.length === 0) return new Set();
  const { rows } = await sql.query<{ at: string }>(
    `select distinct at from unnest($2::text[]) at join ticket_events on created_at = at::timestamptz
     where ticket_id = any(array(
       select ticket_id from ticket_participants where conversation_id = any($1)
       union select id from tickets where conversation_id = any($1)))`,
    [conversationIds, times],
  );
  return new Set(rows.map(({ at }) => at));
}
