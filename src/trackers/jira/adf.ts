import { z } from "zod";
import { blockText } from "../plain-text.ts";

// Atlassian Document Format, in which descriptions and comments are written.

/** A field holds 32,767 characters, and as JSON a text may be twice as long. */
const MAX_TEXT = 16_000;

const NODE = z.object({
  type: z.string(),
  text: z.string().optional(),
  attrs: z.record(z.string(), z.unknown()).optional(),
  marks: z.array(z.object({ attrs: z.object({ href: z.string().optional() }).optional() })).optional(),
  content: z.array(z.unknown()).optional(),
});
const LINES = ["paragraph", "heading", "codeBlock", "taskItem", "decisionItem", "blockCard", "embedCard"];

export function documentOf(text: string): object {
  const inside = blockText(text, MAX_TEXT);
  // A text node may not be empty.
  const block = inside
    ? { type: "codeBlock", content: [{ type: "text", text: inside }] }
    : { type: "paragraph" };
  return { type: "doc", version: 1, content: [block] };
}

/** Jira keeps adding kinds of node, so an unknown one gives whatever text is inside it. */
function textIn(value: unknown): string {
  const node = NODE.safeParse(value).data;
  if (!node) return "";
  const { type, text, attrs = {}, marks = [], content = [] } = node;
  if (text !== undefined) {
    const href = marks.find((mark) => mark.attrs?.href)?.attrs?.href;
    return href && href !== text ? `${text} (${href})` : text;
  }
  if (type === "hardBreak") return "\n";
  if (type === "media") return "[attachment]\n";
  if (type === "mediaInline") return "[attachment]";
  if (type === "date") return new Date(Number(attrs.timestamp)).toJSON()?.slice(0, 10) ?? "";
  const label = [attrs.text, attrs.url, attrs.shortName].find((each) => typeof each === "string") ?? "";
  const inside = label + content.map(textIn).join("");
  if (type === "listItem") return `- ${inside}`;
  return LINES.includes(type) ? `${inside}\n` : inside;
}

export function textOf(document: unknown): string {
  return (typeof document === "string" ? document : textIn(document)).trim();
}
