import { findCustomer, tierOf } from "../../customers/store.ts";
import type { Place } from "../../domain/message.ts";
import type { Address } from "../../domain/people.ts";
import type { Post, Urgency } from "../../domain/post.ts";
import type { Reply } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import { CONSOLE_TRIAGE } from "../../domain/web.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import { takeFiles } from "../../messaging/files.ts";
import { statesOf } from "../../messaging/outbox/card-posts.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { DETAILS_LEFT_OUT, elsewhereThan, staffPost } from "../../messaging/outbox/staff-posts.ts";
import type { TicketTraits } from "../../tickets/clocks.ts";
import type { Hours } from "../../tickets/hours.ts";
import { recipientsOf } from "../../tickets/recipients.ts";
import { otherTickets } from "../../tickets/records.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { staysInConsole, titleOf } from "../../tickets/ticket.ts";
import type { CardAddition, CardSource } from "../features.ts";
import { memoryForCard } from "../memory/cards.ts";
import type { CardRoute } from "../policy/rules.ts";
import { renderCard, renderWithheldCard } from "./render.ts";
import type { Card } from "./store.ts";
import { cardsOf, saveCard } from "./store.ts";

const RECENT_TICKETS = 3;

export interface BoardOptions {
  outbox: Outbox;
  hours: Hours;
  route(traits: TicketTraits, isEscalated: boolean): CardRoute;
  /** Null when the platform has no links, or this process cannot ask it. */
  linkTo(place: Place): string | null;
  /** The platforms on which a person can be sent a direct message. */
  chatPlatforms: string[];
  sources: CardSource[];
}

function urgencyOf({ priority, escalation }: TicketState): Urgency {
  if (!escalation) return "ordinary";
  return priority === "high" ? "urgent" : "escalated";
}

function pingUrgency(ticket: TicketState, { callsLeads, isAwaited }: Ping): Urgency {
  if (isAwaited) return "foremost";
  return callsLeads ? urgencyOf(ticket) : "ordinary";
}

/** Posts tickets' cards, rewrites them, and writes in their threads. The ticket is locked, so its posts keep their order. */
export class CardBoard {
  private readonly options: BoardOptions;

  constructor(options: BoardOptions) {
    this.options = options;
  }

  async routeFor(sql: Sql, ticket: TicketState): Promise<CardRoute> {
    if (staysInConsole(ticket)) return { channel: CONSOLE_TRIAGE, leads: [] };
    const { intents, priority, customerId, escalation } = ticket;
    return this.options.route(
      { intents, priority, tier: await tierOf(sql, customerId) },
      escalation !== null,
    );
  }

  async render(sql: Sql, ticket: TicketState, card: Card): Promise<Reply> {
    const { customerId } = ticket;
    const customer = customerId === null ? null : await findCustomer(sql, customerId);
    const others = customerId === null ? [] : await otherTickets(sql, ticket, RECENT_TICKETS);
    const memory = await memoryForCard(sql, ticket);
    const additions: CardAddition[] = [];
    for (const source of this.options.sources) additions.push(await source(sql, ticket));
    return renderCard({ ticket, card, customer, others, memory, additions, hours: this.options.hours });
  }

  /** Stores the card, and posts it or rewrites its post. */
  async show(tx: Transaction, ticket: TicketState, given: Card): Promise<Card> {
    const { outbox, linkTo } = this.options;
    const place = recipientsOf(ticket)[0]?.place;
    const card = { ...given, url: (place && linkTo(place)) ?? given.url };
    const post = await this.postOf(tx, ticket, card);
    if (post && card.postId) await outbox.post(tx, { ...post, kind: "update", underPostId: card.postId });
    else if (post) card.postId = await outbox.post(tx, post);
    await saveCard(tx, card);
    return card;
  }

  /** Leaves a pointer in place of a card that another replaces. */
  async retire(tx: Transaction, ticket: TicketState, { channel, postId }: Card): Promise<void> {
    if (!channel || !postId) return;
    const body = [say(`${titleOf(ticket)} was escalated, and has a new card in the leads' channel.`)];
    await this.options.outbox.post(tx, { ...staffPost(channel, "update", body, body), underPostId: postId });
  }

