import type { MessageOutcome, Transcripts } from "../domain/adapter.ts";
import { isSamePress } from "../domain/message.ts";
import type { MessageProgress, ProgressReader } from "../domain/message-progress.ts";
import type { OutlineEntry, Outlines } from "../domain/outline.ts";
import { type Button, say } from "../domain/reply.ts";
import type { Entry } from "../domain/web.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";

const MOST_ENTRIES = 100;

const MESSAGE_BODY = `jsonb_build_array(jsonb_build_object('type', 'text', 'text', coalesce(nullif(content ->> 'text', ''), '(A file)')))`;

/** In SQL, of a post: it was said to the asker in that place. Not a card, a note under one, or an answer that went privately. */
export const DELIVERED_IN_PLACE =
  "status = 'sent' and kind in ('reply', 'notice') and destination ? 'channel'";

/** In SQL, of a message: its sender wrote or pressed it. The one that resumes a procedure only bears their name. */
export const WAS_SAID = `not content @> '{"press": {"action": "resume"}}'`;

function outlineQuery(column: string): string {
  return `with c as (select id from conversations where ${column} = $1)
    select id, at, sender, press, "isPending", reason, buttons, bytes from (
      (select 'm' || i.id as id, received_at as at, sender, content -> 'press' as press, status = 'pending' as "isPending", reason,
              '[]'::jsonb as buttons, octet_length(content ->> 'text') as bytes
       from inbox i where conversation_id = (table c) order by i.id desc limit ${MOST_ENTRIES})
      union all
      (select 'p' || o.id, o.finished_at, null, null, false, null, jsonb_path_query_array(body, '$[*].buttons[*]'),
              octet_length(body::text) + coalesce((select length(bytes) from files where id = file_id and position < 0), 0)
       from outbox o where conversation_id = (table c) and ${DELIVERED_IN_PLACE}
       order by o.id desc limit ${MOST_ENTRIES})
    ) said order by at desc limit ${MOST_ENTRIES}`;
}

const CONTENTS_QUERY = `
  select 'm' || id as id, ${MESSAGE_BODY} as body, null::jsonb as file, null::jsonb as trace from inbox where id = any($1)
  union all
  select 'p' || o.id, body,
         (select jsonb_build_object('name', name, 'mimeType', mime_type, 'base64', translate(encode(bytes, 'base64'), chr(10), ''))
          from files where id = file_id and position < 0),
         (select report -> 'trace' from turns where conversation_id = o.conversation_id and report ->> 'replyId' = o.id::text)
  from outbox o where id = any($2)`;

type OutlineRow = OutlineEntry & { buttons: Button[] };

async function latestIn(sql: Sql, conversation: string): Promise<OutlineRow[]> {
  const query = outlineQuery(conversation.includes(":") ? "key" : "id");
  return (await sql.query<OutlineRow>(query, [conversation])).rows;
}

/** The latest entries of these conversations, as one. A press on a button that is not among them is left out. */
export async function outlineOf(sql: Sql, conversations: string[]): Promise<OutlineEntry[]> {
  const rows = (await Promise.all(conversations.map((one) => latestIn(sql, one))))
    .flat()
    .sort((a, b) => new Date(b.at).getTime() - new Date(a.at).getTime())
    .slice(0, MOST_ENTRIES);
  const allButtons = rows.flatMap(({ buttons }) => buttons);
  return rows.reverse().flatMap(({ buttons: _, ...entry }) => {
    const { press } = entry;
    if (!press) return entry;
    const button = allButtons.find((one) => isSamePress(one.press, press));
    return button ? { ...entry, label: button.label } : [];
  });
}

/** The inbox's ids of the messages among these entries, or the outbox's of the posts. */
export function rowIdsOf(entries: { id: string }[], letter: "m" | "p"): string[] {
  return entries.flatMap(({ id }) => (id.startsWith(letter) ? id.slice(1) : []));
}

/** An entry that has been erased since is left out. */
async function fillIn(sql: Sql, outline: OutlineEntry[]): Promise<Entry[]> {
  // It may read large files, so it is given a connection to itself.
  const { rows } = await sql.query<Pick<Entry, "id" | "body" | "file" | "trace">>({
    text: CONTENTS_QUERY,
    values: [rowIdsOf(outline, "m"), rowIdsOf(outline, "p")],
  });
  return outline.flatMap(({ label, bytes, ...entry }) => {
    const contents = rows.find(({ id }) => id === entry.id);
    if (!contents) return [];
    // Feedback on an answer can come with a comment.
    const comment = bytes && entry.press?.action.startsWith("choose_") ? contents.body : [];
    return { ...entry, ...contents, body: label ? [say(label), ...comment] : contents.body };
  });
}

const MESSAGE_AND_REPLY = `inbox i left join turns t on t.id = turn_id
  left join outbox reply on reply.id = (report ->> 'replyId')::bigint`;
const NOTICES_SINCE = `outbox where conversation_id = i.conversation_id and platform = i.place ->> 'platform'
  and kind = 'notice' and status = 'sent' and created_at > i.received_at`;
const STATUS = "case when reply.status = 'pending' then 'pending' else i.status end";
const SENT_REPLY = "case when reply.status = 'sent' then reply.body else '[]' end";
const LAST_CHANGE = `greatest(coalesce(reply.finished_at, t.finished_at, received_at),
  (select max(finished_at) from ${NOTICES_SINCE}))`;

async function progressOf(sql: Sql, messageKeys: string[]): Promise<Map<string, MessageProgress>> {
  // There may be thousands, so it is given a connection to itself.
  const { rows } = await sql.query<MessageProgress & { key: string }>({
    text: `select key, ${STATUS} as status, ${LAST_CHANGE} as at,
                  jsonb_path_query_array(${SENT_REPLY}, '$[*].buttons[*]') as buttons
           from ${MESSAGE_AND_REPLY} where key = any($1)`,
    values: [messageKeys],
  });
  return new Map(rows.map(({ key, ...progress }) => [key, progress]));
}

/** For adapters whose clients fetch their replies. A post is theirs to see once the sender has marked it sent. */
export function transcriptsIn(sql: Sql): Transcripts & Outlines & ProgressReader {
  return {
    outcomeOf: (messageKey) =>
      maybeOne<MessageOutcome>(
        sql,
        `select ${STATUS} as status, content ->> 'text' as text, ${SENT_REPLY} as reply, ${LAST_CHANGE} as at,
                (select coalesce(jsonb_agg(body order by id), '[]') from ${NOTICES_SINCE}) as notices
         from ${MESSAGE_AND_REPLY} where key = $1`,
        [messageKey],
      ),

    progressOf: (messageKeys) => progressOf(sql, messageKeys),
    outlineOf: (conversation) => outlineOf(sql, [conversation]),
    fillIn: (outline) => fillIn(sql, outline),
    entriesOf: async (conversation) => fillIn(sql, await outlineOf(sql, [conversation])),
  };
}
