import { LRUCache } from "lru-cache";
import type { Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";

const SYNTAX = { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] };
/** A post is rendered several times over, to see whether it fits. */
const recent = new LRUCache<string, Root>({ max: 32, memoMethod: (text) => fromMarkdown(text, SYNTAX) });

/** The tree is shared, and must not be changed. */
export function parseMarkdown(text: string): Root {
  return recent.memo(text);
}

export function isSafeLink(url: string): boolean {
  return /^(?:https?:\/\/|mailto:)/i.test(url);
}

export function isLineBreakTag(html: string): boolean {
  return /^<br\s*\/?>$/i.test(html.trim());
}
