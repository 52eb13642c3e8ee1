import { NO_CONTEXT } from "../domain/acts.ts";
import type { Adapters } from "../domain/adapter.ts";
import type { IncomingMessage, Place } from "../domain/message.ts";
import type { Person } from "../domain/people.ts";
import { address } from "../domain/people.ts";
import type { Agent } from "../domain/turn.ts";
import type { Database, Transaction } from "../infra/postgres/database.ts";
import { SECOND_MS, within } from "../infra/time.ts";
import type { ConversationRef } from "../messaging/conversations.ts";
import {
  conversationAt,
  ensureConversation,
  hasJustAddressedBot,
  threadsJustStarted,
} from "../messaging/conversations.ts";
import type { Admission, Admitted } from "../messaging/inbox/admission.ts";
import { holdsCards, isUnderCard } from "../messaging/outbox/store.ts";
import type { Identity } from "../people/identity.ts";
import { openTicketsIn } from "../tickets/store.ts";
import { isWithStaff } from "../tickets/ticket.ts";
import { ticketOfCard } from "./cards/store.ts";
import { channelState } from "./channels.ts";
import { readCommand } from "./commands/read.ts";
import { attemptedCommand } from "./commands/usage.ts";
import type { Takeovers } from "./takeovers.ts";

// Where an arriving message belongs. Whether the bot then speaks is for its turn to decide.

/** Well inside the time that a platform allows for an acknowledgement. */
const IDENTIFY_LIMIT_MS = SECOND_MS;
const NOT_FOR_THE_BOT = { silentBecause: "not addressed to the bot" };

type Home = Pick<Admitted, "conversationId" | "place">;

export interface ReceptionOptions {
  db: Database;
  adapters: Adapters;
  identity: Identity;
  takeovers: Takeovers;
  understand: Agent["understand"];
}

export class Reception {
  private readonly options: ReceptionOptions;

  constructor(options: ReceptionOptions) {
    this.options = options;
  }

  async admit(message: IncomingMessage): Promise<Admission> {
    if (message.startsThread) return this.admitTopLevel(message);
    return message.addressee === "bot" ? this.inOwnConversation(message) : this.admitFollowUp(message);
  }

  /** The rest of a burst is answered in the thread of the message that began it. */
  private async admitTopLevel(message: IncomingMessage): Promise<Admission> {
    const { addressee, content, place } = message;
    if (addressee === "colleague") return { silentBecause: "meant for a colleague" };
    const isHeard = addressee === "bot" || (await this.listensUnasked(place));
    const bringsFiles = addressee !== "bot" && content.files !== undefined;
    const burst = (await threadsJustStarted(this.options.db, message)).find((earlier) => {
      // A file belongs with the words before or after it, also when those have had their answer.
      if (bringsFiles || earlier.isOnlyFiles) return true;
      // A message that would be answered anyway keeps its own thread, unless the one before it was only a "hi".
      return earlier.isPending && (earlier.isLeadIn || !isHeard);
    });
    if (burst) return this.admitted(message, burst);
    return isHeard ? this.inOwnConversation(message) : NOT_FOR_THE_BOT;
  }

  private async admitFollowUp(message: IncomingMessage): Promise<Admission> {
    const { db } = this.options;
    const { place, content } = message;
    if (await this.isMeantAsReply(message)) return this.inOwnConversation({ ...message, addressee: "bot" });
    if (place.thread !== null && (await isUnderCard(db, place)))
      return { silentBecause: "talk under a card" };

    const conversation = await conversationAt(db, place);
    const listens = async (): Promise<boolean> => place.kind === "group" && this.listensUnasked(place);
    if (!conversation) return (await listens()) ? this.inOwnConversation(message) : NOT_FOR_THE_BOT;
    const home = { conversationId: conversation.id, place };
    const staff = await this.staffTakingOver(message, conversation);
    if (staff) {
      // Here, not in a turn: the turn in hand may be about to talk over them.
      const run = (tx: Transaction): Promise<void> =>
        this.options.takeovers.takeOver(tx, staff, { ...home, content }, message.addressee);
      return { ...this.admitted(message, home), settled: { reason: "staff talking to the asker", run } };
    }
    const isHeard = (await this.carriesOn(message, conversation.id)) || (await listens());
    return isHeard ? this.admitted(message, home) : NOT_FOR_THE_BOT;
  }

  /**
   * In triage, a reply is the one thing that needs no mention. Its writer must hear that nothing was sent if it is
   * mistyped, or is under a card that a restore has lost.
   */
  private async isMeantAsReply({ place, content }: IncomingMessage): Promise<boolean> {
    const { db } = this.options;
    if (readCommand(content.text)?.name === "reply") return holdsCards(db, place);
    return attemptedCommand(content.text)?.verb === "reply" && (await ticketOfCard(db, place)) !== null;
  }

  /** A group chat is one endless conversation, so only someone who is already talking to us carries it on. */
  private async carriesOn({ place, sender }: IncomingMessage, conversationId: string): Promise<boolean> {
    const { db } = this.options;
    if (place.kind === "channel" || (await hasJustAddressedBot(db, conversationId, sender))) return true;
    return (await openTicketsIn(db, conversationId)).some(
      (ticket) =>
        (ticket.escalation !== null || isWithStaff(ticket)) &&
        ticket.participants.some(({ person }) => person.id === sender),
    );
  }

  /** The sender, if they are staff writing in an asker's conversation. If the platform is slow to say, their turn finds out. */
  private async staffTakingOver(
    { sender, place }: IncomingMessage,
    { startedBy }: ConversationRef,
  ): Promise<Person | null> {
    const { adapters, identity } = this.options;
    const adapter = adapters.get(place.platform);
    if (!adapter || startedBy === sender) return null;
    const both = Promise.all([
      identity.staffMember(adapter, sender),
      identity.staffMember(adapter, startedBy),
    ]);
    const [writer, starter] = await within(IDENTIFY_LIMIT_MS, both).catch(() => []);
    return starter ? null : (writer ?? null);
  }

  private async listensUnasked({ platform, channel }: Place): Promise<boolean> {
    const { mode } = await channelState(this.options.db, address(platform, channel));
    return mode === "auto" || mode === "draft";
  }

  private async inOwnConversation(message: IncomingMessage): Promise<Admitted> {
    const { place, sender } = message;
    return this.admitted(message, {
      conversationId: await ensureConversation(this.options.db, place, sender),
      place,
    });
  }

  private admitted({ content, addressee }: IncomingMessage, { conversationId, place }: Home): Admitted {
    const { kind } = this.options.understand(content, NO_CONTEXT);
    const isQuick = content.press !== undefined || kind === "person" || readCommand(content.text) !== null;
    return { conversationId, place, addressee, isLeadIn: kind === "lead_in", isQuick };
  }
}
