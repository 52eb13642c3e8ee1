import { type Adapters, directTo, inPlace } from "../domain/adapter.ts";
import type { Place } from "../domain/message.ts";
import { audienceKey, type Person, splitAddress } from "../domain/people.ts";
import type { Post } from "../domain/post.ts";
import type { Customer } from "../domain/records.ts";
import { type Reply, say } from "../domain/reply.ts";
import type { Handoff } from "../domain/turn.ts";
import type { Log } from "../infra/log.ts";
import { lockKey, maybeOne, type Sql } from "../infra/postgres/database.ts";
import { cardWithoutDetails, escalationCard, followUpNote, subjectOf } from "./card.ts";
import { namedLeads, type Roster } from "./roster.ts";

export interface HandoffParts {
  roster: Roster;
  adapters: Adapters;
  log: Log;
  findCustomer(sql: Sql, id: number): Promise<Customer | null>;
  /** Puts a post in the outbox and returns its id. */
  enqueue(sql: Sql, post: Post): Promise<string>;
}

export interface HandedOff {
  /** The post that tells staff; null when no triage channel is set. */
  postId: string | null;
  card: Reply;
}

/** Where a request came from. Null for a tool call from outside any conversation. */
export type Origin = { conversationId: string; place: Place } | null;

/** Brings requests and failures to the support leads. */
export class Handoffs {
  private readonly parts: HandoffParts;
  private readonly triage: Place | null;

  constructor(parts: HandoffParts) {
    this.parts = parts;
    const triage = parts.roster.triage && splitAddress(parts.roster.triage);
    this.triage = triage
      ? { platform: triage.platform, channel: triage.id, kind: "channel", thread: null }
      : null;
  }

  /** Stores the hand-off and its card in the caller's transaction. A ticket gets one card, and notes under it. */
  async handOff(sql: Sql, person: Person, handoff: Handoff, origin: Origin): Promise<HandedOff> {
    const { roster, adapters, log, findCustomer, enqueue } = this.parts;
    const { ticketId, customerId } = handoff;
    const conversationId = origin?.conversationId ?? null;
    const facts = {
      handoff,
      person,
      customer: customerId === null ? null : await findCustomer(sql, customerId),
      leads: namedLeads(roster),
      link: (origin && adapters.get(origin.place.platform)?.linkTo(origin.place)) ?? null,
    };
    const earlierCardId = ticketId === null ? null : await this.cardOf(sql, ticketId);
    const card = earlierCardId ? followUpNote(facts) : escalationCard(facts);

    let postId: string | null = null;
    if (this.triage) {
      const clearance = audienceKey({ kind: "staff" });
      postId = await enqueue(sql, {
        ...(earlierCardId ? { kind: "note", underPostId: earlierCardId } : { kind: "card" }),
        conversationId,
        to: inPlace(this.triage),
        body: card,
        guard: { place: this.triage, asker: null, clearance, withheld: cardWithoutDetails(facts) },
      });
    } else {
      log.warn(
        { ticketId, reason: handoff.reason },
        "An escalation was stored, but DESKHAND_TRIAGE is not set",
      );
    }
    await sql.query(
      `insert into handoffs (conversation_id, ticket_id, person, reason, request, card_id)
       values ($1, $2, $3, $4, $5, $6)`,
      [conversationId, ticketId, person.id, handoff.reason, handoff.request, earlierCardId ?? postId],
    );
    return { postId, card };
  }

  /** Tells staff that a post was refused for good: in triage, or directly when triage is what refused. */
  async reportUndelivered(
    sql: Sql,
    post: Pick<Post, "kind" | "conversationId" | "to"> & { id: string },
    reason: string,
  ): Promise<void> {
    const { roster, enqueue } = this.parts;
    const alert = (to: Post["to"], text: string): Promise<string> =>
      enqueue(sql, { kind: "alert", conversationId: post.conversationId, to, body: [say(text)] });

    if (post.kind === "reply" && this.triage) {
      const where = `${post.to.platform}:${"user" in post.to ? post.to.user : post.to.channel}`;
      await alert(
        inPlace(this.triage),
        `I couldn't deliver a reply to ${where} (${reason}). They have had no answer.`,
      );
    }
    if (post.kind === "card" || post.kind === "note") {
      const handoff = await maybeOne<{ ticket_id: number | null }>(
        sql,
        "select ticket_id from handoffs where card_id in ($1, (select under_id from outbox where id = $1)) limit 1",
        [post.id],
      );
      const text = `${subjectOf(handoff?.ticket_id ?? null)} needs a person, but I can't post in ${roster.triage} (${reason}). Reopen that channel and invite me, or change DESKHAND_TRIAGE.`;
      for (const lead of await this.leadsInPerson()) await alert(directTo(lead), text);
    }
  }

  private async cardOf(sql: Sql, ticketId: number): Promise<string | null> {
    await lockKey(sql, `card of ticket ${ticketId}`);
    const earlier = await maybeOne<{ card_id: string }>(
      sql,
      `select card_id from handoffs join outbox card on card.id = card_id
       where ticket_id = $1 and card.status <> 'failed' and card.destination ->> 'channel' = $2
       order by card_id desc limit 1`,
      [ticketId, this.triage?.channel],
    );
    return earlier?.card_id ?? null;
  }

  /** A group cannot be sent a direct message, but its members can. */
  private async leadsInPerson(): Promise<Set<string>> {
    const leads = namedLeads(this.parts.roster).map(async (lead) => {
      const { platform, id } = splitAddress(lead);
      const members = await this.parts.adapters
        .get(platform)
        ?.groupMembers(id)
        .catch(() => null);
      return members?.map((member) => `${platform}:${member}`) ?? [lead];
    });
    return new Set((await Promise.all(leads)).flat());
  }
}
