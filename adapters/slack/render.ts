import { isDeepStrictEqual } from "node:util";
import type { types } from "@slack/bolt";
import { parseMarkdown } from "../../src/domain/markdown.ts";
import { type Address, splitAddress } from "../../src/domain/people.ts";
import { alignTable, type Reply, type ReplyPart, replyAsText } from "../../src/domain/reply.ts";
import { formValue } from "./forms.ts";
import { SLACK_LIMITS } from "./limits.ts";
import { markdownBlocks } from "./markdown-blocks.ts";
import { codeBlock, escapeText, link, markdownToMrkdwn } from "./mrkdwn.ts";
import { ACTION_PREFIX, SLACK } from "./settings.ts";
import { type Cell, tableBlock, tableLength } from "./tables.ts";

type Block = types.SectionBlock | types.ActionsBlock;
export type MessageBlock = Block | types.MarkdownBlock | types.TableBlock;

/** Without `expand`, Slack may fold a long text behind "see more". */
function section(text: types.TextObject): Block[] {
  return text.text.trim() ? [{ type: "section", text, expand: true }] : [];
}

/** Users' text goes in `plain_text`, where Slack formats nothing. */
function plain(text: string): Block[] {
  return section({ type: "plain_text", text: escapeText(text), emoji: false });
}

/** `verbatim` stops Slack from making mentions and links of its own. */
function formatted(text: string): Block[] {
  return section({ type: "mrkdwn", text, verbatim: true });
}

function title(text: string): Block[] {
  return /^[^*_~`:\n]+(?:: [^*_~`:\n]+)?$/.test(text) ? formatted(`*${escapeText(text)}*`) : plain(text);
}

function mentions({ people, text }: { people: Address[]; text: string }): string {
  const tags = people
    .map(splitAddress)
    .filter(({ platform }) => platform === SLACK)
    .map(({ id }) => (id.startsWith("S") ? `<!subteam^${id}>` : `<@${id}>`));
  return [...tags, escapeText(text)].join(" ");
}

function partToBlocks(part: ReplyPart): Block[] {
  switch (part.type) {
    case "text":
      return plain(part.text);
    case "markdown":
      return parseMarkdown(part.text) ? formatted(markdownToMrkdwn(part.text)) : plain(part.text);
    case "fields":
      return [...title(part.title), ...plain(part.fields.map((field) => field.join(": ")).join("\n"))];
    case "table":
      return [
        ...title(part.title),
        ...formatted(codeBlock(alignTable(part).join("\n"))),
        ...plain(part.note ?? ""),
      ];
    case "link":
      return formatted(link(part.url, part.label));
    case "mentions":
      return formatted(mentions(part));
    case "buttons": {
      const elements = part.buttons.map(
        ({ label, press, primary, form }): types.Button => ({
          type: "button",
          text: { type: "plain_text", text: label },
          action_id: ACTION_PREFIX + press.action,
          value: form ? formValue(press.id, label, form) : press.id,
          ...(primary && { style: "primary" }),
        }),
      );
      return [{ type: "actions", elements }];
    }
  }
}

/** The page as sections and buttons, which every surface takes. A table is aligned text. */
export function toBlocks(page: Reply): Block[] {
  return page.flatMap(partToBlocks);
}

/** Puts together again the pieces of a table that was split to fit in sections. */
function joinTables(page: Reply): Reply {
  const parts: Reply = [];
  for (const part of page) {
    const last = parts.at(-1);
    const goesOn = part.type === "table" && last?.type === "table" && !part.title && !last.note;
    if (goesOn && isDeepStrictEqual(part.columns, last.columns))
      parts[parts.length - 1] = { ...part, title: last.title, rows: [...last.rows, ...part.rows] };
    else parts.push(part);
  }
  return parts;
}

function partToRichBlocks(part: ReplyPart): MessageBlock[] {
  if (part.type === "markdown") return markdownBlocks(part.text) ?? partToBlocks(part);
  if (part.type !== "table") return partToBlocks(part);
  const cells = (row: string[]): Cell[] => row.map((text) => [{ text }]);
  const table = tableBlock(cells(part.columns), part.rows.map(cells));
  return table ? [...title(part.title), table, ...plain(part.note ?? "")] : partToBlocks(part);
}

function toRichBlocks(page: Reply): MessageBlock[] {
  return joinTables(page).flatMap(partToRichBlocks);
}

/** The ways to show a page in a message, best first: with real tables and Markdown, and then as sections. */
export function layoutsOf(page: Reply): MessageBlock[][] {
  const rich = toRichBlocks(page);
  const isRicher = rich.some(({ type }) => type === "markdown" || type === "table");
  return isRicher && fits(rich) ? [rich, toBlocks(page)] : [toBlocks(page)];
}

/** The page as one text, for notifications and for when Slack refuses the blocks. */
export function toText(page: Reply): string {
  const texts = page.map((part) => {
    if (part.type === "mentions") return mentions(part);
    return part.type === "markdown" ? markdownToMrkdwn(part.text) : escapeText(replyAsText([part]));
  });
  return texts.filter(Boolean).join("\n\n");
}

function fits(blocks: MessageBlock[]): boolean {
  const tables = blocks.filter((block) => block.type === "table");
  const others = blocks.filter((block) => block.type !== "table");
  const cellsLength = tables.reduce((sum, table) => sum + tableLength(table), 0);
  return (
    blocks.length <= SLACK_LIMITS.blocks &&
    others.every(
      (block) => block.type !== "section" || (block.text?.text.length ?? 0) <= SLACK_LIMITS.sectionLength,
    ) &&
    tables.length <= SLACK_LIMITS.tables &&
    tables.every(({ rows }) => rows.length <= SLACK_LIMITS.tableRows) &&
    cellsLength <= SLACK_LIMITS.tableLength &&
    JSON.stringify(others).length + cellsLength <= SLACK_LIMITS.totalLength
  );
}

/** In both layouts, so that a page whose tables or Markdown Slack refuses can still go as one post. */
export function fitsOnePost(page: Reply): boolean {
  return fits(toBlocks(page)) && fits(toRichBlocks(page));
}
