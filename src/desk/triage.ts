import { directTo, inPlace } from "../domain/adapter.ts";
import type { Place } from "../domain/message.ts";
import { type Address, audienceKey, splitAddress } from "../domain/people.ts";
import type { Post } from "../domain/post.ts";
import { type Reply, say } from "../domain/reply.ts";
import type { Work } from "./desk.ts";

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
    guard: { place, asker: null, clearance: audienceKey({ kind: "staff" }), withheld },
  };
}

/** Writes to each of these people directly. The sender finds a group's members, so that no lock is held meanwhile. */
export async function alertPeople(work: Work, people: Address[], text: string): Promise<void> {
  for (const person of new Set(people))
    await work.post({ kind: "alert", conversationId: null, to: directTo(person), body: [say(text)] });
}

/** Those whom a mention in this channel cannot reach. */
export function elsewhereThan(triage: Address | null, people: Address[]): Address[] {
  return people.filter(
    (person) => triage === null || splitAddress(person).platform !== splitAddress(triage).platform,
  );
}

export async function alertIfNoneCanBeMentioned(
  work: Work,
  triage: Address,
  leads: Address[],
  text: string,
): Promise<void> {
  if (elsewhereThan(triage, leads).length === leads.length) await alertPeople(work, leads, text);
}
