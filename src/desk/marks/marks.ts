import type { Adapter, Adapters } from "../../domain/adapter.ts";
import type { Mark, Place } from "../../domain/message.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { refuse } from "../../domain/outcome.ts";
import type { Address } from "../../domain/people.ts";
import { isStaff, splitAddress } from "../../domain/people.ts";
import type { FoundMessage } from "../../domain/surfaces.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Database, Transaction, TransactionStep } from "../../infra/postgres/database.ts";
import { forgetCopy, storedMessage } from "../../messaging/inbox/marked.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { isUnderCard } from "../../messaging/outbox/store.ts";
import { actorOf } from "../../tickets/actor.ts";
import { titleOf } from "../../tickets/ticket.ts";
import { audit } from "../../tools/audit.ts";
import { placeState } from "../channels.ts";
import { audited, ticketIds } from "../commands/audited.ts";
import type { TicketActions } from "../commands/ticket-actions.ts";
import type { Raising } from "./raising.ts";
import { alreadyOnTicket } from "./raising.ts";
import { openTicketsOf, ticketsOfMessage } from "./tickets.ts";

/** An emoji is also just an emoji, so one from someone without the right gets no answer. */
const IGNORED: Outcome = { text: "", refused: true, quiet: true };
const DONE: Outcome = { text: "", quiet: true };

export interface MarksOptions {
  db: Database;
  adapters: Adapters;
  outbox: Outbox;
  actions: TicketActions;
  raising: Raising;
}

function saying(outcome: Outcome): TransactionStep<Outcome> {
  return async () => outcome;
}

async function personWhoWrote(adapter: Adapter, { author }: Mark): Promise<Address | null> {
  return author && !(await adapter.profile(splitAddress(author).id)).isBot ? author : null;
}

/** What a shortcut or an emoji on a message does. Whoever set it is answered in private, if at all. */
export class Marks {
  private readonly options: MarksOptions;

  constructor(options: MarksOptions) {
    this.options = options;
  }

  async prepare(message: TurnMessage, mark: Mark): Promise<TransactionStep<Outcome>> {
    const { does } = mark;
    const step =
      does === "open_ticket"
        ? await this.prepareRequest(message, mark)
        : (tx: Transaction) => this.onTicket(tx, message, mark, does);
    return async (tx) => {
      const outcome = await step(tx);
      if (mark.copy) await forgetCopy(tx, message.turnId);
      if (!outcome.quiet) await this.options.outbox.alert(tx, [message.caller.person.id], outcome.text);
      return { ...outcome, quiet: true };
    };
  }

  private async onTicket(
    tx: Transaction,
    message: TurnMessage,
    mark: Mark,
    name: "claim" | "resolve",
  ): Promise<Outcome> {
    const { person } = message.caller;
    if (!isStaff(person)) return IGNORED;
    const tickets = await openTicketsOf(tx, mark.message);
    const [ticket] = tickets;
    if (!ticket) return IGNORED;
    if (tickets.length > 1) {
      const numbers = tickets.map(({ id }) => `#${id}`).join(" and ");
      return refuse(
        `That message is on tickets ${numbers}, so I've changed nothing. Use a card, or say “${name} ${ticket.id}”.`,
      );
    }
    if (name === "claim" && ticket.ownership === "claimed" && ticket.owner?.id === person.id) return DONE;
    const actor = actorOf(message);
    const outcome = await audited(tx, actor, { action: name, args: ticketIds(ticket, ticket.id) }, () =>
      this.options.actions.run(tx, actor, ticket.id, { name }),
    );
    const isNamed = outcome.text.includes(titleOf(ticket));
    return isNamed ? outcome : { ...outcome, text: `${titleOf(ticket)}: ${outcome.text}` };
  }

  /** Staff may make a ticket of any message, and anyone else of their own. */
  private async prepareRequest(message: TurnMessage, mark: Mark): Promise<TransactionStep<Outcome>> {
    const { db, adapters, raising } = this.options;
    const { person } = message.caller;
    const { wording } = message.voice;
    if (!isStaff(person) && mark.author !== person.id)
      return saying(mark.by === "emoji" ? IGNORED : refuse(wording("mark_not_yours")));

    const adapter = adapters.get(mark.message.platform);
    const found = await adapter?.surfaces?.findMessage(mark);
    if (!adapter || !found) return saying(refuse(wording("mark_unreadable")));
    const [ticket] = await ticketsOfMessage(db, mark.message.key);
    if (ticket) return saying(refuse(alreadyOnTicket(ticket, wording)));
    if (found.isOwn || (found.place?.thread && (await isUnderCard(db, found.place))))
      return saying(refuse(wording("mark_no_request")));
    if (found.place && (await placeState(db, found.place)).mode === "off")
      return saying(refuse(wording("mark_channel_off")));

    // Nobody would read a reply to an alert or a form, so whoever marks a bot's message asks in its stead.
    const asker = (await personWhoWrote(adapter, mark)) ?? person.id;
    const place = (await this.placeOf(mark, found)) ?? (await adapter.surfaces?.directChat(asker));
    if (!place) return saying(refuse(wording("mark_out_of_reach")));
    const raised = { messageKey: mark.message.key, by: person.id, isElsewhere: found.place === null };
    return async (tx) => {
      await raising.submit(tx, asker, place, { ...found.content, raised });
      await audit(tx, { actor: person, turnId: message.turnId, action: "mark_for_ticket", subject: asker });
      return DONE;
    };
  }

  /** The rest of a burst is answered in the thread of its first message. */
  private async placeOf({ message }: Mark, { place }: FoundMessage): Promise<Place | null> {
    return place && ((await storedMessage(this.options.db, message.key))?.place ?? place);
  }
}
