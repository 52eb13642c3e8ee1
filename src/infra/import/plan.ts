import { one, type Sql, type Transaction, transactionOn } from "../postgres/database.ts";

// A plan is a temporary table of the rows that add or change a record: `line`, `id` and `is_new`.

/** Few enough that the bot waits only a moment for a row that a batch has locked. */
const BATCH_ROWS = 1000;

/** Joins a plan to its rows, between the lines $1 and $2. */
export function batchOf(plan: string, rows: string): string {
  return `${plan} plan join ${rows} p on p.line = plan.line and p.line > $1 and p.line <= $2 and plan.line > $1 and plan.line <= $2`;
}

/**
 * The SQL for a new record's id. The sequence first moves past the ids that the file brings, so that the bot does not
 * give them out meanwhile. A dry run uses up none.
 */
export async function newId(sql: Sql, table: string, broughtIds: string, isDryRun: boolean): Promise<string> {
  if (isDryRun) return "-line";
  const { sequence } = await one<{ sequence: string }>(
    sql,
    "select pg_get_serial_sequence($1, 'id') as sequence",
    [table],
  );
  await sql.query(
    `select setval($1, max(id)) from (${broughtIds}) as brought (id)
     having max(id) > coalesce(pg_sequence_last_value($1), 0)`,
    [sequence],
  );
  return `nextval('${sequence}')::int`;
}

/** Each field with the value that it has after the import: the file's, or else the record's own. */
export function merged(record: string, fields: string[]): Record<string, string> {
  return Object.fromEntries(fields.map((field) => [field, `coalesce(p.${field}, ${record}.${field})`]));
}

export function differs(record: string, values: Record<string, string>): string {
  const fields = Object.keys(values).map((field) => `${record}.${field}`);
  return `(${fields}) is distinct from (${Object.values(values)})`;
}

export function assignments(record: string, values: Record<string, string>): string {
  return `(${Object.keys(values)}) = (${Object.values(values)}),
    updated_at = case when p.updated_at > ${record}.updated_at then p.updated_at else now() end`;
}

export async function countPlan(sql: Sql, plan: string): Promise<{ added: number; changed: number }> {
  return one(
    sql,
    `select count(*) filter (where is_new)::int as added, count(*) filter (where not is_new)::int as changed from ${plan}`,
  );
}

/** Calls `write` with the bounds of each batch, in a transaction of its own. */
export async function inBatches(
  sql: Sql,
  plan: string,
  onProgress: (done: number, total: number) => void,
  write: (tx: Transaction, bounds: [after: number, last: number]) => Promise<unknown>,
): Promise<void> {
  await sql.query(`create index on ${plan} (line); analyze ${plan}`);
  const { rows } = await sql.query<{ line: number; done: number; total: number }>(
    `select * from (select line, row_number() over (order by line)::int as done, count(*) over ()::int as total from ${plan}) numbered
     where done % ${BATCH_ROWS} = 0 or done = total order by line`,
  );
  let after = 0;
  for (const { line, done, total } of rows) {
    await transactionOn(sql, (tx) => write(tx, [after, line]));
    onProgress(done, total);
    after = line;
  }
}
