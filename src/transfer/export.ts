import { stringify } from "csv-stringify/sync";
import { guardFormula } from "../domain/formulas.ts";
import { type Reply, replyAsText } from "../domain/reply.ts";
import { batchesOf } from "../infra/postgres/bulk.ts";
import { type Sql, withClient } from "../infra/postgres/database.ts";
import { LINK_COLUMNS, OWN_COLUMNS, type RecordKind } from "./own-columns.ts";

export type ExportKind = RecordKind | "conversations" | "audit";
export type ExportFormat = "csv" | "jsonl";

type Entry = Record<string, unknown> & { body?: Reply | null };

const LINKED = LINK_COLUMNS.map(
  ({ platform, column }) =>
    `string_agg(substr(address, ${platform.length + 2}), ' ' order by address) filter (where address like '${platform}:%') as ${column}`,
);

const EXPORTS: Record<ExportKind, { columns: string[]; query: string }> = {
  customers: {
    columns: OWN_COLUMNS.customers,
    query: `select * from customers
      left join (select customer_id as id, ${LINKED} from links group by customer_id) linked using (id) order by id`,
  },
  tickets: {
    columns: OWN_COLUMNS.tickets,
    query: `select t.*, c.name as customer_name, c.email as customer_email
      from tickets t left join customers c on c.id = t.customer_id order by t.id`,
  },
  conversations: {
    columns: [
      "conversation_id",
      "conversation",
      "platform",
      "at",
      "kind",
      "sender",
      "text",
      "status",
      "reason",
    ],
    query: `select c.key as conversation, c.platform, said.* from conversations c join (
        select id, conversation_id, received_at as at, 'message' as kind, sender, content ->> 'text' as text,
               null::jsonb as body, status, reason from inbox
        union all
        select id, conversation_id, created_at, kind, 'deskhand', null, body, status, last_error
        from outbox where kind in ('reply', 'notice')
      ) said on conversation_id = c.id order by c.created_at, c.id, at, said.id`,
  },
  audit: {
    columns: [
      "id",
      "at",
      "actor",
      "role",
      "audience",
      "turn_id",
      "action",
      "outcome",
      "subject",
      "ids",
      "fields",
    ],
    query: "select * from audit_log order by id",
  },
};

function csvCell(value: unknown): string {
  if (value === null) return "";
  return guardFormula(typeof value === "object" ? JSON.stringify(value) : String(value));
}

async function* exportText(sql: Sql, kind: ExportKind, format: ExportFormat): AsyncGenerator<string> {
  const { columns, query } = EXPORTS[kind];
  if (format === "csv") yield stringify([columns]);
  await sql.query(
    "set timezone = 'UTC'; set statement_timeout = 0; set idle_in_transaction_session_timeout = 0",
  );
  // As JSON, a time keeps the microseconds that a Date would lose.
  for await (const batch of batchesOf<{ entry: Entry }>(
    sql,
    `select to_json(found) as entry from (${query}) found`,
  )) {
    const entries = batch.map(
      ({ entry }): Entry => (entry.body ? { ...entry, text: replyAsText(entry.body) } : entry),
    );
    yield format === "csv"
      ? stringify(entries.map((entry) => columns.map((column) => csvCell(entry[column]))))
      : entries
          .map(
            (entry) =>
              `${JSON.stringify(Object.fromEntries(columns.map((column) => [column, entry[column]])))}\n`,
          )
          .join("");
  }
}

export function exportRecords<Result>(
  url: string,
  kind: ExportKind,
  format: ExportFormat,
  write: (text: AsyncIterable<string>) => Promise<Result>,
): Promise<Result> {
  return withClient(url, (sql) => write(exportText(sql, kind, format)));
}
