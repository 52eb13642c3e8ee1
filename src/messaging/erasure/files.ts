import { isUtf8 } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import type { Forgetting } from "../../infra/erasure/part.ts";
import { rewrite } from "../../infra/erasure/rewrite.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { TRACE_ID } from "./theirs.ts";

// Takes a customer out of files that are other people's. The bot's own files have a negative position.

/**
 * The names of all, and the text of those that came with a message about them or that staff put on a ticket. Call it
 * before messages are stripped.
 */
export function stripAttachments(sql: Sql, { mentions }: Forgetting): Promise<number> {
  return rewrite<{ name: string; bytes: Buffer | null }>(sql, {
    table: "files",
    select: "name, bytes",
    where: `position >= 0 and (name ~* $1
      or turn_id in (select turn_id from inbox where content::text ~* $1 union select turn_id from turns_about_them)
      or message_key in (select key from inbox where content::text ~* $1)
      or ticket_id is not null and mime_type = 'text/plain')`,
    sieve: mentions.sieve,
    rowsAtOnce: 1,
    change: ({ name, bytes }) => ({
      name: mentions.strip(name),
      bytes: bytes && isUtf8(bytes) ? Buffer.from(mentions.strip(bytes.toString())) : bytes,
    }),
  });
}

export function stripResultFiles(sql: Sql, { records }: Forgetting): Promise<number> {
  return rewrite<{ bytes: Buffer }>(sql, {
    table: "files",
    select: "bytes",
    where: "position < 0 and mime_type = 'text/csv'",
    rowsAtOnce: 1,
    change({ bytes }) {
      const rows: string[][] = parse(bytes, { bom: true });
      const left = rows.map((row) => records.outOfFileRow(row));
      return isDeepStrictEqual(left, rows) ? {} : { bytes: Buffer.from(stringify(left, { bom: true })) };
    },
    note: { turn_id: "turn_id" },
  });
}

/**
 * A chart draws only what its answer's table or result file holds, so it goes when one of those was rewritten. It also
 * goes when that answer was withheld or dropped, since nothing then tells what it shows.
 */
export async function deleteCharts(sql: Sql): Promise<number> {
  const { rowCount } = await sql.query(
    `delete from files where position < 0 and mime_type <> 'text/csv' and (
       turn_id in (
         select turn_id from rewritten
         union select turn_id from inbox where ${TRACE_ID} in (
           select ${TRACE_ID} from outbox join rewritten on post_id = id))
       or not exists (select from outbox where file_id = files.id and status <> 'dropped'))`,
  );
  return rowCount ?? 0;
}
