import { directTo, inPlace } from "../../domain/adapter.ts";
import type { Place } from "../../domain/message.ts";
import { audienceKey, splitAddress } from "../../domain/people.ts";
import type { Post } from "../../domain/post.ts";
import { type ReplyPart, say } from "../../domain/reply.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import type { Voices } from "../../languages/voices.ts";
import type { Actor } from "../../tickets/actor.ts";
import type { EngineeringCommands } from "../../tickets/engineering.ts";
import type { Recipient } from "../../tickets/recipients.ts";
import { refForMany, replyTo } from "../../tickets/replies.ts";
import type { AccountAddress } from "./audience.ts";
import type { SentBroadcast, Words } from "./store.ts";
import type { Affected } from "./threads.ts";

// What one customer gets. It holds the lead's words, and nothing of the incident's title or of anyone else.

export function wordsOf({ words, markdown }: Words): ReplyPart {
  return markdown ? { type: "markdown", text: markdown } : say(words);
}

export async function updatePost(
  tx: Transaction,
  voices: Voices,
  update: SentBroadcast,
  { ticket, needsOwnReply }: Omit<Affected, "recipients">,
  recipient: Recipient,
): Promise<Post> {
  const { wording } = await voices.of(tx, recipient.language);
  const body = [say(wording("incident_update")), wordsOf(update)];
  if (update.kind === "resolution" && needsOwnReply)
    body.push(say(wording("incident_stays_open", { ticket: ticket.id })));
  return {
    ...replyTo(recipient, body),
    deliveryRef: await refForMany(tx, ticket, recipient, update.sentBy, !needsOwnReply),
    urgency: "bulk",
  };
}

/** It fails, and staff are told, if the channel is no longer that account's alone. */
export function announcementPost(voices: Voices, words: Words, to: AccountAddress): Post {
  const body = [say(voices.standard.wording("announcement")), wordsOf(words)];
  const post = { kind: "notice", conversationId: null, body, urgency: "bulk" } as const;
  if (!to.isChannel) return { ...post, to: directTo(to.address) };
  const { platform, id: channel } = splitAddress(to.address);
  const place: Place = { platform, channel, kind: "channel", thread: null };
  const readers = audienceKey({ kind: "customer", customerId: to.customerId });
  return { ...post, to: inPlace(place), guard: { place, asker: null, audienceKey: readers, withheld: [] } };
}

/** The lead who confirmed it, though a timer does the work. */
export function senderOf({ sentBy }: SentBroadcast): Actor {
  return { person: sentBy, origin: "timer" };
}

export async function noteOnTicket(
  tx: Transaction,
  engineering: EngineeringCommands,
  update: SentBroadcast,
  ticketId: number,
  postIds: string[],
): Promise<void> {
  const endsIncident = update.kind === "resolution";
  const change = { type: "incident_update_sent", words: update.words, postIds, endsIncident } as const;
  await engineering.note(tx, senderOf(update), { ticketId, change });
}
