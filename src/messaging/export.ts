import type { Export } from "../infra/postgres/bulk.ts";

/** A post has a `body` in place of a `text`. `files` has only their names. */
export const conversationsExport: Export = {
  columns: "conversation_id conversation platform at kind sender text status reason files".split(" "),
  query: `select c.key as conversation, c.platform, said.* from conversations c join (
      select id, conversation_id, received_at as at, 'message' as kind, sender, content ->> 'text' as text,
             null::jsonb as body, status, reason,
             nullif(jsonb_path_query_array(content, '$.files[*].name'), '[]') as files from inbox
      union all
      select id, conversation_id, created_at, kind, 'deskhand', null, body, status, last_error,
             (select jsonb_build_array(name) from files where files.id = file_id)
      from outbox where kind in ('reply', 'notice')
    ) said on conversation_id = c.id order by c.created_at, c.id, at, said.id`,
};
