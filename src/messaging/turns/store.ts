import type { Intent } from "../../domain/intent.ts";
import type { Content, IncomingMessage, Place } from "../../domain/message.ts";
import type { Address } from "../../domain/people.ts";
import type { Reply } from "../../domain/reply.ts";
import type { TraceStep, TurnRef } from "../../domain/turn.ts";
import { maybeOne, one, type Sql } from "../../infra/postgres/database.ts";
import type { TraceRef } from "../../infra/tracing.ts";

const MAX_MESSAGES_A_TURN = 5;
const WAITING = "id, turn_id, key, sender, place, content, addressee, is_lead_in, trace";

export interface Conversation {
  id: string;
  fence: number;
  platform: string;
  startedBy: Address;
  checkpointId: string | null;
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
  addressee: IncomingMessage["addressee"];
  trace: TraceRef | null;
}

/** What is kept of a finished turn. */
export interface TurnReport {
  intents: Intent[];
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

interface Waiting extends Pick<IncomingMessage, "key" | "sender" | "place" | "content" | "addressee"> {
  id: string;
  turn_id: string | null;
  is_lead_in: boolean;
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
     returning id, fence, platform, started_by as "startedBy", checkpoint_id as "checkpointId"`,
    [id, platforms, leaseMs],
  );
}

/** One request with the "hi" and "quick question" before it. A second request gets a turn of its own. */
function firstRequest(waiting: Waiting[]): Waiting[] {
  const end = waiting.findIndex((message, index) => {
    const next = waiting[index + 1];
    return next?.sender !== message.sender || next.content.press !== undefined || !message.is_lead_in;
  });
  return waiting.slice(0, end + 1);
}

/** Begins an attempt: at the unfinished turn if there is one, else at a new turn, whose messages are then fixed. */
export async function beginTurn(sql: Sql, conversation: Conversation): Promise<Turn | null> {
  const stillOurs = "exists (select from conversations where id = $1 and fence = $2)";
  const lease = [conversation.id, conversation.fence];
  const { rows: waiting } = await sql.query<Waiting>(
    `select ${WAITING} from inbox
     where conversation_id = $1 and status = 'pending' and not_before <= now() and ${stillOurs}
     order by turn_id is null, id limit ${MAX_MESSAGES_A_TURN}`,
    lease,
  );
  const unfinishedId = waiting[0]?.turn_id;
  if (unfinishedId === undefined) return null;

  if (unfinishedId !== null) {
    const turn = await one<TurnRow>(
      sql,
      "update turns set attempts = attempts + 1 where id = $1 returning id, attempts, failures",
      [unfinishedId],
    );
    return assemble(
      conversation,
      turn,
      waiting.filter((message) => message.turn_id === unfinishedId),
    );
  }

  // The messages are read again as they are fixed, in case one has just been edited or deleted.
  const { rows: fixed } = await sql.query<Waiting & { turn_id: string }>(
    `with turn as (insert into turns (conversation_id) select $1 where ${stillOurs} returning id),
     fixed as (
       update inbox set turn_id = turn.id from turn
       where inbox.id = any($3) and status = 'pending' and turn_id is null
       returning inbox.${WAITING}
     )
     select ${WAITING} from fixed order by id`,
    [...lease, firstRequest(waiting).map(({ id }) => id)],
  );
  if (!fixed[0]) return beginTurn(sql, conversation);
  return assemble(conversation, { id: fixed[0].turn_id, attempts: 1, failures: 0 }, fixed);
}

type TurnRow = Pick<Turn, "attempts" | "failures"> & { id: string };

function assemble(
  conversation: Conversation,
  { id, attempts, failures }: TurnRow,
  messages: Waiting[],
): Turn | null {
  const last = messages.at(-1);
  if (!last) return null;
  return {
    ref: { id, conversationId: conversation.id, place: last.place, fence: conversation.fence },
    attempts,
    failures,
    sender: last.sender,
    place: last.place,
    content: { ...last.content, text: messages.map(({ content }) => content.text).join("\n") },
    lastContent: last.content,
    messageKey: last.key,
    trace: last.trace,
    addressee: messages.some(({ addressee }) => addressee === "bot") ? "bot" : last.addressee,
  };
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
