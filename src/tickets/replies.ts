import { Refused } from "../domain/errors.ts";
import type { Address, Person } from "../domain/people.ts";
import { isStaff } from "../domain/people.ts";
import type { Post } from "../domain/post.ts";
import type { Reply } from "../domain/reply.ts";
import { say } from "../domain/reply.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import type { Voices } from "../languages/voices.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import type { Actor } from "./actor.ts";
import { isInteractive, OUTBOX, requireStaffMember } from "./actor.ts";
import type { EventLog } from "./event-log.ts";
import { trackIf } from "./event-log.ts";
import type { TicketChange } from "./events.ts";
import { claiming } from "./handling.ts";
import { databaseTime, markAnswered, markSending, markUndelivered } from "./participants.ts";
import type { Addressing, Recipient } from "./recipients.ts";
import { chooseRecipients, isRestricted, noticeTo } from "./recipients.ts";
import { lockOpenTicket, lockTicketIfAny, openTicketsIn } from "./store.ts";
import type { TicketState } from "./ticket.ts";
import { titleOf } from "./ticket.ts";

export interface ReplyInput {
  ticketId: number;
  words: string;
  /** The same words with their formatting, which are then what is sent. */
  markdown?: string | null | undefined;
  to: Addressing;
  files?: { id: string; name: string }[];
  /** The customer may read it on the ticket even if it goes only to a colleague. */
  isPublic?: boolean;
}

/** Travels with a post through the outbox, and comes back when it has been delivered or has failed. */
export interface DeliveryRef {
  ticketId: number;
  participantId: string;
  /** Null for a nudge. It answers all the participants who share its recipient's place. */
  reply: { writer: Address; writerName?: string; writtenAt: string; participantIds: string[] } | null;
  /** One of a reply's files. Only its failure matters. */
  isFile?: boolean;
  /** Words for many tickets, which do not answer what this one's asker last wrote. Only their failure matters. */
  answersNothing?: boolean;
}

/** If the place's readers are no longer those that the asker wrote for, the post fails instead. */
export function replyTo(recipient: Recipient, body: Reply): Post {
  const { place, audience } = recipient;
  return {
    ...noticeTo(recipient, body),
    ...(isRestricted(audience) && { guard: { place, asker: null, audienceKey: audience, withheld: [] } }),
  };
}

/** For words that go to many tickets. With `answers`, they count as this one's response. */
export async function refForMany(
  tx: Transaction,
  ticket: TicketState,
  { id: participantId, participantIds }: Recipient,
  writer: Pick<Person, "id" | "name">,
  answers: boolean,
): Promise<DeliveryRef> {
  const writtenAt = await databaseTime(tx);
  return {
    ticketId: ticket.id,
    participantId,
    reply: { writer: writer.id, writerName: writer.name, writtenAt, participantIds },
    ...(!answers && { answersNothing: true }),
  };
}

function privateTo(recipients: Recipient[]): Address | null {
  const [only, ...others] = recipients;
  return only && others.length === 0 && only.place.kind === "direct" ? only.person.id : null;
}

/** Staff's answers to a ticket's askers. One counts as a response only once it has arrived. */
export class ReplyCommands {
  private readonly log: EventLog;
  private readonly outbox: Outbox;
  private readonly voices: Voices;

  constructor(log: EventLog, outbox: Outbox, voices: Voices) {
    this.log = log;
    this.outbox = outbox;
    this.voices = voices;
  }

