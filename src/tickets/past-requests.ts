import type { Place } from "../domain/message.ts";
import type { Address, Person } from "../domain/people.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { History } from "../infra/postgres/earlier-database.ts";
import { Conditions } from "../infra/postgres/listing.ts";

// What was asked on tickets, for a replay.

export interface PastRequest {
  id: number;
  externalId: string | null;
  mergedInto: number | null;
  issue: string;
  at: Date;
  customerId: number | null;
  requester: Address | null;
  /** Of the turn that opened it. */
  turnId: string | null;
  /** Null unless it was raised in a chat that is still kept. */
  asker: { person: Person; conversationId: string; place: Place | null; audience: string | null } | null;
  staffReply: string | null;
}

export interface RequestFilter {
  since?: Date | undefined;
  before?: Date | undefined;
  tag?: string | undefined;
  ids?: number[] | undefined;
  limit: number;
}

/** Release 0.1.0 gave its events no type. */
const IS_STAFFS_REPLY = `type = 'replied' or not internal
  and (type = 'commented' or type is null and kind = 'comment' and author is distinct from t.requester)`;

/** Newest first. A ticket in staff's own words is no request, and neither is one that they dismissed. */
export async function pastRequests(sql: Sql, filter: RequestFilter): Promise<PastRequest[]> {
  const where = new Conditions()
    .always("not issue_is_internal and not is_dismissed")
    .add("created_at >= ?", filter.since)
    .add("created_at < ?", filter.before)
    .add("tags @> array[?::text]", filter.tag)
    .add("id = any(?::bigint[])", filter.ids);
  const { rows } = await sql.query<PastRequest>({
    text: `select id, external_id as "externalId", merged_into as "mergedInto", issue, created_at as at,
             customer_id as "customerId", requester,
             (select turn_id from ticket_events where ticket_id = t.id and type = 'opened' limit 1) as "turnId",
             (select jsonb_build_object('person', person, 'conversationId', conversation_id, 'place', place, 'audience', audience)
              from ticket_participants where ticket_id = t.id and person ->> 'id' = t.requester order by id limit 1) as asker,
             (select text from ticket_events where ticket_id = t.id and (${IS_STAFFS_REPLY}) order by id limit 1) as "staffReply"
           from tickets t where ${where} order by created_at desc, id desc limit $${where.values.length + 1}`,
    values: [...where.values, filter.limit],
  });
  return rows;
}

export async function nextTicketNumber(sql: Sql): Promise<number> {
  const { rows } = await sql.query<{ id: number }>("select coalesce(max(id), 0) + 1 as id from tickets");
  return rows[0]?.id ?? 1;
}

/** A moment hides the tickets in its `ticketIds`, and those that say exactly its `words`. */
export const TICKET_HISTORY: History = {
  name: "tickets",
  isHidden: (moment) =>
    `coalesce(${moment} -> 'ticketIds' @> to_jsonb(t.id) or t.issue = ${moment} ->> 'words', false)`,
};
