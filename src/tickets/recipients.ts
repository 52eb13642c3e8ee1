import { inPlace } from "../domain/adapter.ts";
import { Refused } from "../domain/errors.ts";
import type { Place } from "../domain/message.ts";
import type { Person } from "../domain/people.ts";
import { splitAddress } from "../domain/people.ts";
import type { Post } from "../domain/post.ts";
import type { Reply } from "../domain/reply.ts";
import type { Participant, TicketState } from "./ticket.ts";
import { askerOf, titleOf } from "./ticket.ts";

/** A place that replies go to. Those who share a thread are one recipient. */
export interface Recipient extends Participant {
  place: Place;
  /** Of all who are answered there. */
  name: string;
  people: Person[];
  participantIds: string[];
}

/** Whom a reply is for: a participant's id from a button, or a name, a place in the list or "all" as staff typed it. */
export type Addressing = { participantId: string } | { name: string } | null;

const EVERYONE = ["all", "everyone", "both"];

/** Whether a place that several people read was for staff alone, or for one customer's people. */
export function isRestricted(audience: string | null): audience is string {
  return audience !== null && audience !== "private" && audience !== "open";
}

export function recipientsOf({ participants }: TicketState): Recipient[] {
  const byConversation = new Map<string, Recipient>();
  for (const participant of participants) {
    const { getsReplies, place, person, conversationId } = participant;
    if (!getsReplies || !place) continue;
    const first = byConversation.get(conversationId) ?? {
      ...participant,
      place,
      people: [],
      participantIds: [],
    };
    const people = [...first.people, person];
    byConversation.set(conversationId, {
      ...first,
      people,
      participantIds: [...first.participantIds, participant.id],
      // A reply must be safe for the one who wrote for the fewest readers.
      audience: isRestricted(first.audience) ? first.audience : participant.audience,
      name: people.map(({ name }) => name).join(" and "),
      awaitsReply: first.awaitsReply || participant.awaitsReply,
    });
  }
  return [...byConversation.values()];
}

export function noticeTo({ conversationId, place, person }: Recipient, body: Reply): Post {
  return { kind: "notice", conversationId, to: inPlace(place), body, asker: person.id };
}

/** Where replies go for the person who is this participant, also if that has moved since. */
export function recipientFor(ticket: TicketState, participantId: string): Recipient | undefined {
  const participant = ticket.participants.find(({ id }) => id === participantId);
  const asker = participant && askerOf(participant);
  return recipientsOf(ticket).find(({ people }) => people.some(({ id }) => id === asker));
}

export function isCalled({ id, name }: Person, typed: string): boolean {
  const names = [id, splitAddress(id).id, name, ...name.split(" ")];
  return names.some((one) => one.toLowerCase() === typed);
}

function howToChoose(ticket: TicketState, recipients: Recipient[]): string {
  const names = recipients.map(({ name }) => name);
  const areDistinct = new Set(names).size === names.length;
  const choices = areDistinct ? names : names.map((name, index) => `${name} (${index + 1})`);
  const example = areDistinct ? recipients[0]?.person.name : "1";
  return (
    `It can go to ${choices.join(" or ")}. ` +
    `Name one, as in “reply ${ticket.id} to ${example}: …”, or say “reply ${ticket.id} to all: …”.`
  );
}

/** It never guesses: an answer to what one person said in private must not reach another. */
export function chooseRecipients(ticket: TicketState, to: Addressing): Recipient[] {
  const recipients = recipientsOf(ticket);
  const title = titleOf(ticket);
  if (recipients.length === 0)
    throw new Refused(`${title} was not raised in a chat, so there is nobody to reply to. I sent nothing.`);
  if (to === null) {
    if (recipients.length === 1) return recipients;
    throw new Refused(
      `${title} has more than one asker, so I sent nothing. ${howToChoose(ticket, recipients)}`,
    );
  }
  if ("participantId" in to) {
    const recipient = recipientFor(ticket, to.participantId);
    if (!recipient) throw new Refused(`That person is no longer on ticket #${ticket.id}, so I sent nothing.`);
    return [recipient];
  }
  const typed = to.name.trim().replace(/^@/, "").toLowerCase();
  if (EVERYONE.includes(typed)) return recipients;
  const named = recipients.filter(
    ({ people }, index) => typed === String(index + 1) || people.some((person) => isCalled(person, typed)),
  );
  if (named.length === 1) return named;
  const problem = named.length === 0 ? "nobody" : "more than one person";
  throw new Refused(
    `${title} has ${problem} called “${to.name}”, so I sent nothing. ${howToChoose(ticket, recipients)}`,
  );
}