  /** Sends the words under the writer's name. Returns whom they are for. */
  async send(
    tx: Transaction,
    actor: Actor,
    { ticketId, words, markdown, to, files = [], isPublic = false }: ReplyInput,
  ): Promise<Recipient[]> {
    const person = requireStaffMember(actor);
    const ticket = await lockOpenTicket(tx, ticketId);
    if (!words && files.length === 0) throw new Refused("That reply is empty, so I sent nothing.");
    const recipients = chooseRecipients(ticket, to);
    const taken = await this.claimIfFree(tx, actor, ticket, person);

    const postIds: string[] = [];
    for (const recipient of recipients) {
      const { id: participantId, participantIds, conversationId } = recipient;
      const { wording } = await this.voices.of(tx, recipient.language);
      const body: Reply = [
        say(wording("staff_reply", { name: person.name })),
        markdown ? { type: "markdown", text: markdown } : say(words),
      ];
      if ((await openTicketsIn(tx, conversationId)).length > 1)
        body.push(say(wording("about_ticket", { ticket: ticketId })));
      const reply = {
        writer: person.id,
        writerName: person.name,
        writtenAt: await markSending(tx, ticketId, participantIds),
        participantIds,
      };
      const deliveryRef: DeliveryRef = { ticketId, participantId, reply };
      postIds.push(
        await this.outbox.post(tx, { ...replyTo(recipient, body), deliveryRef, urgency: "urgent" }),
      );
      for (const file of files) {
        const fileRef: DeliveryRef = { ...deliveryRef, isFile: true };
        await this.outbox.post(tx, {
          ...replyTo(recipient, [say(file.name)]),
          fileId: file.id,
          deliveryRef: fileRef,
        });
      }
    }
    const isInternal = !isPublic && recipients.every(({ people }) => people.every(isStaff));
    const participantIds = recipients.map(({ id }) => id);
    await this.log.append(tx, actor, ticket, [
      ...trackIf(true, ticket),
      ...taken,
      {
        type: "replied",
        words,
        participantIds,
        postIds,
        isInternal,
        privateTo: privateTo(recipients),
        ...(files.length > 0 && { fileIds: files.map(({ id }) => id) }),
      },
    ]);
    return recipients;
  }

  /** Staff have written in one of the ticket's conversations themselves, so there is nothing to deliver. */
  async noteInPlace(
    tx: Transaction,
    actor: Actor,
    input: { ticketId: number; conversationId: string; words: string },
  ): Promise<void> {
    const { ticketId, conversationId, words } = input;
    const person = requireStaffMember(actor);
    const ticket = await lockOpenTicket(tx, ticketId);
    const here = ticket.participants.filter((one) => one.conversationId === conversationId);
    // Someone whose replies have moved elsewhere is answered here only if the words can be for nobody else.
    const answered = here.some(({ getsReplies }) => getsReplies)
      ? here.filter(({ getsReplies }) => getsReplies)
      : here;
    const [asker] = answered;
    if (!asker) throw new Refused(`${titleOf(ticket)} was not raised in this conversation.`);
    const participantId = asker.id;
    const isInternal = isStaff(asker.person) || asker.audience === "staff";
    await markAnswered(
      tx,
      ticketId,
      answered.map(({ id }) => id),
      null,
    );
    await this.log.append(tx, actor, ticket, [
      ...trackIf(true, ticket),
      ...(await this.claimIfFree(tx, actor, ticket, person)),
      { type: "replied", words, participantIds: [participantId], postIds: [], isInternal, privateTo: null },
      { type: "reply_delivered", participantId },
    ]);
  }

  async onDelivered(tx: Transaction, deliveryRef: DeliveryRef): Promise<void> {
    const { ticketId, participantId, reply, isFile, answersNothing } = deliveryRef;
    const ticket = isFile || answersNothing ? null : await lockTicketIfAny(tx, ticketId);
    if (!ticket) return;
    if (reply) {
      await markAnswered(tx, ticketId, reply.participantIds, reply.writtenAt);
      await this.log.append(tx, OUTBOX, ticket, [{ type: "reply_delivered", participantId }]);
    } else if (ticket.restingSince && !ticket.nudgedAt) {
      await this.log.append(tx, OUTBOX, ticket, [{ type: "nudged" }]);
    }
  }

  async onFailed(tx: Transaction, deliveryRef: DeliveryRef, reason: string): Promise<void> {
    const { ticketId, participantId, reply, isFile } = deliveryRef;
    const ticket = await lockTicketIfAny(tx, ticketId);
    if (!ticket) return;
    if (reply && !isFile) await markUndelivered(tx, ticketId, reply.participantIds);
    const what = isFile ? "file" : reply ? "reply" : "reminder";
    const writer = reply?.writer ?? ticket.owner?.id ?? null;
    await this.log.append(tx, OUTBOX, ticket, [
      { type: "reply_failed", what, participantId, writer, words: reason },
    ]);
  }

  /** A program's reply makes nobody the owner. */
  private async claimIfFree(
    tx: Transaction,
    actor: Actor,
    ticket: TicketState,
    person: Person,
  ): Promise<TicketChange[]> {
    const isFree = ticket.ownership !== "claimed" && isInteractive(actor);
    return isFree ? [await claiming(tx, this.outbox, ticket, person)] : [];
  }
}
