import type { Nodes } from "mdast";
import { toString as plainText } from "mdast-util-to-string";
import { isLineBreakTag, isSafeLink, parseMarkdown } from "../../src/domain/markdown.ts";

/** Literal text with its style. Messages and cards are both written from these, so neither takes markup from outside. */
export interface Run {
  text: string;
  bold?: boolean;
  italic?: boolean;
  code?: boolean;
  url?: string;
}

export type Line = Run[];
type Style = Omit<Run, "text">;

function joined(nodes: Nodes[], style: Style, separator: string): Run[] {
  return nodes.flatMap((node, index) => [
    ...(index > 0 && separator ? [{ text: separator }] : []),
    ...runsOf(node, style),
  ]);
}

function runsOf(node: Nodes, style: Style): Run[] {
  switch (node.type) {
    case "root":
    case "blockquote":
    case "listItem":
    case "table":
      return joined(node.children, style, "\n");
    case "tableRow":
      return joined(node.children, style, " · ");
    case "paragraph":
    case "tableCell":
    case "delete":
      return joined(node.children, style, "");
    case "heading":
    case "strong":
      return joined(node.children, { ...style, bold: true }, "");
    case "emphasis":
      return joined(node.children, { ...style, italic: true }, "");
    case "list":
      return node.children.flatMap((item, index) => [
        { text: `${index > 0 ? "\n" : ""}${node.ordered ? `${(node.start ?? 1) + index}.` : "•"} ` },
        ...runsOf(item, style),
      ]);
    case "code":
    case "inlineCode":
      return [{ text: node.value, code: true }];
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
    for (const [index, text] of run.text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ ...run, text });
    }
  }
  return lines.filter((line) => line.length > 0);
}

export function markdownToLines(markdown: string): Line[] {
  const tree = parseMarkdown(markdown);
  return toLines(tree ? runsOf(tree, {}) : [{ text: markdown }]);
}

function escapeMarkdown(text: string): string {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/[\\`*~[\]|]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&");
}

function runToMarkdown({ text, bold, italic, code, url }: Run): string {
  // Teams reads HTML even inside code, so code that holds any is shown as ordinary text.
  if (code && !/[`<>&]/.test(text)) return `\`${text}\``;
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

export function linesToMarkdown(lines: Line[]): string {
  // A line must not turn into a heading, a list or a rule by how it starts.
  return lines
    .map((line) =>
      line
        .map(runToMarkdown)
        .join("")
        .trim()
        .replace(/^(?=#+ |[-+=])/, "\\"),
    )
    .join("\n\n");
}
