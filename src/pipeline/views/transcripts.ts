import type { MessageOutcome, Transcripts } from "../../domain/adapter.ts";
import { isSamePress } from "../../domain/message.ts";
import { buttonsIn, say } from "../../domain/reply.ts";
import type { Entry } from "../../domain/web.ts";
import { maybeOne, type Sql } from "../../infra/postgres/database.ts";

const MOST_ENTRIES = 100;

/** Only what was said to the asker in that place: not a card, a note under one, or an answer that went privately. */
function entriesQuery(column: string): string {
  return `with c as (select id from conversations where ${column} = $1)
    select id, at, sender, press, body, "isPending", file, reason, trace from (
      (select 'm' || i.id as id, received_at as at, sender, content -> 'press' as press, status = 'pending' as "isPending", null::jsonb as file, reason, null::jsonb as trace,
              jsonb_build_array(jsonb_build_object('type', 'text', 'text', coalesce(nullif(content ->> 'text', ''), '(A file)'))) as body
       from inbox i where conversation_id = (table c) order by i.id desc limit ${MOST_ENTRIES})
      union all
      (select 'p' || o.id, o.finished_at, null, null, false,
              (select jsonb_build_object('name', name, 'mimeType', mime_type, 'base64', translate(encode(bytes, 'base64'), chr(10), ''))
               from files where id = file_id and position < 0),
              null, (select report -> 'trace' from turns where conversation_id = o.conversation_id and report ->> 'replyId' = o.id::text), body
       from outbox o where conversation_id = (table c) and status = 'sent' and kind in ('reply', 'notice') and destination ? 'channel'
       order by o.id desc limit ${MOST_ENTRIES})
    ) said order by at desc limit ${MOST_ENTRIES}`;
}

/** A press on a button that is not among these entries is left out. */
function withLabels(entries: Entry[]): Entry[] {
  const buttons = entries.flatMap(({ body }) => buttonsIn(body));
  return entries.flatMap((entry) => {
    const { press } = entry;
    const button = press && buttons.find((one) => isSamePress(one.press, press));
    return press ? (button ? { ...entry, body: [say(button.label)] } : []) : entry;
  });
}

/** For adapters whose clients fetch their replies. A post is theirs to see once the sender has marked it sent. */
export function transcriptsIn(sql: Sql): Transcripts {
  return {
    outcomeOf: (messageKey) =>
      maybeOne<MessageOutcome>(
        sql,
        `select case when reply.status = 'pending' then 'pending' else i.status end as status, content ->> 'text' as text,
                case when reply.status = 'sent' then reply.body else '[]' end as reply,
                coalesce(reply.finished_at, t.finished_at, received_at) as at,
                (select coalesce(jsonb_agg(body order by id), '[]') from outbox
                 where conversation_id = i.conversation_id and platform = i.place ->> 'platform' and kind = 'notice'
                   and status = 'sent' and created_at > i.received_at) as notices
         from inbox i left join turns t on t.id = turn_id left join outbox reply on reply.id = (report ->> 'replyId')::bigint
         where key = $1`,
        [messageKey],
      ),

    async entriesOf(conversation) {
      const column = conversation.includes(":") ? "key" : "id";
      return withLabels((await sql.query<Entry>(entriesQuery(column), [conversation])).rows.reverse());
    },

    async versionOf(key) {
      const found = await maybeOne<{ version: string }>(
        sql,
        `select format('%s/%s/%s', (select max(id) from inbox where conversation_id = c.id),
                  (select min(id) from inbox where conversation_id = c.id and status = 'pending'),
                  (select max(id) from outbox where conversation_id = c.id and status = 'sent')) as version
         from conversations c where key = $1`,
        [key],
      );
      return found?.version ?? "";
    },
  };
}
