import type { IncomingMessage } from "../../domain/message.ts";
import { maybeOne, one, type Sql } from "../../infra/postgres/database.ts";
import type { TraceRef } from "../../infra/tracing.ts";
import type { Conversation, Turn } from "./store.ts";

// Leasing a conversation, and making turns of the messages that wait in it.

const MAX_MESSAGES_A_TURN = 5;
const MESSAGE_COLUMNS =
  "id, turn_id, key, sender, place, content, addressee, is_lead_in, starts_thread, is_overheard, is_fragment, trace";

interface PendingMessage extends Pick<IncomingMessage, "key" | "sender" | "place" | "content" | "addressee"> {
  id: string;
  turn_id: string | null;
  is_lead_in: boolean;
  starts_thread: boolean;
  is_overheard: boolean;
  is_fragment: boolean;
  trace: TraceRef | null;
}

/** Null when another worker has it, or it is paused, or nothing waits in it. */
export function takeConversation(
  sql: Sql,
  id: string,
  platforms: string[],
  leaseMs: number,
): Promise<Conversation | null> {
  return maybeOne<Conversation>(
    sql,
    `update conversations c set fence = fence + 1, busy_until = now() + $3 * interval '1 ms'
     where id = $1 and platform = any($2) and busy_until <= now()
       and exists (select from inbox where conversation_id = c.id and status = 'pending' and not_before <= now())
     returning id, fence, platform, language, started_by as "startedBy", checkpoint_id as "checkpointId"`,
    [id, platforms, leaseMs],
  );
}

/** One request with the "hi" and "quick question" before it. A second request gets a turn of its own. */
function firstRequest(pending: PendingMessage[]): PendingMessage[] {
  const end = pending.findIndex((message, index) => {
    const next = pending[index + 1];
    return next?.sender !== message.sender || next.content.press !== undefined || !message.is_lead_in;
  });
  return pending.slice(0, end + 1);
}

/**
 * Begins an attempt: at the unfinished turn if there is one, else at a new turn, whose messages are then fixed.
 * With `onlyForQuick`, it begins none unless a quick message waits.
 */
export async function beginTurn(
  sql: Sql,
  conversation: Conversation,
  onlyForQuick: boolean,
): Promise<Turn | null> {
  const stillOurs = "exists (select from conversations where id = $1 and fence = $2)";
  const lease = [conversation.id, conversation.fence];
  const { rows: pending } = await sql.query<PendingMessage & Pick<Turn, "quickWaiting">>(
    `select ${MESSAGE_COLUMNS},
       case when bool_or(is_quick and not content ? 'press') over () then 'typed'
            when bool_or(is_quick) over () then 'presses' else 'none' end as "quickWaiting"
     from inbox where conversation_id = $1 and status = 'pending' and not_before <= now() and ${stillOurs}
     order by turn_id is null, id limit ${MAX_MESSAGES_A_TURN}`,
    lease,
  );
  if (!pending[0]) return null;
  const { turn_id: unfinishedId, quickWaiting } = pending[0];
  if (onlyForQuick && quickWaiting === "none") return null;

  if (unfinishedId !== null) {
    const turn = await one<Omit<TurnState, "quickWaiting">>(
      sql,
      "update turns set attempts = attempts + 1 where id = $1 returning id, attempts, failures",
      [unfinishedId],
    );
    const messages = pending.filter((message) => message.turn_id === unfinishedId);
    return assemble(conversation, { ...turn, quickWaiting }, messages);
  }

  // The messages are read again as they are fixed, in case one has just been edited or deleted.
  const { rows: fixed } = await sql.query<PendingMessage & { turn_id: string }>(
    `with turn as (insert into turns (conversation_id) select $1 where ${stillOurs} returning id as new_turn_id),
     fixed as (
       update inbox set turn_id = new_turn_id from turn
       where id = any($3) and status = 'pending' and turn_id is null
       returning ${MESSAGE_COLUMNS}
     )
     select ${MESSAGE_COLUMNS} from fixed order by id`,
    [...lease, firstRequest(pending).map(({ id }) => id)],
  );
  if (!fixed[0]) return beginTurn(sql, conversation, onlyForQuick);
  return assemble(conversation, { id: fixed[0].turn_id, attempts: 1, failures: 0, quickWaiting }, fixed);
}

type TurnState = Pick<Turn, "attempts" | "failures" | "quickWaiting"> & { id: string };

function assemble(
  conversation: Conversation,
  { id, attempts, failures, quickWaiting }: TurnState,
  messages: PendingMessage[],
): Turn | null {
  const last = messages.at(-1);
  if (!last) return null;
  return {
    ref: { id, conversationId: conversation.id, place: last.place, fence: conversation.fence },
    attempts,
    failures,
    quickWaiting,
    sender: last.sender,
    place: last.place,
    content: { ...last.content, text: messages.map(({ content }) => content.text).join("\n") },
    lastContent: last.content,
    messageKey: last.key,
    isTopLevel: last.starts_thread,
    isOverheard: messages.every(({ is_overheard }) => is_overheard),
    isFragment: last.is_fragment,
    trace: last.trace,
    addressee: messages.some(({ addressee }) => addressee === "bot") ? "bot" : last.addressee,
  };
}

/** The job that a conversation needs now, or null if nothing in it is due or another worker has it. */
export async function jobNeeded(sql: Sql, conversationId: string): Promise<"quick" | "turn" | null> {
  const due = await maybeOne<{ kind: "quick" | "turn" }>(
    sql,
    `select case when bool_or(is_quick) then 'quick' else 'turn' end as kind
     from inbox join conversations c on c.id = conversation_id
     where c.id = $1 and status = 'pending' and not_before <= now() and busy_until <= now() having count(*) > 0`,
    [conversationId],
  );
  return due?.kind ?? null;
}
