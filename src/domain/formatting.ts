import type { Nodes, RootContent } from "mdast";
import { gfmToMarkdown } from "mdast-util-gfm";
import { toMarkdown } from "mdast-util-to-markdown";
import { toString as plainText } from "mdast-util-to-string";
import { parseMarkdown } from "./markdown.ts";
import { asLines } from "./plain-text.ts";
import { withoutUnreadMarks } from "./quotes.ts";

/** A person's formatting as Markdown, in which their words stay words. */
export function asMarkdown(children: RootContent[]): string {
  return toMarkdown(
    { type: "root", children },
    // Two spaces, because some clients show the Markdown as it is, and would show a backslash.
    { extensions: [gfmToMarkdown()], bullet: "-", emphasis: "_", handlers: { break: () => "  \n" } },
  ).trim();
}

export function escapeMarkdown(value: string): string {
  return asMarkdown([{ type: "text", value }]);
}

/** Without the backslashes that change nothing, as in `R\&D`. Some clients and every form would show them. */
export function withoutNeedlessEscapes(markdown: string): string {
  const wordsIn = (text: string): string => plainText(parseMarkdown(text) ?? { type: "text", value: text });
  const words = wordsIn(markdown);
  const without = (text: string, mark: string): string => {
    const bare = text.replace(/\\(.)/g, (escaped, found) => (found === mark ? mark : escaped));
    return bare !== text && wordsIn(bare) === words ? bare : text;
  };
  // The last three come last, since they make a link of an address, in which a backslash would be part of it.
  return [..."_*~&#[]()!|+-=.:@"].reduce(without, markdown);
}

/** The numbers of the lines after which a paragraph goes on. */
function linesThatRunOn(node: Nodes): number[] {
  if (node.type !== "paragraph") return "children" in node ? node.children.flatMap(linesThatRunOn) : [];
  const [first, last] = [node.position?.start.line ?? 0, node.position?.end.line ?? 0];
  return Array.from({ length: last - first }, (_, offset) => first + offset);
}

/** In Markdown a bare line end is only a space, but a person who types one means it. */
export function withLineEndsKept(markdown: string): string {
  const tree = parseMarkdown(markdown);
  const runOn = new Set(tree ? linesThatRunOn(tree) : []);
  return markdown
    .split("\n")
    .map((line, at) => (runOn.has(at + 1) && !line.endsWith("\\") ? `${line.trimEnd()}  ` : line))
    .join("\n");
}

/** Copies of the nodes without the marks of unread parts, and without what held nothing else. Code stays as it is. */
function withoutUnread<Node extends Nodes>(nodes: Node[]): Node[] {
  return nodes.flatMap((node) => {
    if (node.type === "text") {
      const value = withoutUnreadMarks(node.value);
      return value ? [{ ...node, value }] : [];
    }
    if (!("children" in node)) return [node];
    const children = withoutUnread<Nodes>(node.children);
    const isEmptied = children.length === 0 && node.children.length > 0 && node.type !== "tableCell";
    return isEmptied ? [] : [{ ...node, children }];
  });
}

/** Copies of the nodes without their first `length` characters, and without the blanks after those. */
function withoutStart<Node extends Nodes>(nodes: Node[], length: number): Node[] {
  const [first, ...rest] = nodes;
  if (!first) return [];
  const text = plainText(first);
  if (!text.slice(length).trim()) return withoutStart(rest, Math.max(length - text.length, 0));
  if ("children" in first)
    return [{ ...first, children: withoutStart<Nodes>(first.children, length) }, ...rest];
  return "value" in first ? [{ ...first, value: text.slice(length).trimStart() }, ...rest] : nodes;
}

/** What follows a command's opening, however that was formatted, and its plain words. Null when there is no such Markdown to be had. */
export function markdownAfter(opening: RegExp, markdown: string): { markdown: string; text: string } | null {
  const blocks = parseMarkdown(markdown)?.children ?? [];
  const own = withoutUnread(blocks.slice(blocks.findIndex(({ type }) => type !== "blockquote")));
  const [found] = opening.exec(plainText(own)) ?? [];
  const rest = found ? withoutStart(own, found.length) : [];
  return rest.length > 0 ? { markdown: asMarkdown(rest), text: asLines(rest) } : null;
}
