import { itemsOfAccount } from "../../customers/memory/items.ts";
import type { MemoryItem } from "../../domain/memory.ts";
import { oneLine, plural } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { formatTime, type Hours } from "../../tickets/hours.ts";
import type { TicketState } from "../../tickets/ticket.ts";

const NOTES_SHOWN = 3;
const NOTE_LENGTH = 160;
const CONVERSATIONS_SHOWN = 2;
const QUESTION_LENGTH = 60;

export interface CardMemory {
  notes: MemoryItem[];
  /** The earlier conversations that the card quotes. */
  quoted: MemoryItem[];
  /** It only counts these. */
  others: MemoryItem[];
}

/** A card's words are copied into posts and reports, so it quotes only a person whose erasure takes the card too. */
export async function memoryForCard(
  sql: Sql,
  { customerId, isPrivate, participants }: TicketState,
): Promise<CardMemory> {
  if (customerId === null) return { notes: [], quoted: [], others: [] };
  const [notes, conversations] = await Promise.all([
    itemsOfAccount(sql, customerId, ["note"]),
    itemsOfAccount(sql, customerId, ["conversation"]),
  ]);
  const isTheirsAlone = (item: MemoryItem): boolean =>
    isPrivate && participants.length > 0 && participants.every(({ person }) => person.id === item.person);
  const quoted = conversations.filter(isTheirsAlone).slice(0, CONVERSATIONS_SHOWN);
  return { notes, quoted, others: conversations.filter((item) => !quoted.includes(item)) };
}

/** A value is empty where there is nothing to show. */
export function memoryFields({ notes, quoted, others }: CardMemory, hours: Hours): [string, string][] {
  const pinned = notes.slice(0, NOTES_SHOWN).map(({ words }) => oneLine(words, NOTE_LENGTH));
  const more = notes.length > NOTES_SHOWN ? [`and ${notes.length - NOTES_SHOWN} more`] : [];
  // Whoever answers in a channel must know what was not said there.
  const asked = quoted.map(({ words, at, personName, audience, status }) => {
    const who = audience === "private" ? `${personName} in private` : personName;
    return `“${oneLine(words, QUESTION_LENGTH)}” (${who}, ${formatTime(hours, at)}, ${status})`;
  });
  const counted = others.slice(0, 1).map(({ at }) => {
    const count = plural(others.length, quoted.length > 0 ? "other question" : "question");
    return `${count} from this account, the latest at ${formatTime(hours, at)}`;
  });
  return [
    ["Pinned notes", [...pinned, ...more].join("; ")],
    ["Asked before", [...asked, ...counted].join("; ")],
  ];
}
