import { findAddressee } from "../../customers/addressees.ts";
import { findCustomer } from "../../customers/store.ts";
import { Refused } from "../../domain/errors.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { isStaff } from "../../domain/people.ts";
import type { Voice } from "../../domain/wording.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { takeFiles } from "../../messaging/files.ts";
import { takeUploads } from "../../messaging/uploads.ts";
import { link, linkedCustomers, lockLink } from "../../people/links.ts";
import type { StaffDirectory } from "../../people/staff-directory.ts";
import type { Actor } from "../../tickets/actor.ts";
import { requireStaff, requireStaffMember } from "../../tickets/actor.ts";
import type { HandlingCommands } from "../../tickets/handling.ts";
import type { Hours } from "../../tickets/hours.ts";
import { recipientsOf } from "../../tickets/recipients.ts";
import type { ReplyCommands } from "../../tickets/replies.ts";
import type { RequestCommands } from "../../tickets/requests.ts";
import { lockOpenTicket, readTicket, requireOpen } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { titleOf } from "../../tickets/ticket.ts";
import { reopenedText } from "../notices.ts";
import type { ReplyAction, TicketAction } from "./command.ts";
import type { TicketEdits } from "./ticket-edits.ts";

export interface TicketActionOptions {
  handling: HandlingCommands;
  replies: ReplyCommands;
  requests: RequestCommands;
  edits: TicketEdits;
  staff: StaffDirectory;
  hours: Hours;
  /** For someone who is not in a chat. */
  voice: Voice;
}

/** Turns what someone pressed or typed into a ticket's command, and words the result. A refusal is thrown. */
export class TicketActions {
  private readonly options: TicketActionOptions;

  constructor(options: TicketActionOptions) {
    this.options = options;
  }

  /** Asks the platform what the action will need, since that cannot be done in its transaction. */
  async prepare({ person }: Actor, action: TicketAction | null): Promise<void> {
    if (action?.name === "assign_to" && person && isStaff(person))
      await this.options.staff.refreshWith(action.mentions);
  }

  async run(tx: Transaction, actor: Actor, ticketId: number, action: TicketAction): Promise<Outcome> {
    const { handling, hours } = this.options;
    const voice = actor.voice ?? this.options.voice;
    const title = titleOf({ id: ticketId });
    const done = (text: string): Outcome => ({ text, quiet: true });
    switch (action.name) {
      case "claim":
      case "assign":
        await handling.claim(tx, actor, { ticketId, fromColleague: action.name === "assign" });
        return done(`${title} is yours.`);
      case "reply":
        return this.reply(tx, actor, ticketId, action);
      case "resolve":
        return done(`${title} is resolved. ${whoHears(await handling.resolve(tx, actor, { ticketId }))}`);
      case "hand_back":
        await handling.handBack(tx, actor, { ticketId });
        return done(`${title} is back with the bot. It stays open, with its deadlines.`);
      case "dismiss":
        await handling.dismiss(tx, actor, { ticketId });
        return done(`${title} is dismissed as not a request. Nobody is told.`);
      case "reopen":
        return { text: reopenedText(await handling.reopen(tx, actor, { ticketId }), hours, voice) };
      case "escalate":
        requireStaff(actor);
        if ((await lockOpenTicket(tx, ticketId)).escalation)
          throw new Refused(`${title} is escalated already.`);
        await this.options.requests.escalate(tx, actor, { ticketId, reason: "judgement", words: "" });
        return done(`${title} is escalated to the leads.`);
      case "rate_good":
      case "rate_bad":
        await handling.rate(tx, actor, { ticketId, rating: action.name === "rate_good" ? "good" : "bad" });
        return { text: voice.wording("rated") };
      case "link_customer":
        return this.linkCustomer(tx, actor, ticketId, action);
      default:
        return this.options.edits.run(tx, actor, ticketId, action);
    }
  }

  private async reply(
    tx: Transaction,
    actor: Actor,
    ticketId: number,
    { text, to, markdown, unread = [], followsQuotation, uploadIds: ids }: ReplyAction,
  ): Promise<Outcome> {
    const { chat, turnId } = actor;
    const attached = chat && turnId ? await takeFiles(tx, chat.conversationId, turnId) : [];
    const files = ids
      ? await takeUploads(tx, { uploader: requireStaffMember(actor).id, ids, ticketId, isNote: false })
      : attached.filter(({ problem }) => !problem);
    const isEmpty = !text && files.length === 0;
    const so = isEmpty ? "so I sent nothing" : "so I sent the rest without it";
    const unsent = [
      ...attached.flatMap(({ name, problem }) =>
        problem ? `I couldn't fetch ${name}, ${so}: ${problem}.` : [],
      ),
      ...unread.map((part) => `I couldn't read ${part}, ${so}.`),
      ...(followsQuotation ? [`A quotation before “reply:” is no part of the reply, ${so}.`] : []),
    ];
    if (isEmpty && unsent.length > 0) throw new Refused(unsent.join(" "));
    const recipients = await this.options.replies.send(tx, actor, {
      ticketId,
      words: text,
      markdown,
      to,
      files,
    });
    const names = recipients.map(({ name }) => name).join(" and ");
    return { text: `Your reply is on its way to ${names}.`, quiet: unsent.length === 0, warnings: unsent };
  }

  private async linkCustomer(
    tx: Transaction,
    actor: Actor,
    ticketId: number,
    { text, participantId }: { text: string; participantId: string | null },
  ): Promise<Outcome> {
    requireStaff(actor);
    // Not locked yet: linking locks all of the guest's tickets, in their order.
    const { participants } = requireOpen(await readTicket(tx, ticketId), ticketId);
    const guest = participants.find(
      ({ id, person }) => person.role === "guest" && (participantId ?? id) === id,
    )?.person;
    if (guest) await lockLink(tx, guest.id);
    if (!guest || (await linkedCustomers(tx, [guest.id])).size > 0)
      throw new Refused("They are already linked.");
    const id = /^#?(\d{1,10})$/.exec(text)?.[1];
    const addressee = id ? null : await findAddressee(tx, text);
    const customerId = id ? (await findCustomer(tx, Number(id)))?.id : addressee?.customerId;
    if (customerId === undefined)
      throw new Refused(
        "I can't find exactly one customer with that id or email address, so I linked nobody.",
      );
    await link(tx, this.options.handling, actor, {
      who: guest.id,
      customerId,
      contactId: addressee?.contactId,
    });
    return { text: "They are linked.", quiet: true };
  }
}

function whoHears(ticket: TicketState): string {
  const names = recipientsOf(ticket).map(({ name }) => name);
  return names.length > 0
    ? `I'm telling ${names.join(" and ")}.`
    : "It was not raised in a chat, so nobody is told.";
}
