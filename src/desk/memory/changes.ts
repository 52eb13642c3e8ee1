import { deleteItem, insertNote, type NewNote } from "../../customers/memory/changes.ts";
import { findItem } from "../../customers/memory/items.ts";
import { Refused } from "../../domain/errors.ts";
import { type ItemName, type MemoryItem, readKey } from "../../domain/memory.ts";
import type { Person } from "../../domain/people.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import { setTimer, type TimerKind } from "../../messaging/timers.ts";
import { lockReferenced } from "../../tickets/lock-referenced.ts";
import { trackedTicketIdsOf } from "../../tickets/of-account.ts";
import { referenceTo } from "../../tickets/references.ts";
import type { CardBoard } from "../cards/board.ts";
import { cardOf } from "../cards/store.ts";

// What staff change in memory, from a chat or the console. A refusal is thrown.

export const CARD_MEMORY_TIMER = "card memory";

const MOST_CARDS_REWRITTEN = 20;

/** By timers, so that a change to an account locks none of its tickets. */
async function rewriteCardsOf(sql: Sql, customerId: number): Promise<void> {
  for (const id of await trackedTicketIdsOf(sql, customerId, MOST_CARDS_REWRITTEN))
    await setTimer(sql, { kind: CARD_MEMORY_TIMER, subject: referenceTo({ id }) }, new Date());
}

export function cardMemoryTimer(board: CardBoard): TimerKind {
  return {
    lock: (tx, { subject }) => lockReferenced(tx, subject),
    async fire(tx, { subject }) {
      const ticket = await lockReferenced(tx, subject);
      const card = ticket && (await cardOf(tx, ticket.id));
      if (ticket && card) await board.show(tx, ticket, card);
    },
  };
}

export async function pinNote(tx: Transaction, note: NewNote): Promise<ItemName> {
  const pinned = await insertNote(tx, note);
  await rewriteCardsOf(tx, note.customerId);
  return pinned;
}

/** Another's finding reads exactly like an item that is gone. */
export async function requireItem(sql: Sql, staff: Person, key: string): Promise<MemoryItem> {
  const name = readKey(key);
  const item = name && (await findItem(sql, name));
  if (!item || (item.kind === "finding" && item.person !== staff.id))
    throw new Refused("That is no longer in memory.");
  return item;
}

/** Returns what to tell whoever asked. It repeats none of the item's words. */
export async function forget(tx: Transaction, item: MemoryItem): Promise<string> {
  await deleteItem(tx, item);
  if (item.kind === "ticket") return `Ticket #${item.id} will not be recalled again. It stays on record.`;
  if (item.customerId !== null) await rewriteCardsOf(tx, item.customerId);
  if (item.kind === "note") return "The note is deleted.";
  return `That ${item.kind} will not be recalled again. It stays in the transcript.`;
}
