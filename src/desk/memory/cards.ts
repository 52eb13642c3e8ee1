import { itemsOfAccount } from "../../customers/memory/items.ts";
import type { MemoryItem } from "../../domain/memory.ts";
import { shortened } from "../../domain/memory-words.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { formatTime, type Hours } from "../../tickets/hours.ts";

const NOTES_SHOWN = 3;
const NOTE_LENGTH = 160;
const CONVERSATIONS_SHOWN = 2;
const QUESTION_LENGTH = 60;

export interface CardMemory {
  notes: MemoryItem[];
  conversations: MemoryItem[];
}

export async function memoryForCard(sql: Sql, customerId: number | null): Promise<CardMemory> {
  if (customerId === null) return { notes: [], conversations: [] };
  const [notes, conversations] = await Promise.all([
    itemsOfAccount(sql, customerId, ["note"]),
    itemsOfAccount(sql, customerId, ["conversation"], CONVERSATIONS_SHOWN),
  ]);
  return { notes, conversations };
}

/** A value is empty where there is nothing to show. */
export function memoryFields({ notes, conversations }: CardMemory, hours: Hours): [string, string][] {
  const pinned = notes.slice(0, NOTES_SHOWN).map(({ words }) => shortened(words, NOTE_LENGTH));
  const more = notes.length > NOTES_SHOWN ? [`and ${notes.length - NOTES_SHOWN} more`] : [];
  // Whoever answers in a channel must know what was not said there.
  const asked = conversations.map(({ words, at, personName, audience, status }) => {
    const who = audience === "private" ? `${personName} in private` : personName;
    return `“${shortened(words, QUESTION_LENGTH)}” (${who}, ${formatTime(hours, at)}, ${status})`;
  });
  return [
    ["Pinned notes", [...pinned, ...more].join("; ")],
    ["Asked before", asked.join("; ")],
  ];
}
