import { stringify } from "csv-stringify/sync";
import { contactsExport, customersExport } from "../customers/export.ts";
import { memoryExport } from "../customers/memory/export.ts";
import { answersExport } from "../desk/answers/data.ts";
import { guardFormula } from "../domain/formulas.ts";
import { type Reply, replyAsText } from "../domain/reply.ts";
import { incidentsExport } from "../incidents/data.ts";
import { batchesOf, type Export } from "../infra/postgres/bulk.ts";
import { type Sql, withClient } from "../infra/postgres/database.ts";
import { conversationsExport } from "../messaging/export.ts";
import { topicsExport } from "../pending/autonomy/topics.ts";
import { changesExport } from "../pending/changes-export.ts";
import { ticketsExport } from "../tickets/export.ts";
import { auditExport } from "../tools/export.ts";
import { issuesExport } from "../trackers/data.ts";
import type { ExportKind } from "./export-kinds.ts";
import { LINK_COLUMNS } from "./own-columns.ts";

export type ExportFormat = "csv" | "jsonl";

type Entry = Record<string, unknown> & { body?: Reply | null };

const EXPORTS: Record<ExportKind, Export> = {
  customers: customersExport(LINK_COLUMNS),
  contacts: contactsExport(LINK_COLUMNS),
  tickets: ticketsExport,
  conversations: conversationsExport,
  changes: changesExport,
  memory: memoryExport,
  audit: auditExport,
  topics: topicsExport,
  answers: answersExport,
  incidents: incidentsExport,
  issues: issuesExport,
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
