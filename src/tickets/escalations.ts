import type { HandoffReason } from "../domain/turn.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import { maybeOne, one } from "../infra/postgres/database.ts";
import type { TicketUpdate } from "./events.ts";
import { findEvent } from "./events.ts";
import type { Escalation, TicketState } from "./ticket.ts";
import { isResolved } from "./ticket.ts";

// Each escalation has a number, and a row for reports. Until it ends, its owner, priority and deadlines are the ticket's.

/** For a request that reaches the leads before its ticket can be written. */
export async function reserveEscalationId(sql: Sql): Promise<string> {
  return (
    await one<{ id: string }>(sql, "select nextval(pg_get_serial_sequence('escalations', 'id')) as id", [])
  ).id;
}

export async function beginEscalation(
  tx: Transaction,
  ticketId: number,
  reason: HandoffReason,
  reservedId?: string,
): Promise<Escalation> {
  const id = reservedId ?? (await reserveEscalationId(tx));
  await tx.query(
    "insert into escalations (id, ticket_id, reason, opened_at) overriding system value values ($1, $2, $3, $4)",
    [id, ticketId, reason, new Date()],
  );
  return { id, reason, respondBy: null };
}

/**
 * Takes up the escalation that the ticket's last resolve ended, if one did. Its first response stands.
 * The two were stored in one transaction, so their times are a moment apart.
 */
export function resumeEscalation(
  tx: Transaction,
  { id, resolvedAt }: TicketState,
): Promise<Escalation | null> {
  return maybeOne<Escalation>(
    tx,
    `update escalations set ending = null, closed_at = null, priority = null, assignee_name = null, resolve_by = null,
       opened_at = case when responded_at is null then now() else opened_at end,
       respond_by = case when responded_at is not null then respond_by end
     where id = (select max(id) from escalations where ticket_id = $1) and ending = 'resolved'
       and closed_at > $2::timestamptz - interval '1 minute'
     returning id, reason, respond_by as "respondBy"`,
    [id, resolvedAt],
  );
}

export async function ticketOfEscalation(sql: Sql, id: string): Promise<number | null> {
  const query = "select ticket_id from escalations where id = $1";
  return (await maybeOne<{ ticket_id: number }>(sql, query, [id]))?.ticket_id ?? null;
}

/** Writes down an escalation's first response, its end and its rating, as each happens. */
export async function recordEscalation(tx: Transaction, update: TicketUpdate): Promise<void> {
  const { actor, before, ticket } = update;
  const latest = "id = (select max(id) from escalations where ticket_id = $1)";
  // A reply may arrive just after the resolve that its writer sent behind it.
  if (findEvent(update, "reply_delivered"))
    await tx.query(
      `update escalations set responded_at = least(now(), closed_at), respond_by = coalesce(respond_by, $2)
       where ${latest} and responded_at is null and ($3 or closed_at > now() - interval '1 minute')`,
      [ticket.id, before.respondBy, before.escalation !== null],
    );
  if (before.escalation && !ticket.escalation)
    await tx.query(
      `update escalations set ending = $2, closed_at = now(), priority = $3, assignee_name = $4,
         respond_by = coalesce(respond_by, $5), resolve_by = $6
       where id = $1`,
      [
        before.escalation.id,
        isResolved(ticket) ? "resolved" : "handed_back",
        ticket.priority,
        actor.person?.name ?? ticket.owner?.name,
        before.respondBy,
        ticket.resolveBy,
      ],
    );
  const rated = findEvent(update, "rated");
  if (rated)
    await tx.query(
      `update escalations set rating = $2 where ${latest} and ending is distinct from 'handed_back'`,
      [ticket.id, rated.rating],
    );
}
