import type { Address } from "../domain/people.ts";
import type { Reply } from "../domain/reply.ts";
import type { TraceStep } from "../domain/turn.ts";
import type { Sql } from "../infra/postgres/database.ts";

// A conversation for staff to read, a page at a time. Unlike the transcript, it has the posts that have not arrived.

const PAGE_ENTRIES = 40;
/** A page ends early once its entries come to this. A single entry may be longer. */
const PAGE_BYTES = 30_000;

/** The microsecond and the id of an entry. */
export const LOG_CURSOR = /^(\d{1,17})-([mp]\d{1,18})$/;

export interface LoggedMessage {
  kind: "message";
  sender: Address;
  text: string;
  isPress: boolean;
  /** Of the button that was pressed, if its post is still kept. */
  label: string | null;
  isFromStaff: boolean;
  status: "pending" | "answered" | "silent" | "failed";
  reason: string | null;
  /** Of its turn's answer, if that is not in the log. */
  answer: "private" | "held" | "dropped" | null;
}

export interface LoggedPost {
  kind: "post";
  body: Reply;
  fileId: string | null;
  status: "pending" | "sent" | "failed";
  error: string | null;
  trace: TraceStep[] | null;
}

/** `rowId` is the inbox's or the outbox's. */
export type LogEntry = { id: string; rowId: string; at: Date } & (LoggedMessage | LoggedPost);

export interface LogPage {
  /** Oldest first. */
  entries: LogEntry[];
  /** The cursor for the entries before these. */
  earlier: string | null;
}

const MESSAGE = `select jsonb_build_object(
    'kind', 'message', 'sender', sender, 'text', content ->> 'text', 'isPress', content ? 'press',
    'status', i.status, 'reason', reason, 'isFromStaff', coalesce(report -> 'fromStaff' = 'true', false),
    'label', case when content ? 'press' then (
      select button ->> 'label' from outbox asked, jsonb_path_query(asked.body, '$[*].buttons[*]') button
      where asked.conversation_id = $1 and button -> 'press' = content -> 'press' limit 1) end,
    'answer', case when reply.status in ('held', 'dropped') then reply.status when not reply.destination ? 'channel' then 'private' end)
  from inbox i left join turns t on t.id = turn_id left join outbox reply on reply.id = (report ->> 'replyId')::bigint
  where i.id = row_id`;

const POST = `select jsonb_build_object(
    'kind', 'post', 'body', body, 'fileId', file_id::text, 'status', status, 'error', last_error,
    'trace', (select report -> 'trace' from turns where conversation_id = $1 and report ->> 'replyId' = o.id::text limit 1))
  from outbox o where o.id = row_id`;

const PAGE = `
  select letter || row_id as id, row_id as "rowId", at, micros, case letter when 'm' then (${MESSAGE}) else (${POST}) end as entry
  from (
    select * from (
      select 'm' as letter, id as row_id, received_at as at from inbox where conversation_id = $1
      union all
      select 'p', id, case status when 'sent' then finished_at else created_at end from outbox
      where conversation_id = $1 and status in ('pending', 'sent', 'failed') and kind in ('reply', 'notice') and destination ? 'channel'
    ) said, lateral (select (extract(epoch from at) * 1000000)::bigint as micros) exact
    where $2::bigint is null or (micros, letter, row_id) < ($2, $3::text, $4::bigint)
    order by micros desc, letter desc, row_id desc limit ${PAGE_ENTRIES + 1}
  ) latest order by micros desc, letter desc, row_id desc`;

type Row = Pick<LogEntry, "id" | "rowId" | "at"> & { micros: string; entry: LoggedMessage | LoggedPost };

export async function logPage(sql: Sql, conversationId: string, before = ""): Promise<LogPage> {
  const [, micros, id] = LOG_CURSOR.exec(before) ?? [];
  const { rows } = await sql.query<Row>({
    text: PAGE,
    values: [conversationId, micros, id?.[0], id?.slice(1)],
  });
  const shown: Row[] = [];
  let bytes = 0;
  for (const row of rows.slice(0, PAGE_ENTRIES)) {
    bytes += Buffer.byteLength(JSON.stringify(row.entry));
    if (bytes > PAGE_BYTES && shown.length > 0) break;
    shown.unshift(row);
  }
  const [first] = shown;
  return {
    entries: shown.map(({ id, rowId, at, entry }) => ({ id, rowId, at, ...entry })),
    earlier: first && shown.length < rows.length ? `${first.micros}-${first.id}` : null,
  };
}
