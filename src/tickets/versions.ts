import type { Address } from "../domain/people.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { maybeOne } from "../infra/postgres/database.ts";
import type { TicketChange } from "./events.ts";
import type { StoredEvent } from "./story/events.ts";
import { eventColumns } from "./story/events.ts";

// A ticket's version is the id of its last event. Events are appended under the ticket's lock, so it only grows.

/** In SQL, of the ticket `t`. */
export const VERSION = "coalesce((select max(id) from ticket_events where ticket_id = t.id), 0)::text";

/** Nobody did these: they follow from the clock, a delivery or a change that has an event of its own. */
const NOBODYS_DOING: TicketChange["type"][] = [
  "tracked",
  "asker_named",
  "reply_delivered",
  "reply_failed",
  "deadline_near",
  "deadline_missed",
  "nudged",
  "snooze_ended",
  "issue_filed",
];

const MOST_CHANGES = 20;

export async function versionOf(sql: Sql, ticketId: number): Promise<string> {
  const query = `select ${VERSION} as version from tickets t where id = $1`;
  return (await maybeOne<{ version: string }>(sql, query, [ticketId]))?.version ?? "0";
}

/** The latest things that others have done to a ticket since this version, oldest first, without their words. */
export async function changesByOthers(
  sql: Sql,
  ticketId: number,
  version: string,
  me: Address,
): Promise<StoredEvent[]> {
  const { rows } = await sql.query<StoredEvent>(
    `select ${eventColumns("case when kind = 'changed' then text else '' end")} from ticket_events e
     where ticket_id = $1 and id > $2 and author is distinct from $3 and coalesce(type <> all($4), true)
     order by e.id desc limit ${MOST_CHANGES}`,
    [ticketId, version, me, NOBODYS_DOING],
  );
  return rows.reverse();
}
