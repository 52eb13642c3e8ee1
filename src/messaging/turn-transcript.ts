import { type Content, isSamePress, requestText } from "../domain/message.ts";
import type { Address, Caller } from "../domain/people.ts";
import { type Button, buttonsIn, type Reply, replyAsText } from "../domain/reply.ts";
import { truncate } from "../domain/text.ts";
import {
  HISTORY_ENTRIES,
  HISTORY_ENTRY_LENGTH,
  PRESS_IN_WORDS,
  type RecentTranscript,
  readersKey,
  type TranscriptEntry,
  type TurnTranscript,
} from "../domain/transcript.ts";
import type { TurnRef } from "../domain/turn.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { DELIVERED_IN_PLACE } from "./transcript.ts";

// The part of the transcript that a model may be shown.

/** The turn's own messages, and the greetings that share an entry with a request, come out of these. */
const MESSAGES_READ = HISTORY_ENTRIES + 10;
/** Each comes with its message, so older ones would not fit. They can be long, and are not fetched. */
const ANSWERS_READ = HISTORY_ENTRIES / 2;
/** A longer message is not taken for a verification code. */
const CODE_MESSAGE_LENGTH = 50;
const SIX_DIGITS = /(?<!\d)\d{3} ?\d{3}(?!\d)/g;

interface MessageRow {
  id: string;
  turn_id: string | null;
  sender: Address;
  content: Content;
  audience: string | null;
  was_graph_turn: boolean;
  is_reply_waiting: boolean;
  /** As it was delivered, which may be as staff edited it, or what was left after a takeover or a change of readers. */
  reply: Reply | null;
}

interface NoticeRow {
  position: string;
  body: Reply;
  audience: string | null;
}

function audienceAt(position: string): string {
  return `(select audience from inbox known
    where known.conversation_id = $1 and known.id <= ${position} and audience is not null order by known.id desc limit 1)`;
}

/** Only the graph leaves a trace. An answered message without one was the desk's business, such as a code. */
const WAS_GRAPH_TURN = "coalesce(jsonb_array_length(report -> 'trace') > 0, false)";

const MESSAGES_QUERY = `
  select message.*, ${audienceAt("message.id")} as audience,
         exists (select from outbox where id = reply_id and status in ('held', 'pending')) as is_reply_waiting,
         case when count(delivered.id) over (order by message.id desc) <= ${ANSWERS_READ} then delivered.body end as reply
  from (
    select i.id, turn_id, sender, content, (report ->> 'replyId')::bigint as reply_id, ${WAS_GRAPH_TURN} as was_graph_turn
    from inbox i left join turns t on t.id = turn_id
    where i.conversation_id = $1 and (turn_id = $2 or status = 'silent' or status = 'answered' and ${WAS_GRAPH_TURN})
    order by i.id desc limit ${MESSAGES_READ}
  ) message
  left join lateral (select id, body from outbox where id = reply_id and ${DELIVERED_IN_PLACE} limit 1) delivered on true
  order by message.id`;

/** Release 0.1.0 kept no `last_message_id`, so its posts are placed by the clock. */
const NOTICES_QUERY = `
  select position, body, ${audienceAt("notice.position")} as audience from (
    select id, body, coalesce(last_message_id,
      (select max(id) from inbox where conversation_id = $1 and received_at <= o.finished_at), 0) as position
    from outbox o where conversation_id = $1 and kind = 'notice' and ${DELIVERED_IN_PLACE}
    order by id desc limit ${HISTORY_ENTRIES}
  ) notice order by id`;

/** Nobody has sorted what was written while the bot kept quiet, so a command or a code may be among it. */
function unreadText({ content }: MessageRow, isDeskCommand: (text: string) => boolean): string {
  if (content.press || isDeskCommand(content.text)) return "";
  const mayBeCode = content.text.length <= CODE_MESSAGE_LENGTH;
  const text = mayBeCode ? content.text.replace(SIX_DIGITS, "(six digits)") : content.text;
  return requestText({ ...content, text });
}

