import { accountName } from "../../customers/naming.ts";
import { findCustomer } from "../../customers/store.ts";
import type { Adapters } from "../../domain/adapter.ts";
import type { ChannelChange } from "../../domain/channel-change.ts";
import { channelOf, type IncomingMessage } from "../../domain/message.ts";
import { type Address, splitAddress } from "../../domain/people.ts";
import { cleanText } from "../../domain/text.ts";
import type { Log } from "../../infra/log.ts";
import { type Database, lockKey, type Transaction, transaction } from "../../infra/postgres/database.ts";
import { within } from "../../infra/time.ts";
import { LOOK_UP_LIMIT_MS } from "../../messaging/inbox/admission.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { linkedCustomers } from "../../people/links.ts";
import { isStaffChannel, namedLeads, type Roster } from "../../people/roster.ts";
import { ticketsAnsweredIn } from "../../tickets/in-channel.ts";
import { type TicketState, titleOf } from "../../tickets/ticket.ts";
import type { CardBoard } from "../cards/board.ts";
import { cardsOf } from "../cards/store.ts";
import { askWhoseChannel, renameInQuestion } from "../channel-questions.ts";
import { channelState, setMode } from "../channels.ts";
import { tellStaff } from "../tell-staff.ts";
import { moveChannel } from "./move.ts";
import { type ChannelFacts, factsOf, NOTHING_KNOWN, saveFacts } from "./store.ts";

const CLOSINGS = {
  archived: { closing: "has been archived", mend: "Unarchive it and add me" },
  gone: { closing: "has been deleted, or I was removed from it", mend: "Add me to it again" },
};

export interface ChannelLifeOptions {
  db: Database;
  adapters: Adapters;
  outbox: Outbox;
  board: CardBoard;
  roster: Roster;
  log: Log;
}

/** A channel as it was before a change. */
interface Channel extends ChannelFacts {
  address: Address;
  title: string;
}

function numbersOf(tickets: TicketState[]): string {
  return `${tickets.length === 1 ? "ticket" : "tickets"} ${tickets.map(({ id }) => `#${id}`).join(", ")}`;
}

/** Follows a channel through its life. Each change is compared with what is stored, so hearing it twice does nothing. */
export class ChannelLife {
  private readonly options: ChannelLifeOptions;

  constructor(options: ChannelLifeOptions) {
    this.options = options;
  }

  async joined(channel: Address): Promise<void> {
    await this.apply(channel, { became: "restored" });
    await askWhoseChannel(this.options.db, channel);
  }

  /** A platform may also tell of channels that the bot was never in. */
  async changed(channel: Address, change: ChannelChange): Promise<void> {
    if (await this.concernsUs(channel, change)) await this.apply(channel, change);
  }

  /**
   * Learns from a message what an event would have said, since an older app gets few events and any can be lost.
   * Returns the message under its channel's present id.
   */
  async learnFrom(message: IncomingMessage): Promise<IncomingMessage> {
    const { place, key, sentAt } = message;
    if (place.kind === "direct") return message;
    const channel = channelOf(place);
    const known = await factsOf(this.options.db, channel);
    const { movedTo, isShared, isClosed } = known ?? NOTHING_KNOWN;
    if (movedTo)
      return {
        ...message,
        key: key.replace(`${channel}:`, () => `${movedTo}:`),
        place: { ...place, channel: splitAddress(movedTo).id },
      };
    // A button can be pressed on an old post, wherever that is.
    if (message.content.press) return message;
    // A message that comes late says nothing of the present.
    const isLatest = !known || sentAt > known.changedAt;
    if (isClosed && isLatest) await this.apply(channel, { became: "restored" });
    if (place.isShared === undefined || place.isShared === isShared) return message;
    if (isShared === null) await this.noteFirstSight(channel, place.isShared);
    else if (place.isShared) await this.apply(channel, { became: "shared" });
    else if (isLatest) await this.apply(channel, { became: "unshared" });
    return message;
  }

  /** It may have been shared when its mode was set, so that stays. */
  private noteFirstSight(channel: Address, isShared: boolean): Promise<void> {
    return this.withChannel(channel, [], async (tx, known) => {
      if (known.isShared !== null) return;
      await saveFacts(tx, channel, { ...known, isShared });
      const { mode, isLinked } = await channelState(tx, channel);
      if (!isShared || isLinked || mode !== "auto") return;
      const text = `${known.title} is shared with another organisation, is linked to no customer, and is in auto mode, so I answer its outsiders unasked. If that is not meant, a lead can say “mode mention” to me there.`;
      await tellStaff(tx, this.options, text);
    });
  }

  private async concernsUs(channel: Address, { became }: ChannelChange): Promise<boolean> {
    const { db, adapters, roster } = this.options;
    // Only a member hears of a new id.
    if (became === "moved" || isStaffChannel(roster, channel) || (await factsOf(db, channel))) return true;
    const { mode, isLinked } = await channelState(db, channel);
    if (isLinked || mode !== "mention" || (await ticketsAnsweredIn(db, channel)).length > 0) return true;
    const { platform, id } = splitAddress(channel);
    const problem = became === "shared" ? adapters.get(platform)?.channelProblem?.(id) : undefined;
    // If the platform will not say, the first message there tells us.
    return problem !== undefined && (await within(LOOK_UP_LIMIT_MS, problem).catch(() => "unknown")) === null;
  }

