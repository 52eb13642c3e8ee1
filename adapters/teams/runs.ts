import type { Nodes, Table } from "mdast";
import { toString as plainText } from "mdast-util-to-string";
import { isLineBreakTag, isSafeLink, parseMarkdown } from "../../src/domain/markdown.ts";
import { alignTable } from "../../src/domain/reply.ts";

/** A wider table would wrap, and lose its columns. */
const WIDEST_TABLE = 120;

/** Literal text with its style. Messages and cards are both written from these, so neither takes markup from outside. */
export interface Run {
  text: string;
  bold?: boolean;
  italic?: boolean;
  struck?: boolean;
  code?: boolean;
  /** Code that is a line by itself, and keeps its own line ends. */
  isBlock?: boolean;
  url?: string;
}

export type Line = Run[];
type Style = Omit<Run, "text">;

/** Teams reads HTML even inside a code block, and a fence would end it. */
function suitsBlock(text: string): boolean {
  return text.trim() !== "" && !/<|```|&#?\w+;/.test(text);
}

/** What a code block would lose. */
function needsMarkup(node: Nodes): boolean {
  if (["link", "image", "delete", "html"].includes(node.type)) return true;
  return "children" in node && node.children.some(needsMarkup);
}

/** A message can hold no table, so its columns are aligned. Null when its rows read better as lines. */
function alignedTable(table: Table): string | null {
  if (needsMarkup(table)) return null;
  const [columns = [], ...rows] = table.children.map((row) => row.children.map((cell) => plainText(cell)));
  if ([columns, ...rows].flat().some((cell) => cell.length > WIDEST_TABLE)) return null;
  const lines = alignTable({ type: "table", title: "", columns, rows });
  return lines.every((line) => line.length <= WIDEST_TABLE) ? lines.join("\n") : null;
}

function blockOf(node: Nodes): Run | null {
  const text = node.type === "table" ? alignedTable(node) : node.type === "code" ? node.value : null;
  return text && suitsBlock(text) ? { text, code: true, isBlock: true } : null;
}

function joined(nodes: Nodes[], style: Style, separator: string, hasBlocks = false): Run[] {
  return nodes.flatMap((node, index) => [
    ...(index > 0 && separator ? [{ text: separator }] : []),
    ...runsOf(node, style, hasBlocks),
  ]);
}

function runsOf(node: Nodes, style: Style, hasBlocks: boolean): Run[] {
  const block = hasBlocks && blockOf(node);
  if (block) return [block];
  switch (node.type) {
    case "root":
    case "blockquote":
    case "listItem":
    case "table":
      return joined(node.children, style, "\n", hasBlocks);
    case "tableRow":
      return joined(node.children, style, " · ");
    case "paragraph":
    case "tableCell":
      return joined(node.children, style, "");
    case "delete":
      return joined(node.children, { ...style, struck: true }, "");
    case "heading":
    case "strong":
      return joined(node.children, { ...style, bold: true }, "");
    case "emphasis":
      return joined(node.children, { ...style, italic: true }, "");
    case "list":
      return node.children.flatMap((item, index) => [
        { text: `${index > 0 ? "\n" : ""}${node.ordered ? `${(node.start ?? 1) + index}.` : "•"} ` },
        ...runsOf(item, style, hasBlocks),
      ]);
    case "code":
    case "inlineCode":
      return [{ text: node.value, code: true, ...(style.struck && { struck: true }) }];
    // An image becomes a link, because Teams would fetch it.
    case "link":
    case "image":
    case "definition":
      return [
        { ...style, text: plainText(node) || node.url, ...(isSafeLink(node.url) && { url: node.url }) },
      ];
    case "break":
      return [{ text: "\n" }];
    case "html":
      return [{ ...style, text: isLineBreakTag(node.value) ? "\n" : node.value }];
    default:
      return [{ ...style, text: plainText(node) }];
  }
}

export function toLines(runs: Run[]): Line[] {
  const lines: Line[] = [[]];
  for (const run of runs) {
    if (run.isBlock) {
      lines.push([run], []);
      continue;
    }
    for (const [index, text] of run.text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ ...run, text });
    }
  }
  return lines.filter((line) => line.length > 0);
}

/** Without `hasBlocks`, each line of code and each row of a table is a line like any other. */
export function markdownToLines(markdown: string, hasBlocks = true): Line[] {
  const tree = parseMarkdown(markdown);
  return toLines(tree ? runsOf(tree, {}, hasBlocks) : [{ text: markdown }]);
}

function escapeMarkdown(text: string): string {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/[\\`*~[\]|]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&");
}

function runToMarkdown({ text, bold, italic, code, isBlock, url }: Run): string {
  if (isBlock) return `\`\`\`\n${text}\n\`\`\``;
  // Teams reads HTML even inside code, so code that holds any is shown as ordinary text.
  if (code && !/[`<>&]/.test(text)) return `\`${text}\``;
  if (code) return escapeMarkdown(text).replace(/^ +/, (indent) => "&nbsp;".repeat(indent.length));
  const marks = `${bold ? "**" : ""}${italic ? "*" : ""}`;
  const label = escapeMarkdown(text.trim());
  const target = url?.replace(
    /[()<>"\s\\]/g,
    (character) => `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
  return text.trim()
    ? text.replace(text.trim(), () => `${marks}${target ? `[${label}](${target})` : label}${marks}`)
    : text;
}

/** Struck runs that follow each other share one pair of marks, since four tildes in a row are no mark. */
function lineToMarkdown(line: Line): string {
  const stretches: { struck: boolean; text: string }[] = [];
  for (const run of line) {
    const struck = run.struck === true;
    const last = stretches.at(-1);
    if (last?.struck === struck) last.text += runToMarkdown(run);
    else stretches.push({ struck, text: runToMarkdown(run) });
  }
  return stretches
    .map(({ struck, text }) => (struck ? text.replace(/\S(?:.*\S)?/, "~~$&~~") : text))
    .join("");
}

export function linesToMarkdown(lines: Line[]): string {
  // A line must not turn into a heading, a list or a rule by how it starts.
  return lines
    .map((line) =>
      lineToMarkdown(line)
        .trim()
        .replace(/^(?=#+ |[-+=])/, "\\"),
    )
    .join("\n\n");
}
