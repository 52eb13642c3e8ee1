import { NO_CONTEXT } from "../domain/acts.ts";
import type { Adapters } from "../domain/adapter.ts";
import type { IncomingMessage } from "../domain/message.ts";
import { channelOf } from "../domain/message.ts";
import type { Person } from "../domain/people.ts";
import { splitAddress } from "../domain/people.ts";
import type { Agent } from "../domain/turn.ts";
import type { Database, Transaction } from "../infra/postgres/database.ts";
import { MINUTE_MS, SECOND_MS, within } from "../infra/time.ts";
import type { ConversationRef, ThreadStart } from "../messaging/conversations.ts";
import {
  conversationAt,
  ensureConversation,
  hasJustAddressedBot,
  isFollowed,
  threadsJustStarted,
} from "../messaging/conversations.ts";
import type { Admission, Admitted } from "../messaging/inbox/admission.ts";
import { holdsCards, isUnderCard, isUnderNotice } from "../messaging/outbox/store.ts";
import type { Identity } from "../people/identity.ts";
import type { Roster } from "../people/roster.ts";
import { isStaffChannel } from "../people/roster.ts";
import { openTicketsIn } from "../tickets/store.ts";
import { isWithStaff } from "../tickets/ticket.ts";
import { readAnswerCommand } from "./answers/requests.ts";
import { ticketOfCard } from "./cards/store.ts";
import { askWhoseChannel } from "./channel-questions.ts";
import { channelState } from "./channels.ts";
import { withoutAsides } from "./commands/asides.ts";
import { isExactCommand, readCommand } from "./commands/read.ts";
import { attemptedCommand } from "./commands/usage.ts";
import type { StaffCommands } from "./features.ts";
import { isIdleFeedback } from "./feedback.ts";
import { readFixedForm } from "./memory/read.ts";
import type { Takeovers } from "./takeovers.ts";
import { STAFF_TALKING } from "./turns/decision.ts";

// Where an arriving message belongs. Whether the bot then speaks is for its turn to decide.

/** Well inside the time that a platform allows for an acknowledgement. */
const IDENTIFY_LIMIT_MS = SECOND_MS;
const NOT_FOR_THE_BOT = { silentBecause: "not addressed to the bot" };

/** So long, a "hi" or a file waits for the words that go with it. */
const LEAD_INS_WITHIN_MS = 2 * MINUTE_MS;

interface Channel {
  /** The bot answers here with no mention. */
  listens: boolean;
  /** Customers can write here. */
  isWatched: boolean;
  isForStaff: boolean;
  isOff: boolean;
}

type Home = Pick<Admitted, "conversationId" | "place">;

export interface ReceptionOptions {
  db: Database;
  adapters: Adapters;
  identity: Identity;
  takeovers: Takeovers;
  skim: Agent["skim"];
  roster: Roster;
  features: StaffCommands[];
  /** A person's top-level messages are one request while each follows the last within this time. */
  fragmentsWithinMs: number;
  /** False when the policy has turned the watch off. */
  isWatching: boolean;
}

export class Reception {
  private readonly options: ReceptionOptions;

  constructor(options: ReceptionOptions) {
    this.options = options;
  }

  async admit(arrived: IncomingMessage): Promise<Admission> {
    if (arrived.content.mark) return this.inOwnConversation(arrived);
    if (await isIdleFeedback(this.options.db, arrived))
      return { silentBecause: "feedback that changes nothing" };
    const { message, channel } = await this.situate(arrived);
    if (message.startsThread) return this.admitTopLevel(message, channel);
    return message.addressee === "bot"
      ? this.inOwnConversation(message)
      : this.admitFollowUp(message, channel);
  }

