import type { Address } from "../domain/people.ts";
import type { Reply } from "../domain/reply.ts";
import type { TraceStep } from "../domain/turn.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { Position } from "../infra/postgres/positions.ts";
import {
  byPosition,
  latestBefore,
  positionColumn,
  positionText,
  sliceValues,
  timeOf,
} from "../infra/postgres/positions.ts";
import { LABEL_OF_PRESS } from "./excerpts.ts";
import { WAS_SAID } from "./transcript.ts";

// A conversation for staff to read, a page at a time. Unlike the transcript, it has the posts that have not arrived.

const PAGE_ENTRIES = 40;
/** A page ends early once its entries come to this. A single entry may be longer. */
const PAGE_BYTES = 30_000;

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
  /** The member of staff whose reply, or whose reply's file, it carries. */
  writer: Address | null;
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

const MESSAGES = `
  select ${positionColumn("received_at", "m", "said.id")}, jsonb_build_object(
    'kind', 'message', 'sender', sender, 'text', content ->> 'text', 'isPress', content ? 'press', 'label', ${LABEL_OF_PRESS},
    'status', said.status, 'reason', reason, 'isFromStaff', coalesce(report -> 'fromStaff' = 'true', false),
    'answer', case when reply.status in ('held', 'dropped') then reply.status when not reply.destination ? 'channel' then 'private' end
  ) as entry
  from (select * from inbox where conversation_id = $5 and ${WAS_SAID} and ${latestBefore("received_at", "m", "id")}) said
  left join turns t on t.id = turn_id left join outbox reply on reply.id = (report ->> 'replyId')::bigint`;

const POSTED_AT = "case status when 'sent' then finished_at else created_at end";

const POSTS = `
  select ${positionColumn(POSTED_AT, "p", "id")}, jsonb_build_object(
    'kind', 'post', 'writer', delivery_ref #>> '{reply,writer}', 'body', body, 'fileId', file_id::text,
    'status', status, 'error', last_error,
    'trace', (select report -> 'trace' from turns where conversation_id = $5 and report ->> 'replyId' = o.id::text limit 1)
  ) as entry
  from (select * from outbox
        where conversation_id = $5 and status in ('pending', 'sent', 'failed') and kind in ('reply', 'notice')
          and destination ? 'channel' and ${latestBefore(POSTED_AT, "p", "id")}) o`;

interface Row {
  position: Position;
  entry: LoggedMessage | LoggedPost;
}

export async function logPage(sql: Sql, conversationId: string, before: Position): Promise<LogPage> {
  const { rows } = await sql.query<Row>({
    text: `${MESSAGES} union all ${POSTS}`,
    values: [...sliceValues({ before, count: PAGE_ENTRIES + 1 }), conversationId],
  });
  rows.sort((a, b) => byPosition(b.position, a.position));
  const shown: Row[] = [];
  let bytes = 0;
  for (const row of rows.slice(0, PAGE_ENTRIES)) {
    bytes += Buffer.byteLength(JSON.stringify(row.entry));
    if (bytes > PAGE_BYTES && shown.length > 0) break;
    shown.unshift(row);
  }
  const [first] = shown;
  return {
    entries: shown.map(({ position, entry }) => ({
      id: `${position.letter}${position.id}`,
      rowId: String(position.id),
      at: timeOf(position),
      ...entry,
    })),
    earlier: first && shown.length < rows.length ? positionText(first.position) : null,
  };
}
