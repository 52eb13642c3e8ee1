import type { MemoryItem } from "../../../src/domain/memory.ts";

// A new ticket quotes the earlier matter that its message refers to.

const QUOTATION = /\n\nRefers to [^\n“]*: “([^\n]*)”$/;

/** Without `words`, it only says where to look. */
export function referenceLine(source: string, words: string | null): string {
  return words === null ? `Refers to ${source}.` : `Refers to ${source}: “${words}”`;
}

/** What an item is about. Of a ticket that says "same as last week", that is what it quotes. */
export function matterOf({ words }: MemoryItem): string {
  return QUOTATION.exec(words)?.[1] ?? words;
}
