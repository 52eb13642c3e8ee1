import { NO_CONTEXT } from "../../domain/acts.ts";
import type { Content, Place, Raised } from "../../domain/message.ts";
import { requestText } from "../../domain/message.ts";
import type { Outcome } from "../../domain/outcome.ts";
import type { Address } from "../../domain/people.ts";
import { isStaff } from "../../domain/people.ts";
import { cleanJson, truncate } from "../../domain/text.ts";
import type { Agent, TurnMessage } from "../../domain/turn.ts";
import type { Wording } from "../../domain/wording.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import type { Wake } from "../../infra/queue.ts";
import { ensureConversation } from "../../messaging/conversations.ts";
import { takeFiles } from "../../messaging/files.ts";
import { storedMessage } from "../../messaging/inbox/marked.ts";
import { storePending } from "../../messaging/inbox/store.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { actorOf } from "../../tickets/actor.ts";
import type { Opened, RequestCommands } from "../../tickets/requests.ts";
import { lockOpening } from "../../tickets/requests.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { isResolved, titleOf } from "../../tickets/ticket.ts";
import type { CardBoard } from "../cards/board.ts";
import { putOnTicket } from "../filing.ts";
import { readingOf } from "../watching/rules.ts";
import { endWatchOfTurn } from "../watching/store.ts";
import { raisedKey, ticketsOfMessage } from "./tickets.ts";

const QUOTED_LENGTH = 300;

export interface RaisingOptions {
  outbox: Outbox;
  requests: RequestCommands;
  board: CardBoard;
  skim: Agent["skim"];
  wake: Wake;
}

export function alreadyOnTicket(ticket: TicketState, wording: Wording): string {
  return wording(isResolved(ticket) ? "mark_resolved" : "mark_on_ticket", { ticket: ticket.id });
}

/**
 * Makes a ticket of a marked message. It goes through the inbox as its asker's own, and so takes its turn in their
 * conversation, has their rights and their audience, and is erased with them.
 */
export class Raising {
  private readonly options: RaisingOptions;

  constructor(options: RaisingOptions) {
    this.options = options;
  }

  /** A second time, it does nothing. */
  async submit(
    tx: Transaction,
    asker: Address,
    place: Place,
    content: Content & { raised: Raised },
  ): Promise<void> {
    const conversationId = await ensureConversation(tx, place, asker);
    // Its mentions are then given their names.
    const addressee = content.mentions ? "colleague" : "anyone";
    await storePending(
      tx,
      {
        key: raisedKey(content.raised.messageKey),
        sender: asker,
        place,
        content: cleanJson(content),
        sentAt: new Date(),
        addressee,
        startsThread: false,
      },
      { conversationId, place, addressee, isLeadIn: false, isQuick: true },
    );
    tx.afterCommit(() => this.options.wake("quick", conversationId));
  }

  /** For the asker's turn. What it returns is said in their place, so it gives no more than the ticket's number. */
  async open(tx: Transaction, message: TurnMessage, raised: Raised): Promise<Outcome> {
    const { outbox, board } = this.options;
    const { caller, conversationId, turnId, content, voice } = message;
    const { person } = caller;
    // The message's own turn, or its watch, may have made a ticket since it was marked.
    await lockOpening(tx, person.customerId, person);
    const [known] = (await ticketsOfMessage(tx, raised.messageKey)).filter((one) => !isResolved(one));
    if (known) {
      await takeFiles(tx, conversationId, turnId);
      await outbox.alert(tx, [raised.by], alreadyOnTicket(known, voice.wording));
      return { text: "", quiet: true };
    }

    const { ticket, isMerged } = await this.file(tx, message);
    const firstTurn = (await storedMessage(tx, raised.messageKey))?.turnId;
    if (firstTurn) {
      await endWatchOfTurn(tx, firstTurn);
      // Its files have been fetched again, and go under the card once.
      await takeFiles(tx, conversationId, firstTurn);
    }
    await board.passFilesOn(tx, [ticket], conversationId, turnId);

    const receipt = voice.wording(isMerged ? "ticket_added" : "mark_opened", { ticket: ticket.id });
    if (!raised.isElsewhere) return { text: receipt };
    if (raised.by !== person.id)
      await outbox.alert(
        tx,
        [raised.by],
        `${titleOf(ticket)} has that message. I can't post where it was written, so replies go to ${person.name} in private.`,
      );
    const words = truncate(requestText(content), QUOTED_LENGTH);
    return { text: `${voice.wording("mark_quotation", { words })}\n${receipt}` };
  }

  /** The leads are called for the same reasons as when nobody answers a message. */
  private file(tx: Transaction, message: TurnMessage): Promise<Opened> {
    const { requests, skim } = this.options;
    const { caller, content } = message;
    const reading = readingOf(skim(content, NO_CONTEXT));
    return putOnTicket(tx, requests, actorOf(message), {
      ...reading,
      words: requestText(content) || "(A message with no words.)",
      reason: isStaff(caller.person) ? null : reading.reason,
    });
  }
}