function readText({ content }: MessageRow, buttons: Button[]): string {
  const { press } = content;
  if (!press) return requestText(content);
  if (press.action === "resume") return "";
  const button = buttons.find((one) => isSamePress(one.press, press));
  return `${PRESS_IN_WORDS} ${button?.label ?? press.action}.)`;
}

/** A request and the greetings before it are one turn, and one entry. */
function groupByTurn(messages: MessageRow[]): MessageRow[][] {
  const groups = new Map<string, MessageRow[]>();
  for (const message of messages) {
    const key = message.turn_id ?? message.id;
    groups.set(key, [...(groups.get(key) ?? []), message]);
  }
  return [...groups.values()];
}

function entriesOfTurn(messages: MessageRow[], textOf: (message: MessageRow) => string): TranscriptEntry[] {
  const last = messages.at(-1);
  if (!last) return [];
  const common = { position: Number(last.id), audience: last.audience, wasGraphTurn: last.was_graph_turn };
  const text = messages.map(textOf).filter(Boolean).join("\n");
  const entries: TranscriptEntry[] = text ? [{ ...common, kind: "message", sender: last.sender, text }] : [];
  if (!last.was_graph_turn) return entries;
  if (last.reply) entries.push({ ...common, kind: "answer", sender: null, text: replyAsText(last.reply) });
  if (last.is_reply_waiting) entries.push({ ...common, kind: "unsent answer", sender: null, text: "" });
  return entries;
}

function noticeEntry({ position, body, audience }: NoticeRow): TranscriptEntry {
  const text = replyAsText(body);
  return { kind: "notice", position: Number(position), sender: null, text, audience, wasGraphTurn: false };
}

async function readBefore(
  sql: Sql,
  turn: TurnRef,
  isDeskCommand: (text: string) => boolean,
): Promise<RecentTranscript> {
  const [{ rows: messages }, { rows: notices }] = await Promise.all([
    sql.query<MessageRow>(MESSAGES_QUERY, [turn.conversationId, turn.id]),
    sql.query<NoticeRow>(NOTICES_QUERY, [turn.conversationId]),
  ]);
  const earlier = messages.filter(({ turn_id }) => turn_id !== turn.id);
  const buttons = earlier.flatMap(({ reply }) => buttonsIn(reply ?? []));
  const textOf = (message: MessageRow): string =>
    message.was_graph_turn ? readText(message, buttons) : unreadText(message, isDeskCommand);
  const entries = [
    ...groupByTurn(earlier).flatMap((one) => entriesOfTurn(one, textOf)),
    ...notices.map(noticeEntry),
  ]
    // The sort is stable, so an answer stays between its message and the notices that followed it.
    .sort((a, b) => a.position - b.position)
    .slice(-HISTORY_ENTRIES)
    .map((entry) => ({ ...entry, text: truncate(entry.text, HISTORY_ENTRY_LENGTH) }));

  // A failed message that is retried is older than turns which have ended since.
  const own = messages.find(({ turn_id }) => turn_id === turn.id);
  const lastEnded = earlier.findLast(({ turn_id }) => turn_id !== null);
  return { entries, turnPosition: Math.max(Number(own?.id ?? 0), Number(lastEnded?.id ?? 0) + 1) };
}

/** Notes on a turn's messages who can read their place. */
export async function recordAudience(sql: Sql, turn: TurnRef, caller: Caller): Promise<void> {
  await sql.query(
    `update inbox set audience = $2
     where turn_id = $1 and exists (select from conversations where id = conversation_id and fence = $3)`,
    [turn.id, readersKey(caller), turn.fence],
  );
}

export function turnTranscript(sql: Sql, isDeskCommand: (text: string) => boolean): TurnTranscript {
  return { before: (turn) => readBefore(sql, turn, isDeskCommand) };
}
