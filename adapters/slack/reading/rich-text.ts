import type { BlockContent, List, PhrasingContent } from "mdast";
import { unreadMark } from "../../../src/domain/quotes.ts";
import { minute } from "../../../src/domain/text.ts";
import { unread, written } from "../../common/written.ts";
import { emojiOf } from "./emoji.ts";
import { type Fields, fieldsOf, listOf, stringOf } from "./fields.ts";
import { channelName, groupName, mention, type Names } from "./mentions.ts";
import { decodeEntities, linkTo } from "./text.ts";

// Reads a `rich_text` block, which is what Slack's own clients send.

/** Outermost first. */
const STYLES = [
  ["bold", "strong"],
  ["italic", "emphasis"],
  ["strike", "delete"],
] as const;
const DEEPEST_LIST = 8;

interface Run {
  node: PhrasingContent;
  style: Fields;
}

function text(value: string): PhrasingContent {
  return { type: "text", value };
}

function dateOf({ fallback, timestamp }: Fields): string {
  const at = new Date(Number(timestamp) * 1000);
  return stringOf(fallback) || (Number.isNaN(at.getTime()) ? unreadMark("a date") : `${minute(at)} UTC`);
}

function readElement(element: Fields, names: Names): PhrasingContent {
  const field = (name: string): string => stringOf(element[name]);
  const labelOf = (id: string): string => decodeEntities(names.labels.get(id) ?? "");
  switch (element.type) {
    case "text":
      return text(field("text"));
    case "emoji": {
      const [name = "", tone = field("skin_tone")] = field("name").split("::skin-tone-");
      return text(emojiOf(name, tone) ?? `:${name}:`);
    }
    case "user":
      return mention(field("user_id"), names);
    case "usergroup":
      return text(groupName(labelOf(field("usergroup_id"))));
    case "channel":
      return text(channelName(labelOf(field("channel_id"))));
    case "broadcast":
      return text(`@${field("range")}`);
    case "date":
      return text(dateOf(element));
    case "color":
      return text(field("value"));
    // A link, or a mention of a message, a canvas, a workflow and the like.
    default: {
      const label = field("text") || field("label");
      if (field("url")) return linkTo(field("url"), label);
      return text(label || unreadMark(`Slack's “${field("type")}”`));
    }
  }
}

/** No formatting reaches across the end of a line. */
function runsOf(element: Fields, names: Names): Run[] {
  const node = readElement(element, names);
  const style = fieldsOf(element.style);
  if (element.type !== "text") return [{ node, style }];
  return stringOf(element.text)
    .split(/(\n+)/)
    .filter(Boolean)
    .map((value) => {
      if (value.startsWith("\n")) return { node: text(value), style: {} };
      return { node: style.code ? { type: "inlineCode", value } : text(value), style };
    });
}

/** Marks of formatting must touch their words, so blanks at either end go outside. */
function styled(type: (typeof STYLES)[number][1], nodes: PhrasingContent[]): PhrasingContent[] {
  const pieces = nodes.flatMap((node) =>
    node.type === "text" && !("user" in node) ? node.value.split(/(\s+)/).map(text) : node,
  );
  const hasWords = (node: PhrasingContent): boolean => node.type !== "text" || node.value.trim() !== "";
  const [start, end] = [pieces.findIndex(hasWords), pieces.findLastIndex(hasWords) + 1];
  if (start === -1) return nodes;
  return [...pieces.slice(0, start), { type, children: pieces.slice(start, end) }, ...pieces.slice(end)];
}

/** Neighbours that share a style go into one node. */
function nested(runs: Run[], depth = 0): PhrasingContent[] {
  const [name, type] = STYLES[depth] ?? [];
  if (!name || !type) return runs.map(({ node }) => node);
  const groups: { isStyled: boolean; runs: Run[] }[] = [];
  for (const run of runs) {
    const isStyled = run.style[name] === true;
    if (groups.at(-1)?.isStyled !== isStyled) groups.push({ isStyled, runs: [] });
    groups.at(-1)?.runs.push(run);
  }
  return groups.flatMap((group) => {
    const inner = nested(group.runs, depth + 1);
    return group.isStyled ? styled(type, inner) : inner;
  });
}

function readSection({ elements }: Fields, names: Names): BlockContent {
  return { type: "paragraph", children: nested(listOf(elements).flatMap((one) => runsOf(one, names))) };
}

function readPreformatted({ elements }: Fields, names: Names): BlockContent {
  const nodes = listOf(elements).map((element) => readElement(element, names));
  const value = nodes.map((node) => (node.type === "text" ? node.value : written([node]).text)).join("");
  return { type: "code", value };
}

/** Slack sends the levels of a nested list one after another, each with its indent. */
function addList(blocks: BlockContent[], part: Fields, names: Names): void {
  let siblings = blocks;
  for (let level = 0; level < Math.min(Number(part.indent), DEEPEST_LIST); level++) {
    const outer = siblings.at(-1);
    const item = outer?.type === "list" ? outer.children.at(-1) : undefined;
    if (item) siblings = item.children as BlockContent[];
  }
  const ordered = part.style === "ordered";
  const items: List["children"] = listOf(part.elements).map((section) => ({
    type: "listItem",
    spread: false,
    children: [readSection(section, names)],
  }));
  const last = siblings.at(-1);
  if (last?.type === "list" && last.ordered === ordered) last.children = last.children.concat(items);
  else
    siblings.push({
      type: "list",
      ordered,
      start: (Number(part.offset) || 0) + 1,
      spread: false,
      children: items,
    });
}

export function readRichText({ elements }: Fields, names: Names): BlockContent[] {
  const blocks: BlockContent[] = [];
  const quotation = (): BlockContent[] => {
    const last = blocks.at(-1);
    if (last?.type === "blockquote") return last.children as BlockContent[];
    const children: BlockContent[] = [];
    blocks.push({ type: "blockquote", children });
    return children;
  };
  for (const part of listOf(elements)) {
    // A list or code inside a quotation has a border.
    const into = part.type === "rich_text_quote" || part.border === 1 ? quotation() : blocks;
    if (part.type === "rich_text_list") addList(into, part, names);
    else if (part.type === "rich_text_preformatted") into.push(readPreformatted(part, names));
    else if (Array.isArray(part.elements)) into.push(readSection(part, names));
    else into.push(unread(`Slack's “${stringOf(part.type)}”`));
  }
  return blocks;
}