  /** `others` are the channels whose rows the work changes too. */
  private withChannel(
    address: Address,
    others: Address[],
    work: (tx: Transaction, channel: Channel) => Promise<void>,
  ): Promise<void> {
    return transaction(this.options.db, async (tx) => {
      for (const one of [address, ...others].sort()) await lockKey(tx, `life of ${one}`);
      const facts = (await factsOf(tx, address)) ?? NOTHING_KNOWN;
      await work(tx, { ...facts, address, title: facts.name ? `#${facts.name} (${address})` : address });
    });
  }

  private apply(address: Address, change: ChannelChange): Promise<void> {
    return this.withChannel(address, change.became === "moved" ? [change.to] : [], async (tx, channel) => {
      const learnt = await this.follow(tx, channel, change);
      await saveFacts(tx, address, { ...channel, ...learnt });
    });
  }

  /** Returns what is now to be stored. */
  private async follow(
    tx: Transaction,
    channel: Channel,
    change: ChannelChange,
  ): Promise<Partial<ChannelFacts>> {
    switch (change.became) {
      case "renamed": {
        const name = cleanText(change.name);
        await renameInQuestion(tx, channel.address, name);
        return { name };
      }
      case "shared":
        if (!channel.isShared) await this.onShared(tx, channel);
        return { isShared: true };
      case "unshared":
        return { isShared: false };
      case "moved":
        if (channel.movedTo || change.to === channel.address) return {};
        await this.onMoved(tx, channel, change.to);
        return { movedTo: change.to, name: null };
      case "archived":
      case "gone":
        if (!channel.isClosed) await this.onClosed(tx, channel, change.became);
        return { isClosed: true };
      case "restored":
        if (channel.isClosed) await this.onRestored(tx, channel);
        return { isClosed: false };
    }
  }

  /** What may be shown there needs no change: that is worked out from its members, for every post. */
  private async onShared(tx: Transaction, { address, title }: Channel): Promise<void> {
    const { outbox, roster } = this.options;
    const news = `${title} is now shared with another organisation`;
    if (isStaffChannel(roster, address))
      return this.tellLeads(
        tx,
        `${news}. It is a staff channel, so I now leave the details out of all that I post there, but earlier posts can still be read. Stop sharing it, or set another.`,
      );
    const customerId = (await linkedCustomers(tx, [address])).get(address);
    const customer = customerId === undefined ? null : await findCustomer(tx, customerId);
    if (customer)
      return tellStaff(
        tx,
        { outbox, roster },
        `${news}. It stays linked to ${accountName(customer)} (customer ${customer.id}), whose tickets the outsiders there can see. If they are someone else, run “deskhand unlink ${address}”.`,
      );
    await askWhoseChannel(tx, address);
    if ((await channelState(tx, address)).mode !== "auto") return;
    await setMode(tx, address, "mention", "platform");
    await tellStaff(
      tx,
      { outbox, roster },
      `${news}, so I've changed its mode from auto to mention. A lead can say “mode auto” to me there to have me answer its outsiders unasked.`,
    );
  }

  private async onMoved(tx: Transaction, channel: Channel, to: Address): Promise<void> {
    await moveChannel(tx, channel.address, to);
    const isAhead = (await factsOf(tx, to))?.isShared === true;
    await saveFacts(tx, to, { ...channel, isShared: isAhead || channel.isShared });
    // The sharing was heard of first, when the new id had no link or mode yet.
    if (isAhead && !channel.isShared) await this.onShared(tx, { ...channel, address: to, title: to });
    if (isStaffChannel(this.options.roster, channel.address))
      await this.tellLeads(
        tx,
        `The staff channel ${channel.title} now has the id ${to}, which happens when a private channel is about to be shared. I can post no new cards there until you change it in DESKHAND_TRIAGE, DESKHAND_STAFF or the policy file. If outsiders will read it, set another channel.`,
      );
  }

  private async onClosed(
    tx: Transaction,
    { address, title }: Channel,
    how: keyof typeof CLOSINGS,
  ): Promise<void> {
    const { closing, mend } = CLOSINGS[how];
    const { outbox, roster } = this.options;
    if (isStaffChannel(roster, address))
      await this.tellLeads(
        tx,
        `The staff channel ${title} ${closing}, so I can't post there. ${mend}, or set another. “deskhand status” lists what waits.`,
      );
    const tickets = await ticketsAnsweredIn(tx, address);
    if (tickets.length === 0) return;
    const remedy = `${mend}, or reach its people another way.`;
    await this.noteUnderCards(
      tx,
      tickets,
      `Replies can't reach this ticket's channel, which ${closing}. ${remedy}`,
    );
    const text = `${title} ${closing}, so replies to ${numbersOf(tickets)} can't reach it. ${remedy}`;
    if (address !== roster.triage) await tellStaff(tx, { outbox, roster }, text);
  }

  private async onRestored(tx: Transaction, { address }: Channel): Promise<void> {
    const text = "This ticket's channel is open again. A reply that failed meanwhile has to be sent again.";
    await this.noteUnderCards(tx, await ticketsAnsweredIn(tx, address), text);
  }

  private async noteUnderCards(tx: Transaction, tickets: TicketState[], text: string): Promise<void> {
    const { board } = this.options;
    const cards = await cardsOf(tx, tickets);
    for (const ticket of tickets) {
      const card = cards.get(ticket.id);
      const direct = `${titleOf(ticket)}: ${text}`;
      if (card) await board.ping(tx, ticket, card, { people: [ticket.owner?.id], text, direct });
    }
  }

  /** Directly, since it is their own channel that cannot be relied on. */
  private async tellLeads(tx: Transaction, text: string): Promise<void> {
    const { outbox, roster, log } = this.options;
    log.warn({}, text);
    await outbox.alert(tx, namedLeads(roster), text);
  }
}
