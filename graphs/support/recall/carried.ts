import type { MemoryItem } from "../../../src/domain/memory.ts";
import type { Caller } from "../../../src/domain/people.ts";
import { raisesPrivateTicket } from "../../../src/domain/private-tickets.ts";
import { quotedWords } from "../../../src/domain/quotes.ts";
import { oneLine } from "../../../src/domain/text.ts";
import { mayReferBack } from "./reference.ts";

// A new ticket quotes the earlier matter that its message refers to.

const WORDS_CARRIED = 600;

/** What an item is about. Of a ticket that says "same as last week", that is what it quotes. */
export function matterOf({ kind, words }: MemoryItem): string {
  const quoted = kind === "ticket" ? quotedWords(words) : "";
  return quoted && mayReferBack(words) ? quoted : words;
}

/** For the new ticket's own words. Where its readers may not read the item, it only says where to look. */
export function carriedOver(item: MemoryItem, day: string, caller: Caller): string {
  const source = `(Refers to ${item.kind === "ticket" ? `ticket #${item.id}` : "a conversation"} of ${day}.)`;
  const mayQuote = item.accountMayRead || raisesPrivateTicket(caller);
  return mayQuote ? `${source}\n> ${oneLine(matterOf(item), WORDS_CARRIED)}` : source;
}
