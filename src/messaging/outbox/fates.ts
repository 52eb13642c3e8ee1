import type { Sql } from "../../infra/postgres/database.ts";
import type { PostState } from "./card-posts.ts";

export interface PostFate extends PostState {
  /** The post that was asked about: this one, or the one that it brings a file for. */
  ofPostId: string;
  conversationId: string | null;
  error: string | null;
  /** For a file's post. */
  fileName: string | null;
}

/** What has become of these posts, and of the files that were posted with the same delivery reference. In their order. */
export async function fatesOf(sql: Sql, postIds: string[]): Promise<PostFate[]> {
  if (postIds.length === 0) return [];
  const { rows } = await sql.query<PostFate>(
    `select post.id, o.id as "ofPostId", post.status, o.conversation_id as "conversationId", post.last_error as error,
            post.file_name as "fileName"
     from outbox o, lateral (
       select o.id, o.status, o.last_error, null as file_name union all
       select id, status, last_error, body -> 0 ->> 'text' from outbox
       where conversation_id = o.conversation_id and file_id is not null and delivery_ref @> o.delivery_ref
     ) post
     where o.id = any($1) order by post.id`,
    [postIds],
  );
  return rows;
}
