import type { Priority, TicketStatus } from "../../domain/records.ts";
import { assignments } from "../../infra/import/plan.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import { IMPORT } from "../actor.ts";
import type { TicketCommands } from "../commands.ts";
import { BATCH, detailsAfter, STATUS, valuesAfter } from "./fields.ts";
import { CHANGED_DETAILS, recordChanges } from "./history.ts";

// Most tickets in a file have no card, clock or timer, and are written a batch at a time. The rest go through commands.

/** `$3` is whether to notify. A command would give a reopened ticket a new card, if retention has taken its old one. */
const NEEDS_COMMAND = `case
  when $3 and ${STATUS} <> 'resolved' then true
  when t.status = 'resolved' then exists (select from tickets_with_cards where ticket_id = t.id)
  else clocks_started_at is not null or ownership <> 'unclaimed' or waiting_on <> 'us'
    or exists (select from ticket_participants where ticket_id = t.id) end`;

/** What follows from the file's values, in a ticket that no command changes. One that is reopened has no deadlines. */
const CONSEQUENCES = {
  assignee_name: "case when p.assignee is null or p.assignee = t.assignee then t.assignee_name end",
  resolved_by: `case when ${STATUS} = 'resolved' then t.resolved_by end`,
  is_abandoned: `${STATUS} = 'resolved' and t.is_abandoned`,
  clocks_started_at: `case when ${STATUS} = 'resolved' then t.clocks_started_at end`,
  resolve_by: `case when ${STATUS} = 'resolved' then t.resolve_by end`,
};

/** A ticket that waits for its command. The times are text, which keeps their microseconds. */
interface Commanded {
  ticketId: number;
  isNew: boolean;
  status: TicketStatus | null;
  priority: Priority | null;
  assignee: string | null;
  updatedAt: string;
  resolvedAt: string | null;
}

async function insertNew(tx: Transaction, bounds: number[]): Promise<void> {
  await tx.query(
    `insert into tickets (id, external_id, customer_id, requester, issue, issue_is_internal, topic, status, priority,
                          assignee, tags, is_private, created_at, updated_at, resolved_at)
     select plan.id, external_id, plan.customer_id, requester, issue, coalesce(issue_is_internal, false), topic,
            coalesce(status, 'open'), coalesce(priority, 'medium'), assignee, coalesce(tags, '{}'), coalesce(is_private, false),
            coalesce(created_at, least(updated_at, resolved_at, now())),
            coalesce(updated_at, greatest(created_at, resolved_at), now()), case when status = 'resolved' then resolved_at end
     from ${BATCH} where is_new`,
    bounds,
  );
}

/** Locks the batch's older tickets, so that none gets a card meanwhile. Returns the ids of those that need a command. */
async function lockBatch(tx: Transaction, bounds: number[], notify: boolean): Promise<number[]> {
  await tx.query(
    `select from tickets t, ${BATCH} where t.id = plan.id and not is_new order by t.id for no key update of t`,
    bounds,
  );
  const { rows } = await tx.query<{ id: number }>(
    `select t.id from tickets t, ${BATCH} where t.id = plan.id and ($3 or not is_new) and ${NEEDS_COMMAND}`,
    [...bounds, notify],
  );
  return rows.map(({ id }) => id);
}

async function runCommands(
  tx: Transaction,
  bounds: number[],
  ids: number[],
  { requests, handling }: TicketCommands,
  notify: boolean,
): Promise<void> {
  const { rows: detailChanges } = await tx.query<{ ticketId: number; fields: string[] }>(
    `select t.id as "ticketId", ${CHANGED_DETAILS} as fields
     from tickets t, ${BATCH} where t.id = plan.id and not is_new and t.id = any($3) order by t.id`,
    [...bounds, ids],
  );
  // The details go first, so that a card shows them.
  await tx.query(
    `update tickets t set ${assignments("t", detailsAfter("plan.customer_id"))}
     from ${BATCH} where t.id = plan.id and not is_new and t.id = any($3)`,
    [...bounds, ids],
  );
  const { rows } = await tx.query<Commanded>(
    `select t.id as "ticketId", is_new as "isNew", p.status, p.priority, p.assignee,
            to_json(t.updated_at) as "updatedAt", to_json(p.resolved_at) as "resolvedAt"
     from tickets t, ${BATCH} where t.id = plan.id and t.id = any($3) order by t.id`,
    [...bounds, ids],
  );
  for (const change of detailChanges)
    if (change.fields.length > 0) await handling.noteImported(tx, IMPORT, change);
  for (const { ticketId, isNew, status, priority, assignee, updatedAt, resolvedAt } of rows) {
    const given = {
      status: status ?? undefined,
      priority: priority ?? undefined,
      assignee: assignee ?? undefined,
    };
    if (isNew) await requests.track(tx, IMPORT, { ticketId });
    else await handling.edit(tx, IMPORT, { ticketId, ...given, notify });
    // A command dates its changes now, but the file's times win.
    await tx.query(
      `update tickets set updated_at = $2, resolved_at = case when status = 'resolved' then coalesce($3, resolved_at) end
       where id = $1`,
      [ticketId, updatedAt, resolvedAt],
    );
  }
}

/** Writes one batch of `ticket_plan`. With `notify`, unresolved tickets get cards, and a resolved one's askers are told. */
export async function writeTickets(
  tx: Transaction,
  bounds: number[],
  commands: TicketCommands,
  notify: boolean,
): Promise<void> {
  await insertNew(tx, bounds);
  const byCommand = await lockBatch(tx, bounds, notify);
  await recordChanges(tx, bounds, byCommand);
  await tx.query(
    `update tickets t set ${assignments("t", { ...valuesAfter("plan.customer_id"), ...CONSEQUENCES })}
     from ${BATCH} where t.id = plan.id and not is_new and t.id <> all($3)`,
    [...bounds, byCommand],
  );
  if (byCommand.length > 0) await runCommands(tx, bounds, byCommand, commands, notify);
}

/** Until the planner has new statistics, look-ups are planned for the tables as they were. */
export async function analyzeTickets(sql: Sql): Promise<void> {
  await sql.query("analyze tickets, ticket_events");
}
