import { SetupError } from "../../domain/errors.ts";
import { refuse } from "../../infra/import/notes.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import type { RecordKind } from "../own-columns.ts";
import type { Progress, Sheet } from "../reading/sheet.ts";
import type { Layout } from "./cells.ts";
import { rowReader } from "./rows.ts";

// The whole file goes into temporary tables before any record is touched: `incoming` for its rows, and `notes`.

const BATCH_ROWS = 1000;
const BATCH_CHARACTERS = 2_000_000;

const SHARED_COLUMNS = `line integer, key text collate "C", id integer, external_id text, name text, email text,
  phone text, company text, status text, created_at timestamptz, updated_at timestamptz, damaged text[]`;
const COLUMNS: Record<RecordKind, string> = {
  customers: "tier text, owner text, domains text[], links text[]",
  contacts: "customer_id integer, customer_external_id text, links text[]",
  tickets: `person_key text collate "C", customer_id integer, customer_external_id text, requester text, issue text,
    issue_is_internal boolean, topic text, priority text, assignee text, resolved_at timestamptz,
    tags text[], merged_into integer, is_private boolean`,
};

async function insert(sql: Sql, table: string, rows: string[]): Promise<void> {
  if (rows.length > 0)
    await sql.query(`insert into ${table} select * from json_populate_recordset(null::${table}, $1)`, [
      `[${rows}]`,
    ]);
}

/** Returns the number of rows, or null if a later date has shown that earlier ones must be read again. */
export async function stage(
  sql: Sql,
  kind: RecordKind,
  sheet: Sheet,
  layout: Layout,
  onProgress?: Progress,
): Promise<number | null> {
  await sql.query(
    `drop table if exists pg_temp.incoming, pg_temp.notes;
     create temp table incoming (${SHARED_COLUMNS}, ${COLUMNS[kind]});
     create temp table notes (line integer, kind text, reason text, value text)`,
  );
  const { dates } = layout;
  const read = rowReader(kind, layout);
  const newBatch = () => ({ rows: [] as string[], notes: [] as string[], characters: 0 });
  let batch = newBatch();
  let storing = Promise.resolve();
  // Postgres stores one batch while the next is read.
  async function flush(): Promise<void> {
    const { rows, notes } = batch;
    batch = newBatch();
    await storing;
    storing = insert(sql, "incoming", rows).then(() => insert(sql, "notes", notes));
    storing.catch(() => {});
  }
  let count = 0;
  for await (const row of sheet.rows(onProgress)) {
    const found = read(row);
    if (!found) continue;
    if (dates.undecided && dates.order) return storing.then(() => null);
    for (const note of found.notes) {
      const json = JSON.stringify(note);
      batch.notes.push(json);
      batch.characters += json.length;
    }
    if (found.values) {
      const json = JSON.stringify({ line: row.line, ...found.values });
      batch.rows.push(json);
      batch.characters += json.length;
    }
    if (++count % BATCH_ROWS === 0 || batch.characters > BATCH_CHARACTERS) await flush();
  }
  await flush();
  await storing;
  if (dates.undecided) {
    throw new SetupError(
      `The date ${dates.undecided.text} on line ${dates.undecided.line} can be read in two ways, and no other date ` +
        "settles it. Add --dates dmy if the day comes first, or --dates mdy if the month does.",
    );
  }
  await sql.query("create index on incoming (line); analyze incoming");
  return count;
}

/** Of the rows that are about one record, the first counts. */
export function refuseRepeats(sql: Sql, column: "key" | "external_id"): Promise<void> {
  return refuse(
    sql,
    `select line, 'it is the same record as line ' || nullif(min(line) over (partition by ${column}), line)
     from incoming where ${column} is not null`,
  );
}
