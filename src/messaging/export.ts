import type { Export } from "../infra/postgres/bulk.ts";

/** A post has a `body` in place of a `text`. */
export const conversationsExport: Export = {
  columns: "conversation_id conversation platform at kind sender text status reason".split(" "),
  query: `select c.key as conversation, c.platform, said.* from conversations c join (
      select id, conversation_id, received_at as at, 'message' as kind, sender, content ->> 'text' as text,
             null::jsonb as body, status, reason from inbox
      union all
      select id, conversation_id, created_at, kind, 'deskhand', null, body, status, last_error
      from outbox where kind in ('reply', 'notice')
    ) said on conversation_id = c.id order by c.created_at, c.id, at, said.id`,
};
