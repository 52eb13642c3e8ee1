import type { ActType } from "../../domain/acts.ts";
import type { Intent } from "../../domain/intent.ts";
import type { Content, IncomingMessage, Place } from "../../domain/message.ts";
import type { Address } from "../../domain/people.ts";
import type { Reply } from "../../domain/reply.ts";
import type { TraceStep, TurnRef } from "../../domain/turn.ts";
import { maybeOne, one, type Sql } from "../../infra/postgres/database.ts";
import type { TraceRef } from "../../infra/tracing.ts";

export interface Conversation {
  id: string;
  fence: number;
  platform: string;
  startedBy: Address;
  checkpointId: string | null;
  /** What its asker writes in. Null for English. */
  language: string | null;
  /** Its last turn has given up the lease. */
  isReleased?: boolean;
}

export interface Turn {
  ref: TurnRef;
  attempts: number;
  failures: number;
  sender: Address;
  place: Place;
  content: Content;
  /** Of the last message alone, without the greetings before it. */
  lastContent: Content;
  messageKey: string;
  isTopLevel: boolean;
  /** It is kept only to be watched. */
  isOverheard: boolean;
  /** It was written at the top level, and went to the thread of its writer's last message. */
  isFragment: boolean;
  addressee: IncomingMessage["addressee"];
  trace: TraceRef | null;
  /** The quick messages in this turn and behind it: none, only presses, or a typed one too. */
  quickWaiting: "none" | "presses" | "typed";
}

/** What is kept of a finished turn. */
export interface TurnReport {
  intents: Intent[];
  /** Release 0.1.0 kept none. */
  acts?: ActType[];
  tickets: number[];
  sources: string[];
  trace: TraceStep[];
  /** The card, as text, when the turn handed off. */
  escalation: string | null;
  /** The outbox row of the reply, if there was one. */
  replyId: string | null;
  /** The files that the bot sent with it. */
  fileIds: string[];
  /** Set when the graph ran. Reports count only what customers and guests asked. */
  fromStaff?: boolean;
}

/** Of a turn in which the graph did not run. */
export const EMPTY_REPORT: TurnReport = {
  intents: [],
  tickets: [],
  sources: [],
  trace: [],
  escalation: null,
  replyId: null,
  fileIds: [],
};

export interface TurnEnding {
  status: "answered" | "silent" | "failed";
  reason?: string;
  report?: TurnReport;
  checkpointId?: string;
}

/** False when the lease has been lost, in which case the failure is not this turn's. */
export async function recordFailure(
  sql: Sql,
  turn: TurnRef,
  error: string,
  counts: boolean,
): Promise<boolean> {
  const { rowCount } = await sql.query(
    `update turns set failures = failures + $4, last_error = $3
     where id = $1 and exists (select from conversations where id = conversation_id and fence = $2)`,
    [turn.id, turn.fence, error, counts ? 1 : 0],
  );
  return Boolean(rowCount);
}

/** For the holder of the lease, whose next turns go by it too. */
export async function setLanguage(
  sql: Sql,
  conversation: Conversation,
  language: string | null,
): Promise<void> {
  const { id, fence } = conversation;
  await sql.query("update conversations set language = $3 where id = $1 and fence = $2", [
    id,
    fence,
    language,
  ]);
  conversation.language = language;
}

/** When nothing else waits, this also gives up the lease. A message that arrives meanwhile brings its own wake-up. */
export function endTurn(sql: Sql, turn: TurnRef, ending: TurnEnding): Promise<{ isReleased: boolean }> {
  return one(
    sql,
    `with messages as (update inbox set status = $3, reason = $4 where turn_id = $1),
     turn as (update turns set finished_at = now(), report = $6 where id = $1)
     update conversations set checkpoint_id = coalesce($5, checkpoint_id), fence = fence + idle::int,
       checkpoint_at = case when $5::text is null then checkpoint_at else now() end,
       busy_until = case when idle then '-infinity' else busy_until end
     from (select not exists (
       select from inbox where conversation_id = $2 and status = 'pending' and turn_id is distinct from $1
     ) as idle) state
     where id = $2 returning idle as "isReleased"`,
    [turn.id, turn.conversationId, ending.status, ending.reason, ending.checkpointId, ending.report],
  );
}

export async function committedCheckpoint(sql: Sql, conversationId: string): Promise<string | null> {
  const query = "select checkpoint_id as id from conversations where id = $1";
  return (await maybeOne<{ id: string | null }>(sql, query, [conversationId]))?.id ?? null;
}

/** Whether this person, and whether anyone else, has called on the bot here or been answered by it. */
export function engagementIn(
  sql: Sql,
  conversationId: string,
  person: Address,
): Promise<{ isEngaged: boolean; othersAsked: boolean }> {
  const called = "from inbox where conversation_id = $1 and (addressee = 'bot' or status = 'answered')";
  return one(
    sql,
    `select exists (select ${called} and sender = $2) as "isEngaged", exists (select ${called} and sender <> $2) as "othersAsked"`,
    [conversationId, person],
  );
}

export interface Ending {
  report: TurnReport | null;
  reply: Reply | null;
  /** Why there is no reply. */
  reason: string | null;
}

/** Null until the message's turn has ended and any reply has gone. */
export function endingOf(sql: Sql, messageId: string): Promise<Ending | null> {
  return maybeOne<Ending>(
    sql,
    `select report, reason, case when outbox.status = 'sent' then body end as reply from inbox
     join turns on turns.id = turn_id left join outbox on outbox.id = (report ->> 'replyId')::bigint
     where inbox.id = $1 and inbox.status <> 'pending' and outbox.status is distinct from 'pending'`,
    [messageId],
  );
}
