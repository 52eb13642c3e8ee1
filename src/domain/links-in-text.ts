import type { PhrasingContent } from "mdast";
import { asMarkdown } from "./formatting.ts";
import { parseMarkdown } from "./markdown.ts";

// Plain typing, in which only a web address is more than its letters.

/** It ends before closing punctuation, and takes a closing bracket only with the one that opens it. */
const WEB_ADDRESS =
  /(https?:\/\/(?:[^\s<>"“”()|]|\([^\s<>"()|]*\))*(?:[^\s<>"“”()|.,;:!?'’*\]]|\([^\s<>"()|]*\)))/i;

const NO_BREAK_SPACE = "\u00a0";

export function splitAtLinks(text: string): { text: string; isLink: boolean }[] {
  return text
    .split(WEB_ADDRESS)
    .map((piece, index) => ({ text: piece, isLink: index % 2 === 1 }))
    .filter((piece) => piece.text !== "");
}

function lineAsNodes(line: string): PhrasingContent[] {
  // Markdown keeps spaces at a line's start only as entities, which not every chat reads.
  const indented = line.replace(/^[ \t]+/, (spaces) => NO_BREAK_SPACE.repeat(spaces.length));
  return splitAtLinks(indented).map(({ text: value, isLink }) =>
    isLink ? { type: "link", url: value, children: [{ type: "text", value }] } : { type: "text", value },
  );
}

/** The same words as Markdown, so that their links can be followed in every chat. Null if plain text does as well, or must do. */
export function withLinksAsMarkdown(text: string): string | null {
  if (!WEB_ADDRESS.test(text)) return null;
  const paragraphs = text.split(/\n\s*\n/).map((paragraph) => ({
    type: "paragraph" as const,
    children: paragraph
      .split("\n")
      .flatMap((line, index): PhrasingContent[] => [
        ...(index > 0 ? [{ type: "break" as const }] : []),
        ...lineAsNodes(line.trimEnd()),
      ]),
  }));
  const markdown = asMarkdown(paragraphs);
  return parseMarkdown(markdown) ? markdown : null;
}
