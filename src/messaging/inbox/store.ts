import type { IncomingMessage } from "../../domain/message.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { maybeOne } from "../../infra/postgres/database.ts";
import { currentTrace } from "../../infra/tracing.ts";
import type { Admitted } from "./admission.ts";

// Each of these returns the new row's id, or null for a copy of a message that is already stored.

type Home = Pick<Admitted, "place" | "addressee" | "isQuick" | "isOverheard" | "isFragment" | "waitMs"> & {
  conversationId: string | null;
};

async function insert(
  sql: Sql,
  { key, sender, content, startsThread, sentAt, network }: IncomingMessage,
  { conversationId, place, addressee, isQuick, isOverheard = false, isFragment = false, waitMs = 0 }: Home,
  { silentBecause, rateLimit }: { silentBecause?: string; rateLimit?: number },
): Promise<string | null> {
  // A message that was not for the bot comes again when an edit adds the mention.
  const stored = await maybeOne<{ id: string }>(
    sql,
    `insert into inbox (key, conversation_id, sender, place, content, addressee, starts_thread, status, reason, sent_at, trace,
                        is_quick, network, is_overheard, is_fragment, not_before)
     select $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $13, $14, $15, $16, now() + $17 * interval '1 ms'
     where $12::int is null or (
       (select count(*) from inbox where sender = $3 and received_at > now() - interval '1 minute') < $12
       and not exists (select from inbox where sender = $3 and status = 'pending' and (is_lead_in or is_slowed)))
     on conflict (key) do update
       set conversation_id = excluded.conversation_id, sender = excluded.sender, content = excluded.content,
           addressee = excluded.addressee, status = excluded.status, reason = excluded.reason,
           is_quick = excluded.is_quick, is_overheard = false, turn_id = null
       where (inbox.conversation_id is null or inbox.is_overheard and inbox.status = 'silent') and excluded.addressee = 'bot'
     returning id`,
    [
      key,
      conversationId,
      sender,
      place,
      content,
      addressee,
      startsThread,
      silentBecause ? "silent" : "pending",
      silentBecause,
      sentAt,
      currentTrace(),
      rateLimit,
      isQuick,
      network,
      isOverheard,
      isFragment,
      waitMs,
    ],
  );
  return stored?.id ?? null;
}

export function storePending(sql: Sql, message: IncomingMessage, admitted: Admitted): Promise<string | null> {
  return insert(sql, message, admitted, {});
}

/** Also null, with nothing stored, when the sender has reached the limit or has a message that is being held back. */
export function storeIfUnderLimit(
  sql: Sql,
  message: IncomingMessage,
  admitted: Admitted,
  messagesAMinute: number,
): Promise<string | null> {
  return insert(sql, message, admitted, { rateLimit: messagesAMinute });
}

export function storeSilent(
  sql: Sql,
  message: IncomingMessage,
  admitted: Admitted,
  silentBecause: string,
): Promise<string | null> {
  return insert(sql, message, admitted, { silentBecause });
}

/** For talk that is not meant for the bot. Its text is not kept. */
export function storeUnread(
  sql: Sql,
  message: IncomingMessage,
  silentBecause: string,
): Promise<string | null> {
  const home = { ...message, conversationId: null, isQuick: false };
  return insert(sql, { ...message, content: { text: "" } }, home, { silentBecause });
}

/** Puts a request in a conversation's inbox again. */
export async function resubmit(
  sql: Sql,
  conversationId: string,
  { key, sender, place, content }: Pick<IncomingMessage, "key" | "sender" | "place" | "content">,
): Promise<void> {
  await sql.query(
    `insert into inbox (key, conversation_id, sender, place, content, addressee, starts_thread, status, sent_at)
     values ($1, $2, $3, $4, $5, 'bot', false, 'pending', now())`,
    [key, conversationId, sender, place, content],
  );
}
