import type { Address, Person } from "../domain/people.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";
import { isFileId } from "./files.ts";
import { mayRead } from "./history.ts";
import { DELIVERED_IN_PLACE } from "./transcript.ts";

// Who may read a file. An id can be guessed, so each is judged by where its file was sent.

/** Their own uploads, a ticket's files, and those of a conversation that they may read or that were put under a card. */
export async function staffMayRead(sql: Sql, person: Person, id: string): Promise<boolean> {
  if (!isFileId(id)) return false;
  // The bot's own file may have gone privately to its asker, so only its delivery says where it can be read.
  const file = await maybeOne<{ isOpen: boolean | null; conversationIds: (string | null)[] }>(
    sql,
    `select uploaded_by = $2 or ticket_id is not null
              or exists (select from outbox where file_id = f.id and kind = 'note') as "isOpen",
            array(select f.conversation_id where position >= 0
                  union select conversation_id from inbox where key = message_key
                  union select conversation_id from outbox
                  where file_id = f.id and (position >= 0 or ${DELIVERED_IN_PLACE}))::text[] as "conversationIds"
     from files f where id = $1`,
    [id, person.id],
  );
  if (!file) return false;
  if (file.isOpen) return true;
  for (const conversationId of file.conversationIds)
    if (conversationId && (await mayRead(sql, person, conversationId))) return true;
  return false;
}

/** What they uploaded under any of these addresses, and what was delivered to their chats there. Never a note's. */
export async function visitorMayRead(sql: Sql, addresses: Address[], id: string): Promise<boolean> {
  if (!isFileId(id)) return false;
  const found = await maybeOne(
    sql,
    `select from files f where id = $1 and not is_note and (uploaded_by = any($2) or exists (
       select from outbox where file_id = f.id and ${DELIVERED_IN_PLACE} and split_part(lane, '/', 1) = any($2)))`,
    [id, addresses],
  );
  return found !== null;
}
