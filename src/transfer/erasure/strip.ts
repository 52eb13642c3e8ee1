import { isDeepStrictEqual } from "node:util";
import type { ConditionalLine, Guard, Post } from "../../domain/post.ts";
import { encodeEvent, eventJson } from "../../domain/post-bodies.ts";
import { type Reply, say } from "../../domain/reply.ts";
import { parseJson } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { deleteCharts, stripAttachments, stripResultFiles } from "./files.ts";
import { type Forgetting, forgetIn, type Opening } from "./memory.ts";
import { ERASED } from "./mentions.ts";
import { rewrite, startRewriting } from "./rewrite.ts";
import { TRACE_ID } from "./theirs.ts";

// Takes a customer's mentions out of rows that are other people's. The rows stay, and what waits goes on waiting.

/** More than a checkpoint's history holds. */
const OPENINGS_KEPT = 100;

/** As SQL, for a row of `langgraph.checkpoint_blobs`. `$1` is the sieve. */
export const MEMORY_MAY_HOLD_THEM = `case when channel = 'memory' and type = 'json' then convert_from(blob, 'utf8') ~* $1
  or thread_id in (select conversation_id::text from their_messages union select conversation_id::text from messages_about_them) end`;

/** The tables in which a mention is only words. Those of a tool's calls hold JSON of any shape. */
const PLAIN_TABLES: { table: string; columns: string[]; ofCalls?: boolean; unless?: string }[] = [
  { table: "tickets", columns: ["issue"] },
  { table: "ticket_events", columns: ["text"] },
  { table: "cards", columns: ["request", "tried", "brief"] },
  { table: "drafts", columns: ["request", "answer", "sent_instead"] },
  { table: "confirmations", columns: ["args"], ofCalls: true, unless: "id in (table waiting_confirmations)" },
  {
    table: "approvals",
    columns: ["args"],
    ofCalls: true,
    unless: "id in (select id from waiting_approvals)",
  },
  { table: "tool_writes", columns: ["args", "result"], ofCalls: true },
  { table: "turns", columns: ["report", "last_error"] },
  { table: "help_questions", columns: ["question"] },
  { table: "deferred_requests", columns: ["content"] },
];

export interface Stripped {
  /** How many rows lost words, by table. */
  rows: Record<string, number>;
  /** Deleted, since a picture cannot be edited. */
  charts: number;
}

interface PostRow {
  kind: Post["kind"];
  /** It answers a turn that read or changed their records. */
  is_about_them: boolean;
  /** It shows a change that waits for someone else's go-ahead. */
  shows_change: boolean;
  body: Reply;
  guard: Guard | null;
  notices: ConditionalLine[];
  if_taken_over: Reply | null;
}

function bodyLeft(
  { kind, is_about_them, shows_change, body }: PostRow,
  { mentions, records }: Forgetting,
): Reply {
  const event = kind === "event" ? parseJson(eventJson(body)) : undefined;
  if (event !== undefined) return encodeEvent(mentions.strip(event));
  return body.map((part) => {
    if (shows_change && part.type === "text") return part;
    // A model may retell their records in any words.
    return is_about_them && part.type === "markdown" ? say(ERASED) : records.outOfPart(part);
  });
}

async function stripPosts(sql: Sql, forgetting: Forgetting): Promise<number> {
  const { mentions } = forgetting;
  const isAboutThem = `kind = 'reply' and ${TRACE_ID} in (select trace_id from messages_about_them)`;
  const count = await rewrite<PostRow>(sql, {
    table: "outbox",
    select: `kind, ${isAboutThem} as is_about_them, id in (table posts_of_waiting_changes) as shows_change,
      body, guard, notices, if_taken_over`,
    where: `concat(body, guard, notices, if_taken_over) ~* $1 or ${isAboutThem}`,
    sieve: mentions.sieve,
    change(post) {
      const { guard, notices, if_taken_over } = post;
      return { body: bodyLeft(post, forgetting), ...mentions.strip({ guard, notices, if_taken_over }) };
    },
    note: { conversation_id: "conversation_id", post_id: "id" },
  });
  // A sender that holds the old words must let go. The pages may now break elsewhere, so a half-sent post starts over.
  await sql.query(
    `update outbox set fence = fence + 1, busy_until = '-infinity', pages_sent = 0,
       marker = case when pages_sent > 0 then gen_random_uuid() else marker end
     where id in (select post_id from rewritten) and status in ('pending', 'failed') and in_flight_since is null`,
  );
  return count;
}

function stripMemories(sql: Sql, forgetting: Forgetting): Promise<number> {
  return rewrite<{ blob: Buffer; openings: Opening[] }>(sql, {
    table: "langgraph.checkpoint_blobs",
    select: `blob, array(select to_json(openings) from openings where conversation_id::text = thread_id
                         order by is_about_them desc, latest desc limit ${OPENINGS_KEPT}) as openings`,
    where: MEMORY_MAY_HOLD_THEM,
    sieve: forgetting.mentions.sieve,
    change({ blob, openings }) {
      const memory = JSON.parse(blob.toString());
      const left = forgetIn(memory, openings, forgetting);
      return isDeepStrictEqual(left, memory) ? {} : { blob: Buffer.from(JSON.stringify(left)) };
    },
    note: { conversation_id: "thread_id::uuid" },
  });
}

/** Leaves a note of what it changed in the temporary table `rewritten`. */
export async function stripFromOthers(sql: Sql, forgetting: Forgetting): Promise<Stripped> {
  const { mentions } = forgetting;
  const { sieve } = mentions;
  const rows: Stripped["rows"] = {};
  await startRewriting(sql);
  rows.files = (await stripAttachments(sql, forgetting)) + (await stripResultFiles(sql, forgetting));
  rows.inbox = await rewrite<{ content: object }>(sql, {
    table: "inbox",
    select: "content",
    where: "content::text ~* $1",
    sieve,
    change: ({ content }) => ({ content: mentions.strip(content) }),
    note: { conversation_id: "conversation_id" },
  });
  rows.outbox = await stripPosts(sql, forgetting);
  for (const { table, columns, ofCalls, unless = "false" } of PLAIN_TABLES) {
    const left = (value: unknown): unknown =>
      ofCalls ? mentions.stripEverywhere(value) : mentions.strip(value);
    rows[table] = await rewrite<Record<string, unknown>>(sql, {
      table,
      select: columns.join(", "),
      where: `concat_ws(' ', ${columns}) ~* $1 and not ${unless}`,
      sieve,
      change: (row) => Object.fromEntries(columns.map((column) => [column, left(row[column])])),
    });
  }
  rows.memories = await stripMemories(sql, forgetting);
  // Only a cache, and its SQL would be wrong with a word missing.
  await sql.query({
    text: "delete from remembered_queries where concat(question, ' ', plan) ~* $1",
    values: [sieve],
  });
  return { rows, charts: await deleteCharts(sql) };
}
