import type { MessageOutcome, Transcripts } from "../domain/adapter.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";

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
  };
}
