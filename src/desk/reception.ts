import { conversationKey, type IncomingMessage, type Place } from "../domain/message.ts";
import { type Address, address } from "../domain/people.ts";
import type { Agent } from "../domain/turn.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";
import { SECOND_MS, within } from "../infra/time.ts";
import type { Filing } from "../messaging/inbox/filing.ts";
import { holdsCards, isUnderCard } from "../messaging/outbox/store.ts";
import { channelState } from "./channels.ts";
import { isReplyCommand, readCommand } from "./commands.ts";
import type { Desk } from "./desk.ts";
import { takeOver } from "./ownership.ts";
import { workOn } from "./work.ts";

interface Found {
  conversationId: string;
  /** Where the answer goes. */
  place: Place;
  addressee: IncomingMessage["addressee"];
  /** Set when the message comes into a conversation that someone else began. */
  startedBy?: Address;
  /** It stays only if it turns out to be staff taking over. */
  isPassingTalk?: boolean;
}

type Finding = Found | { silentBecause: string };

const NOT_FOR_THE_BOT = { silentBecause: "not addressed to the bot" };

async function ownConversation(sql: Sql, { place, sender, addressee }: IncomingMessage): Promise<Found> {
  const find = (): Promise<{ id: string } | null> =>
    maybeOne(
      sql,
      `with made as (
         insert into conversations (key, platform, started_by) values ($1, $2, $3) on conflict (key) do nothing returning id
       ) select id from made union all select id from conversations where key = $1`,
      [conversationKey(place), place.platform, sender],
    );
  // A statement cannot see the row that another message added while it ran.
  const { id } = (await find()) ?? ((await find()) as { id: string });
  return { conversationId: id, place, addressee };
}

async function listensUnasked(sql: Sql, { platform, channel }: Place): Promise<boolean> {
  const { mode } = await channelState(sql, address(platform, channel));
  return mode === "auto" || mode === "draft";
}

/** The rest of a burst is answered in the thread of the message that began it. */
async function fileTopLevel(sql: Sql, message: IncomingMessage): Promise<Finding> {
  const { place, sender, sentAt, addressee } = message;
  if (addressee === "colleague") return { silentBecause: "meant for a colleague" };
  const listens = addressee === "bot" || (await listensUnasked(sql, place));
  // A message that would be answered anyway keeps its own thread, unless the one before it was only a "hi".
  // A file belongs with the words before or after it, also when those have had their answer.
  const burst = await maybeOne<Found>(
    sql,
    `select conversation_id as "conversationId", place, $5::text as addressee from inbox
     where sender = $1 and starts_thread and conversation_id is not null and place ->> 'channel' = $2
       and received_at > now() - interval '1 hour' and $3 between sent_at and sent_at + interval '2 minutes'
       and (status = 'pending' and (is_lead_in or not $4) or $6 or content ? 'files' and content ->> 'text' = '')
     order by id desc limit 1`,
    [
      sender,
      place.channel,
      sentAt,
      listens,
      addressee,
      addressee !== "bot" && message.content.files !== undefined,
    ],
  );
  return burst ?? (listens ? ownConversation(sql, message) : NOT_FOR_THE_BOT);
}

async function fileFollowUp(sql: Sql, message: IncomingMessage): Promise<Finding> {
  const { place, sender, addressee, content } = message;
  // In triage, this is the one thing that needs no mention. Under a card that a restore has lost, it must be refused aloud.
  if (isReplyCommand(content.text) && (await holdsCards(sql, place)))
    return ownConversation(sql, { ...message, addressee: "bot" });
  if (place.thread !== null && (await isUnderCard(sql, place))) return { silentBecause: "talk under a card" };

  // A group chat is one endless conversation, so only someone who is already talking to us carries it on.
  const known = await maybeOne<{ id: string; started_by: Address; carries_on: boolean }>(
    sql,
    `select id, started_by, $2
         or exists (select from inbox where conversation_id = c.id and sender = $3 and addressee = 'bot'
                      and received_at > now() - interval '5 minutes')
         or exists (select from escalations where conversation_ids @> array[c.id] and status in ('open', 'claimed')
                      and asker ->> 'id' = $3) as carries_on
     from conversations c where key = $1`,
    [conversationKey(place), place.kind === "channel", sender],
  );
  const listens = !known?.carries_on && place.kind === "group" && (await listensUnasked(sql, place));
  if (!known) return listens ? ownConversation(sql, message) : NOT_FOR_THE_BOT;
  return {
    conversationId: known.id,
    place,
    addressee,
    startedBy: known.started_by,
    isPassingTalk: !known.carries_on && !listens,
  };
}

/** Finds a message's conversation, or the reason that it has none. */
function findHome(sql: Sql, message: IncomingMessage): Promise<Finding> {
  if (message.startsThread) return fileTopLevel(sql, message);
  return message.addressee === "bot" ? ownConversation(sql, message) : fileFollowUp(sql, message);
}

const IDENTIFY_LIMIT_MS = SECOND_MS;

export async function fileMessage(desk: Desk, agent: Agent, message: IncomingMessage): Promise<Filing> {
  const found = await findHome(desk.db, message);
  if ("silentBecause" in found) return found;
  const { sender, place } = message;
  const { conversationId, startedBy } = found;
  const adapter = desk.adapters.get(place.platform);
  if (adapter && startedBy !== undefined && startedBy !== sender) {
    const both = Promise.all([sender, startedBy].map((one) => desk.identity.staffMember(adapter, one)));
    const [writer, starter] = await within(IDENTIFY_LIMIT_MS, both).catch(() => []);
    if (writer && !starter) {
      const run = (tx: Transaction): Promise<void> =>
        takeOver(desk, workOn(tx, desk.outbox), conversationId, place, writer);
      return {
        ...found,
        isLeadIn: false,
        isQuick: false,
        settled: { reason: "staff talking to the asker", run },
      };
    }
  }
  if (found.isPassingTalk) return NOT_FOR_THE_BOT;
  const { content } = message;
  const { kind } = agent.read(content);
  const isQuick = content.press !== undefined || kind === "person" || readCommand(content.text) !== null;
  return { ...found, isLeadIn: kind === "lead_in", isQuick };
}
