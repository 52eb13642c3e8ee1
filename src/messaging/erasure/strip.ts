import type { Content } from "../../domain/message.ts";
import type { ConditionalLine, Guard, Post } from "../../domain/post.ts";
import { encodeEvent, eventJson } from "../../domain/post-bodies.ts";
import { type Reply, say } from "../../domain/reply.ts";
import { parseJson } from "../../domain/text.ts";
import { ERASED } from "../../infra/erasure/mentions.ts";
import type { Forgetting } from "../../infra/erasure/part.ts";
import { rewrite, stripColumns } from "../../infra/erasure/rewrite.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { deleteCharts, stripAttachments, stripResultFiles } from "./files.ts";
import { TRACE_ID } from "./theirs.ts";

// Takes a customer's mentions out of rows that are other people's. The rows stay, and what waits goes on waiting.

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

/** Markup can hide a mention from the search, so a message that has one loses its formatting. */
function contentLeft(content: Content, { mentions }: Forgetting): Content {
  const { markdown: _, ...plain } = content;
  return mentions.strip(mentions.strip(content.text) === content.text ? content : plain);
}

/** Anyone's half-written answer may be about them. Its words are not needed to replace it. */
async function blankStreams(sql: Sql): Promise<void> {
  for (const table of ["turns", "outbox"])
    await sql.query(`update ${table} set stream = stream || '{"text": ""}' where stream is not null`);
}

/** Besides tables, it counts the `charts` that it deleted. */
export async function stripFromOthers(sql: Sql, forgetting: Forgetting): Promise<Record<string, number>> {
  const { mentions } = forgetting;
  const files = (await stripAttachments(sql, forgetting)) + (await stripResultFiles(sql, forgetting));
  const inbox = await rewrite<{ content: Content }>(sql, {
    table: "inbox",
    select: "content",
    where: "content::text ~* $1",
    sieve: mentions.sieve,
    change: ({ content }) => ({ content: contentLeft(content, forgetting) }),
    note: { conversation_id: "conversation_id" },
  });
  const outbox = await stripPosts(sql, forgetting);
  await blankStreams(sql);
  const turns = await stripColumns(sql, mentions, [{ table: "turns", columns: ["report", "last_error"] }]);
  return { files, inbox, outbox, ...turns, charts: await deleteCharts(sql) };
}