  /** Posts a refused card again, to the channel that the settings now give. */
  async repostIfRefused(tx: Transaction, ticket: TicketState, refused: Card): Promise<Card> {
    const { postId } = refused;
    const [state] = postId ? await statesOf(tx, [postId]) : [];
    if (!postId || state?.status !== "failed") return refused;
    const card = { ...refused, channel: (await this.routeFor(tx, ticket)).channel };
    const post = await this.postOf(tx, ticket, card);
    if (post) await this.options.outbox.repost(tx, postId, post);
    await saveCard(tx, card);
    return card;
  }

  /** Posts in the card's thread. */
  async note(
    tx: Transaction,
    ticket: TicketState,
    card: Card,
    body: Reply,
    more: Partial<Post> = {},
  ): Promise<void> {
    const { channel, postId } = card;
    if (!channel || !postId) return;
    const mentions = body.filter((part) => part.type === "mentions");
    await this.options.outbox.post(tx, {
      ...staffPost(channel, "note", body, [...mentions, DETAILS_LEFT_OUT]),
      ...this.about(ticket),
      underPostId: postId,
      ...more,
    });
  }

  /** Mentions these people under the card. Those whom that cannot reach get the same line, without `more`, directly. */
  async ping(tx: Transaction, ticket: TicketState, card: Card, ping: Ping): Promise<void> {
    const { text, more = [] } = ping;
    const people = staysInConsole(ticket) ? [] : this.reachable(ping.people);
    await this.note(tx, ticket, card, [{ type: "mentions", people, text }, ...more], {
      urgency: pingUrgency(ticket, ping),
    });
    const direct = ping.direct ?? text;
    const mentionedIn = card.postId && !ping.isAlsoDirect ? card.channel : null;
    await this.options.outbox.alert(tx, elsewhereThan(mentionedIn, people), direct);
  }

  /** An assignee can be any text, and a token or a terminal cannot be written to. */
  reachable(people: (Address | undefined)[]): Address[] {
    const isInChat = (person: Address | undefined): person is Address =>
      person !== undefined &&
      this.options.chatPlatforms.some((platform) => person.startsWith(`${platform}:`));
    return [...new Set(people.filter(isInChat))];
  }

  /** Puts a conversation's files that staff have not seen, or only one turn's, under these tickets' cards. */
  async passFilesOn(
    tx: Transaction,
    tickets: TicketState[],
    conversationId: string,
    turnId: string | null,
  ): Promise<void> {
    if (tickets.length === 0) return;
    const cards = await cardsOf(tx, tickets);
    if (![...cards.values()].some(({ postId }) => postId)) return;
    for (const { id, name, problem } of await takeFiles(tx, conversationId, turnId)) {
      const body = [say(problem ? `They attached ${name}, which I couldn't fetch: ${problem}.` : name)];
      for (const ticket of tickets) {
        const card = cards.get(ticket.id);
        if (card) await this.note(tx, ticket, card, body, problem ? {} : { fileId: id });
      }
    }
  }

  private about(ticket: TicketState): Pick<Post, "conversationId" | "asker"> {
    const [first] = ticket.participants;
    return {
      conversationId: ticket.participants.at(-1)?.conversationId ?? null,
      ...(first && { asker: first.person.id }),
    };
  }

  /** Null when there is no triage channel. */
  private async postOf(sql: Sql, ticket: TicketState, card: Card): Promise<Post | null> {
    if (!card.channel) return null;
    const body = await this.render(sql, ticket, card);
    return {
      ...staffPost(card.channel, "card", body, renderWithheldCard(ticket, card)),
      ...this.about(ticket),
      urgency: urgencyOf(ticket),
    };
  }
}

export interface Ping {
  people: (Address | undefined)[];
  text: string;
  /** For a direct message, where `text` would not say which ticket is meant. */
  direct?: string;
  more?: Reply;
  /** It does what a new card would, and so goes out as soon. */
  callsLeads?: boolean;
  /** Its reader is talking with the asker, so it goes before any card. */
  isAwaited?: boolean;
  /** Its readers are not at the desk, and get a direct message too. */
  isAlsoDirect?: boolean;
}
