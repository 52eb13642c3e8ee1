import { SetupError } from "../../domain/errors.ts";
import { refuseRoundedIds } from "../../infra/import/rounded-ids.ts";
import { lockKeyForSession, maybeOne, type Sql, withClient } from "../../infra/postgres/database.ts";
import type { TicketCommands } from "../../tickets/commands.ts";
import { audit } from "../../tools/audit.ts";
import { failure } from "../failure.ts";
import type { RecordKind } from "../own-columns.ts";
import { openSheet, type ReadingOptions } from "../reading/open.ts";
import type { Progress } from "../reading/sheet.ts";
import { type DateOrder, DateReader } from "./dates.ts";
import { findHeader, type Header, matchColumns } from "./header.ts";
import { IMPORTERS } from "./importers.ts";
import { readMapping } from "./mapping.ts";
import { type Refusal, refusalsOf, type Summary, summarise } from "./report.ts";
import { refuseRepeats, stage } from "./staging.ts";

export interface ImportOptions extends ReadingOptions {
  dryRun?: boolean | undefined;
  map?: string[] | undefined;
  dates?: DateOrder | undefined;
  timezone?: string | undefined;
  source?: string | undefined;
  notify?: boolean | undefined;
  onProgress?: Progress;
}

async function setTimezone(sql: Sql, timezone: string): Promise<void> {
  // By name only: Postgres reads "UTC+2" as two hours west.
  const found = await maybeOne(
    sql,
    "select set_config('timezone', name, false) from pg_timezone_names where lower(name) = lower($1)",
    [timezone],
  );
  if (!found)
    throw new SetupError(`--timezone does not know "${timezone}". Give a name such as Europe/Oslo.`);
}

async function stageFile(
  sql: Sql,
  kind: RecordKind,
  path: string,
  options: ImportOptions,
): Promise<{ header: Header; rows: number; assumptions: string[] }> {
  const { map = [], timezone, source, onProgress } = options;
  await (timezone ? setTimezone(sql, timezone) : sql.query("set timezone = 'UTC'"));
  const mapping = readMapping(kind, map);
  const sheet = await openSheet(path, (cells) => matchColumns(kind, cells, mapping).positions.size, options);
  const header = await findHeader(kind, sheet, mapping);
  if (header.isOwn && source)
    throw new SetupError(
      "The file is Deskhand's own export. To take it as another system's, add --map external_id=id.",
    );
  for (let order = options.dates; ; ) {
    const dates = new DateReader(order, options.dates !== undefined);
    const layout = {
      header,
      words: mapping.words,
      dates,
      source,
      isEncodingAssumed: !!sheet.isEncodingAssumed,
    };
    const rows = await stage(sql, kind, sheet, layout, onProgress);
    order = dates.order;
    if (rows === null) continue;
    const assumptions = [...sheet.assumptions];
    if (dates.hasLocalTimes && !timezone)
      assumptions.push("Times with no zone are read as UTC. --timezone changes that.");
    if (kind === "tickets" && !header.positions.has("created_at"))
      assumptions.push(
        "No column gives created_at, so a new ticket is dated when it was updated or resolved, or today.",
      );
    return { header, rows, assumptions };
  }
}

/** Reads and checks all of a file, then writes what differs. `report` gets the refusals one by one: there may be a million. */
export async function importFile<Result>(
  { url, tickets }: { url: string; tickets: TicketCommands },
  kind: RecordKind,
  path: string,
  options: ImportOptions,
  report: (summary: Summary, refusals: AsyncIterable<Refusal>) => Promise<Result>,
): Promise<Result> {
  const { dryRun = false, notify = false, onProgress = () => {} } = options;
  if (notify && kind !== "tickets")
    throw new SetupError(
      `--notify gives tickets their cards and tells of those resolved, and a file of ${kind} has no tickets. Leave it out.`,
    );
  const importer = IMPORTERS[kind];
  return withClient(url, async (sql) => {
    await sql.query("set work_mem = '64MB'; set jit = off; set statement_timeout = 0");
    const { header, ...staged } = await stageFile(sql, kind, path, options).catch(
      failure("Nothing was imported."),
    );
    // Two imports at once would each plan to add the same record.
    await lockKeyForSession(sql, "deskhand import");
    for (const ids of importer.idColumns) await refuseRoundedIds(sql, ids);
    await refuseRepeats(sql, "key");
    if (header.positions.has("deskhand_id")) await refuseRepeats(sql, "external_id");
    await importer.plan(sql, dryRun);
    const summary = await summarise(sql, header, { kind, dryRun, ...staged });
    if (!dryRun && summary.added + summary.changed > 0) {
      await audit(sql, { actor: "command line", action: "import", subject: kind });
      await importer
        .write(sql, { onProgress, tickets, notify })
        .catch(failure("The import stopped part-way. Run it again to finish."));
    }
    return report(summary, refusalsOf(sql));
  });
}
