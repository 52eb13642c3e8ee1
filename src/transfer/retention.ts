import { analyticsRetention } from "../../mcp-servers/analytics/retention.ts";
import { answersRetention } from "../desk/answers/data.ts";
import { deskRetention } from "../desk/retention.ts";
import { incidentsRetention } from "../incidents/data.ts";
import type { Database } from "../infra/postgres/database.ts";
import type { Holds, RetentionPart, RetentionPeriods } from "../infra/postgres/retention.ts";
import { RETENTION_BATCH } from "../infra/postgres/retention.ts";
import { messagingRetention } from "../messaging/retention.ts";
import { pendingRetention } from "../pending/retention.ts";
import { peopleRetention } from "../people/retention.ts";
import { ticketsRetention } from "../tickets/retention.ts";
import { toolsRetention } from "../tools/retention.ts";
import { trackersRetention } from "../trackers/data.ts";

const PARTS: RetentionPart[] = [
  messagingRetention,
  deskRetention,
  answersRetention,
  ticketsRetention,
  pendingRetention,
  peopleRetention,
  toolsRetention,
  incidentsRetention,
  trackersRetention,
  analyticsRetention,
];

function heldByAny(kind: keyof Holds): (id: string) => string {
  return (id) => `(${PARTS.flatMap(({ holds }) => holds?.[kind]?.(id) ?? []).join(" or ")})`;
}

const RULES = PARTS.flatMap((part) =>
  part.rules({ conversation: heldByAny("conversation"), post: heldByAny("post") }),
);

/** Removes what is past its time, in small batches. Any number of processes may run it at once. Returns the rows by table. */
export async function prune(
  db: Database,
  periods: RetentionPeriods,
  now = Date.now(),
): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  for (const { name, keptFor, removeBatch } of RULES) {
    const keptMs = Math.min(
      ...keptFor.map((period) => (typeof period === "number" ? period : periods[period])),
    );
    for (let more = Number.isFinite(keptMs); more; ) {
      const count = await removeBatch(db, new Date(now - keptMs));
      counts[name] = (counts[name] ?? 0) + count;
      more = count === RETENTION_BATCH;
    }
  }
  return counts;
}
