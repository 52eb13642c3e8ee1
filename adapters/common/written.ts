import type { Nodes, Paragraph, PhrasingContent, RootContent } from "mdast";
import { asMarkdown } from "../../src/domain/formatting.ts";
import { isSafeLink } from "../../src/domain/markdown.ts";
import { MAX_MESSAGE_LENGTH } from "../../src/domain/message.ts";
import { asLines, asText, linkAsText } from "../../src/domain/plain-text.ts";
import { type CarriedKind, isUnreadMark, labelOf, unreadMark, unreadParts } from "../../src/domain/quotes.ts";

// Each platform's parser reads a message into a Markdown tree. This turns the tree into the message's text.

/** Words that come with a message, and are not its writer's. */
export interface Carried {
  kind: CarriedKind;
  /** Their author, or the name of their file. */
  from?: string | undefined;
  body: RootContent[];
  /** What that message carried in its turn. */
  inner?: Carried[];
}

/** What is left of "@Deskhand: hello" once the mention is gone. The colon of an emoji stays. */
const AFTER_A_MENTION = /^(?:[\s,]|:(?!\S))+/;
const PLAIN: Nodes["type"][] = ["paragraph", "text", "break"];

export function paragraph(value: string): Paragraph {
  return { type: "paragraph", children: [{ type: "text", value }] };
}

/** Stands for a part that cannot be read, such as "a call". */
export function unread(what: string): Paragraph {
  return paragraph(unreadMark(what));
}

function hasFormatting(node: Nodes): boolean {
  if (node.type === "link") return asText(node).endsWith(")");
  return !PLAIN.includes(node.type) || ("children" in node && node.children.some(hasFormatting));
}

/** In Markdown a bare line end is only a space, and a link that no platform will show would lose its address. */
function sendableInline(node: PhrasingContent): PhrasingContent[] {
  if (node.type === "link" && !isSafeLink(node.url)) return [{ type: "text", value: linkAsText(node) }];
  if (node.type !== "text") return [node];
  return node.value
    .split(/[ \t]?(\n)/)
    .filter(Boolean)
    .map((value) => (value === "\n" ? { type: "break" } : { type: "text", value }));
}

function sendable<Node extends Nodes>(node: Node): Node {
  if (node.type === "paragraph") return { ...node, children: node.children.flatMap(sendableInline) };
  return "children" in node ? { ...node, children: node.children.map(sendable) } : node;
}

/** Takes out each line that stands for an unread part, and nothing around it. */
function withoutUnread(block: RootContent): RootContent[] {
  if (block.type !== "paragraph" || unreadParts(asText(block)).length === 0) return [block];
  const lines: PhrasingContent[][] = [[]];
  for (const node of block.children.flatMap(sendableInline)) {
    if (node.type === "break") lines.push([]);
    else lines.at(-1)?.push(node);
  }
  const textOf = (line: PhrasingContent[]): string => line.map(asText).join("");
  const kept = lines.filter((line) => !isUnreadMark(textOf(line)));
  const hasWords = kept.map((line) => textOf(line).trim() !== "");
  const children = kept
    .slice(hasWords.indexOf(true), hasWords.lastIndexOf(true) + 1)
    .flatMap((line, index): PhrasingContent[] =>
      index === 0 ? line : [{ type: "text", value: "\n" }, ...line],
    );
  return children.length > 0 ? [{ ...block, children }] : [];
}

function asQuotation({ kind, from, body, inner = [] }: Carried): RootContent {
  const nested = inner.length > 0 ? [paragraph(written([], inner).text)] : [];
  return {
    type: "blockquote",
    children: [paragraph(labelOf(kind, from)), ...(body as Paragraph[]), ...nested],
  };
}

function onlyForwards(carried: Carried[]): Carried[] {
  return carried
    .filter(({ kind }) => kind === "forward")
    .map((forward) => ({ ...forward, inner: onlyForwards(forward.inner ?? []) }));
}

/** `markdown` is what a reply would send on, and is there only if that has formatting. */
export function written(own: RootContent[], carried: Carried[] = []): { text: string; markdown?: string } {
  const parts = [asLines(own).replace(AFTER_A_MENTION, ""), ...carried.map(asQuotation).map(asText)];
  const text = parts.filter(Boolean).join("\n\n");
  const toSend = [...own.flatMap(withoutUnread), ...onlyForwards(carried).map(asQuotation)];
  const isFormatted = text.length <= MAX_MESSAGE_LENGTH && toSend.some(hasFormatting);
  return isFormatted ? { text, markdown: asMarkdown(toSend.map(sendable)) } : { text };
}
