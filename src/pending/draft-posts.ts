import type { Place } from "../domain/message.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";
import { cardPostsAt } from "../messaging/outbox/card-posts.ts";

export interface DraftPost {
  /** Of its answer, which holds the edited words once it was edited. */
  postId: string;
  isEdited: boolean;
}

const DRAFTS = `select post_ids[1]::text as "postId", status = 'edited' as "isEdited" from drafts`;

export function postOfDraft(sql: Sql, id: string): Promise<DraftPost | null> {
  return maybeOne<DraftPost>(sql, `${DRAFTS} where id = $1`, [id]);
}

/** Of the draft whose card begins this place's thread. */
export async function postOfDraftAt(sql: Sql, place: Place): Promise<DraftPost | null> {
  if (place.thread === null) return null;
  return maybeOne<DraftPost>(sql, `${DRAFTS} where card_id = any($1)`, [await cardPostsAt(sql, place)]);
}
