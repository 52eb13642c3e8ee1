import type { Place } from "../domain/message.ts";
import type { Person } from "../domain/people.ts";
import { one, type Sql } from "../infra/postgres/database.ts";
import { audit } from "../tools/audit.ts";
import type { Desk, Work } from "./desk.ts";
import { noteResponse } from "./escalations/staff-actions.ts";
import { lockCurrent } from "./escalations/store.ts";

/** A group chat goes on to other matters sooner than a thread does. */
const TAKEOVER_LASTS = { channel: "1 day", group: "10 minutes", direct: "10 minutes" };

export interface Ownership {
  /** A person has this conversation, so the bot is silent in it. */
  isOwned: boolean;
  isEscalated: boolean;
  /** How many of its escalations are resolved. */
  historyEpoch: number;
}

/** With no escalation there is nothing to resolve, so such a takeover lapses, or ends with the next escalation to close. */
export function ownershipOf(sql: Sql, conversationId: string): Promise<Ownership> {
  return one<Ownership>(
    sql,
    `select coalesce(bool_or(status = 'claimed'), false)
              or exists (select from conversations where id = $1 and taken_until > now()
                         and taken_at > coalesce(max(closed_at), '-infinity')) as "isOwned",
            coalesce(bool_or(status in ('open', 'claimed')), false) as "isEscalated",
            count(*) filter (where status = 'resolved')::int as "historyEpoch"
     from escalations where conversation_ids @> array[$1::uuid]`,
    [conversationId],
  );
}

/** A member of staff has written in someone's conversation. */
export async function takeOver(
  desk: Desk,
  work: Work,
  conversationId: string,
  place: Place,
  person: Person,
): Promise<void> {
  const { sql } = work;
  // A turn's commit locks the conversation first too, so one of the two sees the other.
  await sql.query("select from conversations where id = $1 for no key update", [conversationId]);
  const { isOwned } = await ownershipOf(sql, conversationId);
  const escalation = await lockCurrent(sql, conversationId);
  if (escalation) await noteResponse(desk, work, escalation, person);
  else
    await sql.query(
      "update conversations set taken_at = now(), taken_until = now() + $2::interval where id = $1",
      [conversationId, TAKEOVER_LASTS[place.kind]],
    );
  if (isOwned) return;
  await work.dropAnswers([conversationId]);
  await audit(sql, {
    actor: person,
    action: "take_over",
    args: { escalation_id: escalation?.id ?? null, ticket_id: escalation?.ticketId ?? null },
  });
}

/** Ends a takeover that has no escalation. False when there was none. */
export async function endTakeover(sql: Sql, conversationId: string): Promise<boolean> {
  const { rowCount } = await sql.query(
    "update conversations set taken_at = null where id = $1 and taken_at is not null",
    [conversationId],
  );
  return Boolean(rowCount);
}
