import { LRUCache } from "lru-cache";
import type { Nodes, Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";

const SYNTAX = { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] };
/** Room for a model's longest answer. */
const MAX_LENGTH = 24_000;
/** Renderers recurse, here and in the browser. */
const MAX_DEPTH = 40;

/**
 * The parser's time grows with the square of each of these. They are counted, not timed, so that a post is split into
 * the same pages on every attempt to send it.
 */
const COSTLY: { pattern: RegExp; most: number }[] = [
  // Lines.
  { pattern: /\r\n?|\n/g, most: 1500 },
  // Marks of emphasis and links.
  { pattern: /\*\*?|__?|~~?|[[\]]/g, most: 1500 },
  // Cells of tables.
  { pattern: /\|/g, most: 2000 },
  // Marks of quotations and list items.
  { pattern: />|(?<![^\s>])(?:[-+*]|\d{1,9}[.)])(?!\S)/g, most: 600 },
  // A line that starts very deep.
  { pattern: /^(?: {4}| {0,3}(?:[\t>]|(?:[-+*]|\d{1,9}[.)])[ \t])){30}/gm, most: 0 },
  // Brackets that close no plain pair, for each of which the paragraph is read backwards.
  { pattern: /\](?<!\[[^[\]]*\])/g, most: 60 },
  // Comments, links and addresses that may never end, for each of which it is read forwards.
  { pattern: /<[!?]|\]\((?![^\s()]*\))|www\.(?=[^\s/]*?www\.)/gi, most: 40 },
  // Punctuation in a row, which is read again from each of its marks in case it ends an address.
  { pattern: /(?:[!"')*,.:;?_~\]]|&[a-z]+;){10}/gi, most: 30 },
];

function isAffordable(text: string): boolean {
  return (
    text.length <= MAX_LENGTH &&
    COSTLY.every(({ pattern, most }) => (text.match(pattern)?.length ?? 0) <= most)
  );
}

function isWithinDepth(node: Nodes, depth: number): boolean {
  return (
    !("children" in node) || (depth > 0 && node.children.every((child) => isWithinDepth(child, depth - 1)))
  );
}

function parse(text: string): Root | false {
  const tree = isAffordable(text) && fromMarkdown(text, SYNTAX);
  return tree && isWithinDepth(tree, MAX_DEPTH) && tree;
}

/** A post is rendered several times over, to see whether it fits. */
const recent = new LRUCache<string, Root | false>({
  max: 256,
  maxSize: 8 * MAX_LENGTH,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod: parse,
});

/** Null for markup too deep or too costly to read, which is to be shown as plain text. The tree is shared, and must not be changed. */
export function parseMarkdown(text: string): Root | null {
  return recent.memo(text) || null;
}

export function isSafeLink(url: string): boolean {
  return /^(?:https?:\/\/|mailto:)/i.test(url);
}

export function isLineBreakTag(html: string): boolean {
  return /^<br\s*\/?>$/i.test(html.trim());
}