  /** Finds out what kind of place a message is in. A shared channel that is nobody's yet is put to the leads. */
  private async situate(message: IncomingMessage): Promise<{ message: IncomingMessage; channel: Channel }> {
    const { db, roster, isWatching } = this.options;
    const { place } = message;
    if (place.kind === "direct")
      return { message, channel: { listens: true, isWatched: true, isForStaff: false, isOff: false } };
    const channel = channelOf(place);
    const { mode, isLinked } = await channelState(db, channel);
    const isForStaff = isStaffChannel(roster, channel);
    const mayBeCustomers = mode !== "off" && !isForStaff;
    const isShared =
      mayBeCustomers && !isLinked && (place.isShared ?? (await this.isFromOtherOrganisation(message)));
    if (isShared && place.kind === "channel") await askWhoseChannel(db, channel);
    return {
      message: isShared ? { ...message, place: { ...place, isShared } } : message,
      channel: {
        listens: mode === "auto" || mode === "draft",
        isWatched: isWatching && mayBeCustomers && (isLinked || isShared),
        isForStaff,
        isOff: mode === "off",
      },
    };
  }

  private async isFromOtherOrganisation({ sender, place }: IncomingMessage): Promise<boolean> {
    const adapter = this.options.adapters.get(place.platform);
    if (!adapter?.channels) return false;
    const profile = await within(IDENTIFY_LIMIT_MS, adapter.profile(splitAddress(sender).id)).catch(
      () => null,
    );
    return profile?.standing === "outsider" && profile.organisation !== null;
  }

  /** The rest of a burst is answered in the thread of the message that began it. */
  private async admitTopLevel(message: IncomingMessage, channel: Channel): Promise<Admission> {
    const { addressee } = message;
    if (addressee === "colleague" && !channel.isWatched) return { silentBecause: "meant for a colleague" };
    const isHeard = addressee === "bot" || (addressee === "anyone" && channel.listens);
    const burst = await this.burstOf(message, channel, isHeard);
    if (burst) {
      const isOverheard = !isHeard && (addressee === "colleague" || burst.isOverheard);
      const place = { ...message.place, thread: burst.place.thread };
      return { ...this.admitted(message, { ...burst, place }), isFragment: true, isOverheard };
    }
    return isHeard ? this.inOwnConversation(message) : this.overheard(message, channel);
  }

  /** The earlier message whose request this one goes on with. */
  private async burstOf(
    message: IncomingMessage,
    { isForStaff, isWatched, isOff }: Channel,
    isHeard: boolean,
  ): Promise<ThreadStart | undefined> {
    const { db, fragmentsWithinMs } = this.options;
    const { addressee, content } = message;
    const bringsFiles = addressee !== "bot" && content.files !== undefined;
    // Staff's look-ups and commands follow each other quickly, and each is whole.
    const mayBeFragment = !isForStaff && !isOff && !this.isCommand(content.text);
    const started = await threadsJustStarted(db, message, Math.max(fragmentsWithinMs, LEAD_INS_WITHIN_MS));
    return started.find((earlier) => {
      // In an internal channel, only a mention draws the next words in. Otherwise there would be no end to them.
      const mayBeKept = isHeard || isWatched || earlier.mentionsBot;
      if (mayBeFragment && mayBeKept && earlier.ageMs < fragmentsWithinMs) return true;
      if (earlier.isOverheard || addressee === "colleague") return false;
      // A file belongs with the words before or after it, also when those have had their answer.
      if (bringsFiles || earlier.isOnlyFiles) return true;
      return earlier.isPending && (earlier.isLeadIn || !isHeard);
    });
  }

