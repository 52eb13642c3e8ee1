import { decodeHTMLStrict } from "entities";
import type { Nodes } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { parseMarkdown } from "../../../src/domain/markdown.ts";

/** An answer as its reader gets it. */
export interface Shown {
  /** Paragraphs, headings, cells and code, without their markup. A draft is one that is quoted or fenced. */
  blocks: { text: string; isDraft: boolean }[];
  /** Where its links and images lead. */
  targets: string[];
}

const BLOCKS = new Set(["paragraph", "heading", "tableCell", "code", "html"]);
const DIGIT = /\p{Nd}/u;
const SENTENCE_END = /\n|(?<=[.!?;])(?<!\b(?:no|nr|e\.g|i\.e)\.)\s|(?<=[。])|(?<=[!?])(?=\p{Lo})/iu;
/** Endings that only lead in to something else. */
const LEAD_INS = [
  /:[*_]*$/,
  // A step's number, a heading, or half a table's row.
  /(?:^|\n) *(?:\d+\.|#+ .*|\|.*[^|\n])$/,
  // A bold line that serves as a heading.
  /(?:^|\n)\*\*[^*\n]*[^*\n.!?]\*\*$/,
  // A table with no row yet.
  /(?:^|\n\n)\|.*$|\n\|[\s|:-]+$/,
];
const FENCE = /^\s*```/gm;

/** Unicode gives each script's digits in a row, from zero. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** One way to write each character, with none that is invisible. */
function normalised(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/(?![0-9])\p{Nd}/gu, asciiDigit)
    .replaceAll("٬", ",")
    .replaceAll("٫", ".");
}

/** For what is too much to parse: a tool's results, and an answer that will be sent as plain text. */
export function withoutMarkup(text: string): string {
  return normalised(decodeHTMLStrict(text).replace(/\\(?=[\p{P}\p{S}])|[*`]/gu, ""));
}

export function sentencesOf(text: string): string[] {
  return text
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

/** Each start of an unfinished Markdown text that could stand alone, shortest first. It ends with a whole sentence or line. */
export function wholeSentenceStarts(markdown: string): string[] {
  const ends = markdown.matchAll(new RegExp(SENTENCE_END, "giu"));
  return [...ends].flatMap(({ index }) => {
    const start = markdown.slice(0, index).trimEnd();
    const isInCode = (start.match(FENCE)?.length ?? 0) % 2 === 1;
    return start && !isInCode && !LEAD_INS.some((ending) => ending.test(start)) ? start : [];
  });
}

/** A line that was only wrapped goes on in lower case. */
function inlineText(node: Nodes): string {
  if (node.type === "break") return "\n";
  if (node.type === "html") return node.value.replace(/<br\s*\/?>/gi, "\n").replace(/<\/?[a-z]+>/gi, "");
  if (node.type === "text") return node.value.replace(/\n(?=\p{Ll})/gu, " ");
  return "children" in node ? node.children.map(inlineText).join("") : textOf(node);
}

export function readAnswer(markdown: string): Shown {
  const tree = parseMarkdown(markdown);
  if (!tree) return { blocks: [{ text: withoutMarkup(markdown), isDraft: false }], targets: [] };
  const shown: Shown = { blocks: [], targets: [] };
  const visit = (node: Nodes, isQuoted: boolean): void => {
    const isDraft = isQuoted || node.type === "blockquote" || node.type === "code";
    if (BLOCKS.has(node.type)) shown.blocks.push({ text: normalised(inlineText(node)), isDraft });
    if ("url" in node) shown.targets.push(node.url);
    if ("title" in node && node.title) shown.blocks.push({ text: normalised(node.title), isDraft });
    if ("children" in node) for (const child of node.children) visit(child, isDraft);
  };
  visit(tree, false);
  return shown;
}
