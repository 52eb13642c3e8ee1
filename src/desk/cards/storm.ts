import type { Address } from "../../domain/people.ts";
import type { ReplyPart } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import type { Database, Transaction } from "../../infra/postgres/database.ts";
import { transaction } from "../../infra/postgres/database.ts";
import { SECOND_MS } from "../../infra/time.ts";
import { cardBacklogs, deferCards } from "../../messaging/outbox/card-posts.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { DETAILS_LEFT_OUT, staffPost } from "../../messaging/outbox/staff-posts.ts";
import { byNeed } from "../../tickets/clocks.ts";
import { readTickets } from "../../tickets/store.ts";
import { isResolved } from "../../tickets/ticket.ts";
import type { LinkTo } from "../ticket-list.ts";
import { ticketList } from "../ticket-list.ts";
import type { Card } from "./store.ts";
import { cardsWithPosts } from "./store.ts";

// A channel takes about one post a second. When cards come faster, staff get them as a list first.

const FEWEST_ROLLED_UP = 10;
const LONGEST_WAIT_MS = 8 * SECOND_MS;

async function rollUp(
  tx: Transaction,
  outbox: Outbox,
  linkTo: LinkTo,
  channel: Address,
  postIds: string[],
): Promise<void> {
  // Drafts and approvals have cards too, and keep their place.
  const waiting = await cardsWithPosts(tx, postIds);
  if (waiting.length < FEWEST_ROLLED_UP) return;
  const deferred = await deferCards(
    tx,
    waiting.flatMap(({ postId }) => postId ?? []),
  );
  const cards = waiting.filter(({ postId }) => postId && deferred.includes(postId));
  const open = (
    await readTickets(
      tx,
      cards.map(({ ticketId }) => ticketId),
    )
  ).filter((ticket) => !isResolved(ticket));
  const [first] = open.sort(byNeed);
  if (!first) return;

  const isEscalated = ({ ticketId }: Card): boolean =>
    open.some(({ id, escalation }) => id === ticketId && escalation);
  const heading: ReplyPart = {
    type: "mentions",
    people: [...new Set(cards.filter(isEscalated).flatMap(({ leads }) => leads))],
    text: `Tickets are coming faster than I can post their cards. ${open.length} more are waiting.`,
  };
  const advice = say(
    `Their cards will follow. Until then you can tell me “claim ${first.id}” or “reply ${first.id}: your words”.`,
  );
  const body = [heading, await ticketList(tx, open, linkTo), advice];
  await outbox.post(tx, {
    ...staffPost(channel, "alert", body, [heading, DETAILS_LEFT_OUT]),
    urgency: "foremost",
  });
}

/** Lists the cards that their channels cannot keep up with. Each is listed once, whichever process finds it. */
export async function rollUpCards(db: Database, outbox: Outbox, linkTo: LinkTo): Promise<void> {
  for (const { channel, postIds } of await cardBacklogs(db, FEWEST_ROLLED_UP, LONGEST_WAIT_MS))
    await transaction(db, (tx) => rollUp(tx, outbox, linkTo, channel, postIds));
}
