import type { PhrasingContent, RootContent, TableCell, TableRow } from "mdast";
import { paragraph, unread, written } from "../../common/written.ts";
import { withEmoji } from "./emoji.ts";
import { type Fields, fieldsOf, listOf, stringOf } from "./fields.ts";
import type { Names } from "./mentions.ts";
import { readRichText } from "./rich-text.ts";
import { decodeEntities, linkTo, readMarkdown, readMrkdwn } from "./text.ts";

const DEEPEST = 8;
const WITHOUT_WORDS = ["divider", "context_actions"];
/** The fields in which blocks and their elements hold words or other blocks, in the order in which they are shown. */
const SHOWN_FIELDS = [
  "title",
  "rich_text_title",
  "subtitle",
  "label",
  "text",
  "body",
  "description",
  "details",
  "output",
  "fields",
  "elements",
  "child_blocks",
  "tasks",
  "accessory",
  "actions",
  "fallback",
];

function plainOf(textObject: unknown): string {
  return withEmoji(decodeEntities(stringOf(fieldsOf(textObject).text)));
}

function readCell(cell: Fields, names: Names, depth: number): TableCell {
  const blocks = readBlock(cell, names, depth);
  const [only] = blocks;
  const children: PhrasingContent[] =
    blocks.length === 1 && only?.type === "paragraph"
      ? only.children
      : [{ type: "text", value: written(blocks).text }];
  return { type: "tableCell", children };
}

function readTable({ rows, caption }: Fields, names: Names, depth: number): RootContent[] {
  const children = (Array.isArray(rows) ? rows : []).map(
    (row): TableRow => ({
      type: "tableRow",
      // An empty cell may be null.
      children: listOf(row).map((cell) => readCell({ type: "raw_text", ...cell }, names, depth)),
    }),
  );
  if (children.length === 0) return [unread("a table")];
  return [paragraph(stringOf(caption)), { type: "table", children }];
}

export function unreadImage(description: string): RootContent {
  return unread(description ? `an image of “${description}”` : "an image");
}

/** For sections, headers, context, cards and containers, and for kinds that Slack has yet to add. */
function readShownFields(block: Fields, names: Names, depth: number): RootContent[] {
  const read = SHOWN_FIELDS.flatMap((name) => block[name] ?? []).flatMap((part) =>
    typeof part === "string" ? paragraph(part) : readBlock(fieldsOf(part), names, depth),
  );
  return read.length > 0 ? read : [unread(`Slack's “${stringOf(block.type)}”`)];
}

function readBlock(block: Fields, names: Names, depth: number): RootContent[] {
  if (WITHOUT_WORDS.includes(stringOf(block.type))) return [];
  if (depth > DEEPEST) return [unread("blocks that are nested too deeply")];
  switch (block.type) {
    case "rich_text":
      return readRichText(block, names);
    case "mrkdwn":
      return readMrkdwn(stringOf(block.text), names);
    case "markdown":
      return readMarkdown(stringOf(block.text), names);
    case "plain_text":
      return [paragraph(plainOf(block))];
    case "raw_text":
    case "raw_number":
      return [paragraph(stringOf(block.text ?? block.value))];
    case "table":
    case "data_table":
      return readTable(block, names, depth + 1);
    case "image":
      return [unreadImage([plainOf(block.title), stringOf(block.alt_text)].filter(Boolean).join(": "))];
    case "video":
      return [
        unread(`the video “${plainOf(block.title)}” at ${stringOf(block.title_url ?? block.video_url)}`),
      ];
    case "data_visualization":
      return [unread(`the chart “${stringOf(block.title)}”`)];
    case "button":
    case "workflow_button":
      return block.url
        ? [{ type: "paragraph", children: [linkTo(stringOf(block.url), plainOf(block.text))] }]
        : [unread(`the button “${plainOf(block.text)}”`)];
    default:
      return readShownFields(block, names, depth + 1);
  }
}

export function readBlocks(blocks: unknown, names: Names): RootContent[] {
  return listOf(blocks).flatMap((block) => readBlock(block, names, 0));
}
