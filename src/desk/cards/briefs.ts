import { isStaff } from "../../domain/people.ts";
import type { Agent } from "../../domain/turn.ts";
import type { Database, Sql } from "../../infra/postgres/database.ts";
import { transaction } from "../../infra/postgres/database.ts";
import { lastWordsOf } from "../../messaging/conversations.ts";
import { takeDueTimer } from "../../messaging/timers.ts";
import { wasEscalatedByAsker } from "../../tickets/escalated-by.ts";
import { readReference } from "../../tickets/references.ts";
import { lockTicketIfAny, readTicket } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import type { CardBoard } from "./board.ts";
import { cardOf } from "./store.ts";

export const BRIEF_TIMER = "brief";

const BRIEFS_AT_ONCE = 4;
const MESSAGES_IN_BRIEF = 10;

/** What a colleague asked the bot before may be for their eyes only, and the brief goes to all staff. */
async function earlierWords(sql: Sql, { participants }: TicketState): Promise<string[]> {
  const [first] = participants;
  if (!first || isStaff(first.person)) return [];
  // Another participant's private words must not end up in a reply that is suggested for this one.
  const theirs = participants.filter(({ person }) => person.id === first.person.id);
  return lastWordsOf(
    sql,
    first.person.id,
    theirs.map(({ conversationId }) => conversationId),
    MESSAGES_IN_BRIEF,
  );
}

async function writeBrief(db: Database, board: CardBoard, agent: Pick<Agent, "brief">): Promise<void> {
  // Taken before the model is asked, and never tried again: the card is whole without it.
  const timer = await takeDueTimer(db, [BRIEF_TIMER]);
  const reference = timer && (await readReference(db, timer.subject));
  const before = reference && (await readTicket(db, reference.ticketId));
  const shown = before?.escalation ? await cardOf(db, before.id) : null;
  if (!before || !shown) return;
  // On a shared ticket, the words that escalated it may be another participant's.
  const isShared = new Set(before.participants.map(({ person }) => person.id)).size > 1;
  const { request, tried } = isShared ? { request: before.issue, tried: "" } : shown;
  const messages = [...new Set([...(await earlierWords(db, before)), request])].filter(Boolean);
  // What the bot told staff may hold their notes, which must not end up in a suggested reply.
  const brief = await agent.brief(messages, (await wasEscalatedByAsker(db, before)) ? tried : "");
  if (!brief) return;
  await transaction(db, async (tx) => {
    const ticket = await lockTicketIfAny(tx, before.id);
    const card = await cardOf(tx, before.id);
    if (ticket && card) await board.show(tx, ticket, { ...card, brief });
  });
}

/** Adds the model's summary and suggested reply to escalations' cards. It has its own loop, since a model can be slow. */
export async function writeBriefs(
  db: Database,
  board: CardBoard,
  agent: Pick<Agent, "brief">,
): Promise<void> {
  await Promise.all(Array.from({ length: BRIEFS_AT_ONCE }, () => writeBrief(db, board, agent)));
}
