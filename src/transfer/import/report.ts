import { cleanText } from "../../domain/text.ts";
import { countPlan } from "../../infra/import/plan.ts";
import { batchesOf } from "../../infra/postgres/bulk.ts";
import { one, type Sql } from "../../infra/postgres/database.ts";
import type { RecordKind } from "../own-columns.ts";
import type { Header } from "./header.ts";

const EXAMPLES = 5;
const NO_PLAN = { added: 0, changed: 0 };

/** The rows that share a reason, with the first few of their lines and values. */
export interface Remark {
  reason: string;
  count: number;
  lines: number[];
  values: string[];
}

export interface Refusal {
  line: number;
  reason: string;
  value: string | null;
}

/** `rows` is the sum of the five outcomes. */
export interface Summary
  extends Record<"rows" | "added" | "changed" | "unchanged" | "skipped" | "refused", number> {
  kind: RecordKind;
  dryRun: boolean;
  customersAdded: number;
  contactsAdded: number;
  /** For each field, the column that it is read from. */
  columns: Record<string, string>;
  unusedColumns: string[];
  assumptions: string[];
  skips: Remark[];
  warnings: Remark[];
}

async function remarks(sql: Sql, kind: "skipped" | "warning"): Promise<Remark[]> {
  const { rows } = await sql.query<Remark>(
    `select reason, count(distinct line)::int as count, array_agg(distinct line) filter (where place <= $2) as lines,
            coalesce(array_agg(distinct value) filter (where place <= $2 and value is not null), '{}') as values
     from (select *, row_number() over (partition by reason order by line) as place from notes n
           where kind = $1 and not exists (select from notes where line = n.line and kind = 'refused')) placed
     group by reason order by min(line), reason`,
    [kind, EXAMPLES],
  );
  return rows;
}

/** Reads the outcome from the plan, so a dry run reports just what a real one does. */
export async function summarise(
  sql: Sql,
  { cells, positions }: Header,
  known: Pick<Summary, "kind" | "dryRun" | "rows" | "assumptions">,
): Promise<Summary> {
  const { kind } = known;
  const plans = {
    customers: kind === "contacts" ? NO_PLAN : await countPlan(sql, "customer_plan"),
    contacts: kind === "customers" ? NO_PLAN : await countPlan(sql, "contact_plan"),
    tickets: kind === "tickets" ? await countPlan(sql, "ticket_plan") : NO_PLAN,
  };
  const { added, changed } = plans[kind];
  const { taken, ...leftOut } = await one<Record<"taken" | "skipped" | "refused", number>>(
    sql,
    `select (select count(*)::int from incoming) as taken, count(*) filter (where kind = 'skipped')::int as skipped,
            count(*) filter (where kind = 'refused')::int as refused from notes`,
  );
  const names = cells.map((cell) => cleanText(cell).trim());
  const used = new Set(positions.values());
  return {
    ...known,
    added,
    changed,
    unchanged: taken - added - changed,
    ...leftOut,
    customersAdded: plans.customers.added,
    contactsAdded: plans.contacts.added,
    columns: Object.fromEntries(
      [...positions].sort(([, a], [, b]) => a - b).map(([field, at]) => [field, names[at] ?? ""]),
    ),
    unusedColumns: names.filter((name, position) => name && !used.has(position)),
    skips: await remarks(sql, "skipped"),
    warnings: await remarks(sql, "warning"),
  };
}

export async function* refusalsOf(sql: Sql): AsyncGenerator<Refusal> {
  const query = "select line, reason, value from notes where kind = 'refused' order by line";
  for await (const batch of batchesOf<Refusal>(sql, query)) yield* batch;
}