  private async admitFollowUp(message: IncomingMessage, channel: Channel): Promise<Admission> {
    const { db } = this.options;
    const { place, content } = message;
    if (await this.isCommandUnderCard(message))
      return this.inOwnConversation({ ...message, addressee: "bot" });
    if (place.thread !== null && (await isUnderCard(db, place)))
      return { silentBecause: "talk under a card" };

    const conversation = await conversationAt(db, place);
    const listens = place.kind === "group" && channel.listens;
    const answersUs =
      !conversation && channel.listens && message.addressee === "anyone" && (await isUnderNotice(db, place));
    if (!conversation)
      return listens || answersUs ? this.inOwnConversation(message) : this.overheard(message, channel);

    const home = { conversationId: conversation.id, place };
    const isHeard = listens || (await this.carriesOn(message, conversation.id));
    const admitted = { ...this.admitted(message, home), isOverheard: !isHeard };
    const staff = await this.staffTakingOver(message, conversation);
    if (staff) {
      // Here, not in a turn: the turn in hand may be about to talk over them.
      const run = (tx: Transaction): Promise<void> =>
        this.options.takeovers.takeOver(
          tx,
          staff,
          { ...home, content },
          { addressee: message.addressee, isTopLevel: false },
        );
      return { ...admitted, settled: { reason: STAFF_TALKING, run } };
    }
    // A thread that is being watched stays so, also when the platform does not say that its channel is shared.
    return isHeard || channel.isWatched || place.kind === "channel" ? admitted : NOT_FOR_THE_BOT;
  }

  /** Where customers can write, what is not for the bot is kept, so that none of them waits unseen. */
  private async overheard(message: IncomingMessage, { isWatched }: Channel): Promise<Admission> {
    return isWatched ? { ...(await this.inOwnConversation(message)), isOverheard: true } : NOT_FOR_THE_BOT;
  }

  /**
   * Under a card, a reply and an exact command need no mention. A reply's writer must hear that nothing was sent if it
   * is mistyped, or is under a card that a restore has lost.
   */
  private async isCommandUnderCard({ place, content: { text } }: IncomingMessage): Promise<boolean> {
    const { db } = this.options;
    if (readAnswerCommand(text) || this.isFeatureCommand(text))
      return place.thread !== null && isUnderCard(db, place);
    const command = readCommand(text);
    if (command?.name === "reply") return holdsCards(db, place);
    // "Resolve it" is as often said to a colleague, and would tell the customer.
    const mayBeTalk =
      (command?.name === "resolve" || command?.name === "reopen") &&
      !/^\W*(?:resolve|reopen)(?: #?\d+)?\W*$/i.test(withoutAsides(text));
    const isOnTicket = command !== null && "ticketId" in command && isExactCommand(text) && !mayBeTalk;
    const isMistypedReply = /^repla?y/i.test(text) && attemptedCommand(text)?.verb === "reply";
    const isNote = readFixedForm(text) !== null;
    return (isOnTicket || isMistypedReply || isNote) && (await ticketOfCard(db, place)) !== null;
  }

  private isFeatureCommand(text: string): boolean {
    return this.options.features.some((feature) => feature.isCommand(text));
  }

  private isCommand(text: string): boolean {
    return isExactCommand(text) || this.isFeatureCommand(text);
  }

  /** A group chat is one endless conversation, so only someone who is already talking to us carries it on. */
  private async carriesOn({ place, sender }: IncomingMessage, conversationId: string): Promise<boolean> {
    const { db } = this.options;
    if (place.kind === "channel") return isFollowed(db, conversationId);
    if (await hasJustAddressedBot(db, conversationId, sender)) return true;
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

  private async inOwnConversation(message: IncomingMessage): Promise<Admitted> {
    const { place, sender } = message;
    return this.admitted(message, {
      conversationId: await ensureConversation(this.options.db, place, sender),
      place,
    });
  }

  private admitted({ content, addressee }: IncomingMessage, { conversationId, place }: Home): Admitted {
    if (content.mark) return { conversationId, place, addressee, isLeadIn: false, isQuick: true };
    const { kind } = this.options.skim(content, NO_CONTEXT);
    const isQuick = content.press !== undefined || kind === "person" || this.isCommand(content.text);
    return { conversationId, place, addressee, isLeadIn: kind === "lead_in", isQuick };
  }
}
