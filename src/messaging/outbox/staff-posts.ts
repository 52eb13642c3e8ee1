import { inPlace } from "../../domain/adapter.ts";
import type { Place } from "../../domain/message.ts";
import { type Address, audienceKey, splitAddress } from "../../domain/people.ts";
import type { Post } from "../../domain/post.ts";
import { type Reply, say } from "../../domain/reply.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import type { Outbox } from "./outbox.ts";

export const DETAILS_LEFT_OUT = say(
  "I left out the details, because I can't be sure that only staff read this channel. Ask me in a direct message.",
);

/** A post for staff alone. If anyone else can read the channel when it is sent, `withheld` goes instead. */
export function staffPost(
  triage: Address,
  kind: Post["kind"],
  body: Reply,
  withheld: Reply = [DETAILS_LEFT_OUT],
): Post {
  const { platform, id: channel } = splitAddress(triage);
  const place: Place = { platform, channel, kind: "channel", thread: null };
  return {
    kind,
    conversationId: null,
    to: inPlace(place),
    body,
    guard: { place, asker: null, audienceKey: audienceKey({ kind: "staff" }), withheld },
  };
}

/** Those whom a mention in this channel cannot reach. */
export function elsewhereThan(triage: Address | null, people: Address[]): Address[] {
  return people.filter(
    (person) => triage === null || splitAddress(person).platform !== splitAddress(triage).platform,
  );
}

export async function alertIfNoneCanBeMentioned(
  tx: Transaction,
  outbox: Outbox,
  triage: Address,
  leads: Address[],
  text: string,
): Promise<void> {
  if (elsewhereThan(triage, leads).length === leads.length) await outbox.alert(tx, leads, text);
}
