import { directTo } from "../domain/adapter.ts";
import type { Address } from "../domain/people.ts";
import { say } from "../domain/reply.ts";
import { elsewhereThan } from "../messaging/outbox/staff-posts.ts";
import type { Work } from "./desk.ts";

/** Writes to each of these people directly. The sender finds a group's members, so that no lock is held meanwhile. */
export async function alertPeople(work: Work, people: Address[], text: string): Promise<void> {
  for (const person of new Set(people))
    await work.post({ kind: "alert", conversationId: null, to: directTo(person), body: [say(text)] });
}

export async function alertIfNoneCanBeMentioned(
  work: Work,
  triage: Address,
  leads: Address[],
  text: string,
): Promise<void> {
  if (elsewhereThan(triage, leads).length === leads.length) await alertPeople(work, leads, text);
}
