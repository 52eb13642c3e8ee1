import type { Transaction } from "../../infra/postgres/database.ts";
import { IMPORT } from "../actor.ts";
import { BATCH, detailsAfter } from "./fields.ts";

// The events of a batch, written in one statement. Where a command has the same change, they read as the command's do.

export const CHANGED_DETAILS = `array_remove(array[
  ${Object.entries(detailsAfter("plan.customer_id")).map(
    ([field, value]) => `case when t.${field} is distinct from ${value} then '${field}' end`,
  )},
  case when t.status = 'resolved' and coalesce(p.status, 'resolved') = 'resolved'
        and p.resolved_at is not null and p.resolved_at is distinct from t.resolved_at then 'resolved_at' end
], null)`;

/** Call it before the batch is written. The tickets in `byCommand` get their events from their commands. */
export async function recordChanges(tx: Transaction, bounds: number[], byCommand: number[]): Promise<void> {
  await tx.query(
    `insert into ticket_events (ticket_id, origin, kind, type, change, text, internal)
     select t.id, '${IMPORT.origin}', 'changed', type, jsonb_build_object('type', type) || change, text, internal
     from tickets t, ${BATCH},
     lateral (select ${CHANGED_DETAILS} as fields) details,
     lateral (values
       (1, 'imported', fields <> '{}',
        jsonb_build_object('fields', fields), 'An import changed ' || array_to_string(fields, ', '), true),
       (2, 'priority_set', p.priority <> t.priority,
        jsonb_build_object('priority', p.priority), 'Set priority to ' || p.priority, false),
       (3, 'assigned', p.assignee is not null and p.assignee is distinct from t.assignee,
        jsonb_build_object('owner', jsonb_build_object('id', p.assignee, 'name', p.assignee)),
        'Set assignee to ' || p.assignee, true),
       (4, 'resolved', p.status = 'resolved' and t.status <> 'resolved',
        '{"by": null, "notify": false, "isAbandoned": false}', 'Set status to resolved', false),
       (5, 'reopened', p.status <> 'resolved' and t.status = 'resolved', '{"escalation": null}', 'Reopened', false),
       (6, 'status_set', p.status not in ('resolved', case t.status when 'resolved' then 'open' else t.status end),
        jsonb_build_object('status', p.status), 'Set status to ' || p.status, false)
     ) events (place, type, happened, change, text, internal)
     where t.id = plan.id and not is_new and happened and t.id <> all($3)
     order by t.id, place`,
    [...bounds, byCommand],
  );
}
