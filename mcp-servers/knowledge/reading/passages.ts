import type { Root, RootContent } from "mdast";
import { gfmToMarkdown } from "mdast-util-gfm";
import { toMarkdown } from "mdast-util-to-markdown";
import { cleanText, head } from "../../../src/domain/text.ts";
import type { PagePassage } from "../page.ts";
import { type Section, sectionsOf } from "./sections.ts";

const MAX_LENGTH = 1200;
/** Anything shorter seldom answers alone, and is joined to what follows. */
const MIN_LENGTH = 200;

/** Where a long block may be cut, best first: list items, lines, sentences, words. */
const CUTS = [/\n(?=(?:-|\d+\.) )/g, /\n/g, /[.!?](?:\s|(?=\p{Lu}\p{Ll}))|[。！？]/gu, /\s/g];
const INLINE_SPAN = /\[[^[\]]*\]\([^\s]*\)|`[^`\n]+`|\*\*[^*\n]+\*\*/g;
const WRITING = { bullet: "-" as const, extensions: [gfmToMarkdown({ tablePipeAlign: false })] };

function write(node: RootContent): string {
  return cleanText(toMarkdown({ type: "root", children: [node] }, WRITING)).trim();
}

function bestCut(text: string, maxLength: number): number {
  // Spans are blanked, so that no cut falls inside a link.
  const window = head(
    text.slice(0, 2 * maxLength).replace(INLINE_SPAN, (span) => "x".repeat(span.length)),
    maxLength,
  );
  for (const pattern of CUTS) {
    const last = [...window.matchAll(pattern)].at(-1);
    if (last && last.index >= maxLength / 3) return last.index + last[0].length;
  }
  return head(text, maxLength).length;
}

function cut(text: string, maxLength: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > maxLength) {
    // The last two pieces share what is left, so that neither is a scrap.
    const at = bestCut(rest, Math.min(maxLength, Math.max(rest.length - MIN_LENGTH, maxLength / 2)));
    pieces.push(rest.slice(0, at).trimEnd());
    rest = rest.slice(at);
  }
  return [...pieces, rest].filter((piece) => piece.trim() !== "");
}

/** Each piece is whole Markdown: code keeps its fence, and a table its header. */
function piecesOf(block: RootContent): string[] {
  const text = write(block);
  if (text.length <= MAX_LENGTH) return [text];
  if (block.type === "code")
    return cut(block.value, MAX_LENGTH - 40).map((value) => write({ ...block, value }));
  if (block.type === "list" && /^\s+```/m.test(text))
    return block.children.flatMap((item, index) => {
      const alone = write({ ...block, start: (block.start ?? 1) + index, children: [item] });
      return alone.length <= MAX_LENGTH ? [alone] : item.children.flatMap(piecesOf);
    });
  const header = block.type === "table" ? /^.*\n.*\n/.exec(text)?.[0] : undefined;
  if (!header || header.length > MAX_LENGTH / 2) return cut(text, MAX_LENGTH).map((piece) => piece.trim());
  return cut(text.slice(header.length), MAX_LENGTH - header.length).map((rows) => header + rows);
}

/** Removes a closing "Do this:" or bold label from a passage, and returns it for the passage that it introduces. */
function takeLeadIn(passage: PagePassage): string {
  const leadIn = /\n\n(.{1,200}:|\*\*.{1,100}\*\*)$/.exec(passage.text);
  if (!leadIn) return "";
  passage.text = passage.text.slice(0, leadIn.index);
  return `${leadIn[1]}\n\n`;
}

function inBold(value: string): string {
  return write({ type: "paragraph", children: [{ type: "strong", children: [{ type: "text", value }] }] });
}

/** "Run this:" before a row of tabs says nothing alone, so it moves into each of them. */
function shareLeadIns(sections: Section[]): void {
  for (const [index, { blocks, level }] of sections.entries()) {
    const leadIn = blocks.at(-1);
    if (leadIn?.type !== "paragraph" || (sections[index + 1]?.level ?? 0) <= level) continue;
    if (!/^.{1,200}:$/.test(write(leadIn))) continue;
    blocks.pop();
    for (let at = index + 1; (sections[at]?.level ?? 0) > level; at++)
      if (sections[at]?.isAtPanelEdge) sections[at]?.blocks.unshift(leadIn);
  }
}

/** Cuts a page at its headings and panels, and a long section between its blocks. */
export function cutPassages(tree: Root, title: string): PagePassage[] {
  const passages: PagePassage[] = [];
  const sections = sectionsOf(tree.children, title);
  shareLeadIns(sections);
  for (const { heading, blocks, isAtPanelEdge } of sections)
    for (const [index, piece] of blocks.flatMap(piecesOf).entries()) {
      const startsSection = index === 0;
      // A panel shares no passage with what is outside it.
      const last = startsSection && isAtPanelEdge ? undefined : passages.at(-1);
      const label = startsSection && heading ? inBold(heading) : null;
      const joined = [last?.text, label, piece].filter(Boolean).join("\n\n");
      const isShort = last !== undefined && last.text.length < MIN_LENGTH;
      const room = isShort ? MAX_LENGTH + MIN_LENGTH : MAX_LENGTH;
      // A short section under its own heading is a whole answer; a short introduction or lead-in is not.
      const continues = !startsSection || (isShort && (last.heading === null || last.text.endsWith(":")));
      if (last && continues && joined.length <= room) last.text = joined;
      else passages.push({ heading, text: (last && !startsSection ? takeLeadIn(last) : "") + piece });
    }
  return passages;
}
