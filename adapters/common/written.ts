import type { Link, List, Nodes, Paragraph, PhrasingContent, RootContent } from "mdast";
import { toString as plainText } from "mdast-util-to-string";
import { asMarkdown } from "../../src/domain/formatting.ts";
import { isSafeLink } from "../../src/domain/markdown.ts";
import { MAX_MESSAGE_LENGTH } from "../../src/domain/message.ts";
import { type CarriedKind, labelOf, unreadMark, unreadParts } from "../../src/domain/quotes.ts";
import { repeatsSignIn } from "./links.ts";

// Each platform's parser reads a message into a Markdown tree. This turns the tree into the message's text.

/** Words that come with a message, and are not its writer's. */
export interface Carried {
  kind: CarriedKind;
  /** Their author, or the name of their file. */
  from?: string | undefined;
  body: RootContent[];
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

function linkAsText({ url, children }: Link): string {
  const label = children.map(asText).join("");
  const bare = url.replace(/^(?:mailto:|tel:|https?:\/\/)/, "");
  if (url.startsWith("tel:")) return label || bare;
  if (!label) return url.startsWith("mailto:") ? bare : url;
  if (label === url || repeatsSignIn(label, url)) return url;
  return label === bare ? label : `${label} (${url.replace(/^mailto:/, "")})`;
}

function listAsText({ ordered, start, children }: List): string {
  const items = children.map((item, index) => {
    const bullet = ordered ? `${(start ?? 1) + index}.` : "•";
    return `${bullet} ${asLines(item.children).replaceAll("\n", "\n  ")}`;
  });
  return items.join("\n");
}

function quoted(text: string): string {
  return text ? `> ${text.replace(/\r\n?|\n/g, "\n> ")}` : "";
}

function asLines(blocks: Nodes[]): string {
  return blocks
    .map((block) => asText(block).trimEnd())
    .filter(Boolean)
    .join("\n");
}

function asText(node: Nodes): string {
  switch (node.type) {
    case "link":
      return linkAsText(node);
    case "image":
      return node.alt ? `${node.alt} (${node.url})` : node.url;
    // Unlike other formatting, this changes what the words mean.
    case "delete":
      return `~${node.children.map(asText).join("")}~`;
    case "break":
      return "\n";
    case "blockquote":
      return quoted(asLines(node.children));
    case "list":
      return listAsText(node);
    case "table":
      return asLines(node.children);
    case "tableRow":
      return node.children.map((cell) => asText(cell).replaceAll("\n", " ")).join(" | ");
    default:
      return "children" in node ? node.children.map(asText).join("") : plainText(node);
  }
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

function asQuotation({ kind, from, body }: Carried): RootContent {
  return { type: "blockquote", children: [paragraph(labelOf(kind, from)), ...(body as Paragraph[])] };
}

/** `markdown` is what a reply would send on, and is there only if that has formatting. */
export function written(own: RootContent[], carried: Carried[] = []): { text: string; markdown?: string } {
  const parts = [asLines(own).replace(AFTER_A_MENTION, ""), ...carried.map(asQuotation).map(asText)];
  const text = parts.filter(Boolean).join("\n\n");
  const toSend = [
    ...own.filter((block) => unreadParts(plainText(block)).length === 0),
    ...carried.filter(({ kind }) => kind === "forward").map(asQuotation),
  ];
  const isFormatted = text.length <= MAX_MESSAGE_LENGTH && toSend.some(hasFormatting);
  return isFormatted ? { text, markdown: asMarkdown(toSend.map(sendable)) } : { text };
}
