import { isSafeLink } from "../../src/domain/markdown.ts";
import { type Address, splitAddress } from "../../src/domain/people.ts";
import {
  type Button,
  buttonsIn,
  type Reply,
  type ReplyPart,
  say,
  type TablePart,
} from "../../src/domain/reply.ts";
import { truncate } from "../../src/domain/text.ts";
import { labelsOf, numberSources, withoutFeedback } from "./labels.ts";
import { type Line, linesToMarkdown, markdownToLines, type Run, toLines } from "./runs.ts";
import { TEAMS } from "./settings.ts";

/** Teams counts the whole activity as UTF-16. It documents about 100 KB, and has refused less. */
const MAX_ACTIVITY_BYTES = 60_000;
const BUTTON_LENGTH = 60;
/** Teams documents six, and the Adaptive Cards library allows five by default. */
const BUTTONS_IN_A_ROW = 5;
const SHORTEST_CUT = 200;
const FILES_NOTICE =
  "Teams does not show me files that you attach here. To send one, paste an image or a link.";
const CUT_NOTICE = "Teams would not take the whole reply, so I had to cut it.";

/** The names of the people to mention, by their ids. */
export type Names = ReadonlyMap<string, string>;

export function mentionedUsers(page: Reply): string[] {
  const people: Address[] = page.flatMap((part) => (part.type === "mentions" ? part.people : []));
  return people.map(splitAddress).flatMap(({ platform, id }) => (platform === TEAMS ? [id] : []));
}

function mentionEntities(page: Reply, names: Names): { type: "mention"; text: string; mentioned: object }[] {
  return mentionedUsers(page).map((id) => {
    const name = names.get(id)?.replace(/[^\p{L}\p{N} .'-]/gu, "") || "Lead";
    return { type: "mention", text: `<at>${name}</at>`, mentioned: { id, name } };
  });
}

function linesOf(part: ReplyPart): Line[] {
  switch (part.type) {
    case "text":
    case "mentions":
      return toLines([{ text: part.text }]);
    case "markdown":
      // A model's words may be streamed. What was sent cannot change then, as a block's end and its columns would.
      return markdownToLines(part.text, !part.isByModel);
    case "link":
      return [[{ text: part.label, ...(isSafeLink(part.url) && { url: part.url }) }]];
    case "fields":
      return [
        ...toLines([{ text: part.title, bold: true }]),
        ...part.fields.flatMap(([label, value]) => toLines([{ text: `${label}: ${value}` }])),
      ];
    default:
      return [];
  }
}

/** A `TextRun` is the one card element that reads no Markdown. It does expand `{{DATE(…)}}`, so that is broken up. */
function textRun({ text, bold, italic, struck, code }: Run): object {
  return {
    type: "TextRun",
    text: text.replaceAll("{{", "{\u200B{").replace(/<(?=\/?at\b)/gi, "<\u200B"),
    ...(bold && { weight: "Bolder" }),
    ...(italic && { italic }),
    ...(struck && { strikethrough: true }),
    ...(code && { fontType: "Monospace" }),
  };
}

function richText(line: Line): object {
  return { type: "RichTextBlock", inlines: line.map(textRun) };
}

/** Not every client keeps a run's line ends and spaces, so a block is lines with no gap between them. */
function blockLines(block: Run): object[] {
  return block.text.split("\n").map((line, index) => {
    const text = (line || " ").replace(/^ +| {2,}/g, (spaces) => "\u00A0".repeat(spaces.length));
    return { ...richText([{ ...block, text }]), ...(index > 0 && { spacing: "None" }) };
  });
}

function inRows(actions: object[]): object[] {
  return Array.from({ length: Math.ceil(actions.length / BUTTONS_IN_A_ROW) }, (_, row) => ({
    type: "ActionSet",
    actions: actions.slice(row * BUTTONS_IN_A_ROW, (row + 1) * BUTTONS_IN_A_ROW),
  }));
}

/** Teams' clients have often failed to open a link that is in a card's text, so each is a button. */
function linkButtons(lines: Line[]): object[] {
  const labels = new Map(lines.flat().flatMap(({ url, text }) => (url ? [[url, text] as const] : [])));
  return inRows(
    [...labels].map(([url, label]) => ({
      type: "Action.OpenUrl",
      title: truncate(label.trim() || url, BUTTON_LENGTH),
      url,
    })),
  );
}

function table({ title, columns, rows, note = "" }: TablePart): object[] {
  const row = (cells: string[], bold: boolean): object => ({
    type: "TableRow",
    cells: cells.map((text) => ({ type: "TableCell", items: [richText([{ text: text || " ", bold }])] })),
  });
  const widths = columns.map((name, column) => ({
    width: Math.max(name.length, ...rows.map((cells) => cells[column]?.length ?? 0)) + 4,
  }));
  return [
    ...toLines([{ text: title, bold: true }]).map(richText),
    { type: "Table", columns: widths, rows: [row(columns, true), ...rows.map((cells) => row(cells, false))] },
    ...toLines([{ text: note, italic: true }]).map(richText),
  ];
}

/** Clients that lack `Action.Execute` fall back to `Action.Submit`. Both carry the same data. */
function execute(title: string, { press, primary }: Button): object {
  const data = { deskhand: press.action, id: press.id };
  return {
    type: "Action.Execute",
    title,
    verb: press.action,
    data,
    ...(primary && { style: "positive" }),
    fallback: { type: "Action.Submit", title, data },
  };
}

/** A form unfolds inside the card, with no call to us. */
function action(button: Button): object {
  const { label, form, press } = button;
  if (!form) return execute(label, button);
  const input = {
    type: "Input.Text",
    id: `${press.action}_${press.id}`,
    label: form.label,
    value: form.initial,
    isMultiline: true,
  };
  return {
    type: "Action.ShowCard",
    title: label,
    card: { type: "AdaptiveCard", version: "1.5", body: [input], actions: [execute("Submit", button)] },
  };
}

function cardElements(part: ReplyPart, names: Names): object[] {
  if (part.type === "table") return table(part);
  if (part.type === "buttons") return inRows(part.buttons.map(action));
  const lines = linesOf(part);
  const links = linkButtons(lines);
  if (part.type === "link" && links.length > 0) return links;
  const tags = mentionEntities([part], names).map(({ text }) => text);
  return [
    ...(tags.length > 0 ? [{ type: "TextBlock", text: tags.join(" "), wrap: true }] : []),
    ...lines.flatMap((line, index) =>
      line[0]?.isBlock
        ? blockLines(line[0])
        : { ...richText(line), ...(index > 0 && part.type === "fields" && { spacing: "None" }) },
    ),
    ...links,
  ];
}

/** A file that is attached in a channel mostly leaves no trace in what Teams sends us, so staff are told beforehand. */
function filesNotice(parts: Reply): object[] {
  const takesReplies = buttonsIn(parts).some(({ press }) => press.action === "reply");
  const run = { type: "TextRun", text: FILES_NOTICE, isSubtle: true, size: "Small" };
  return takesReplies ? [{ type: "RichTextBlock", inlines: [run] }] : [];
}

function asCard(parts: Reply, names: Names): object {
  const content = {
    type: "AdaptiveCard",
    version: "1.5",
    body: [...parts.flatMap((part) => cardElements(part, names)), ...filesNotice(parts)],
    msteams: { width: "Full", entities: mentionEntities(parts, names) },
  };
  const [first] = parts.flatMap(linesOf);
  const firstLine =
    first?.map(({ text, struck }) => (struck ? `~${text}~` : text)).join("") ??
    parts.find((part) => part.type === "table")?.title ??
    "";
  return {
    // What a notification shows.
    summary: truncate(firstLine.replace(/[<>[\]*_`]/g, ""), 100),
    attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }],
  };
}

export interface Message {
  type: "message";
  textFormat?: "markdown";
  /** Not on a card. */
  text?: string;
  entities?: object[];
}

/** Plain words are a message; anything more is one card. Never both: Teams would split them and return no id. */
export function toActivity(page: Reply, names: Names = new Map()): Message {
  const parts = withoutFeedback(page);
  if (!parts.every(({ type }) => type === "text" || type === "markdown" || type === "link"))
    return { type: "message", ...asCard(parts, names), ...labelsOf(page, []) };
  const sources = numberSources(parts);
  const paragraphs = parts.map((part) => {
    const words = linesToMarkdown(linesOf(part));
    const source = sources.find((one) => one.part === part);
    return source ? `${words} [${source.position}]` : words;
  });
  const text = paragraphs.filter(Boolean).join("\n\n");
  return { type: "message", textFormat: "markdown", text, ...labelsOf(page, sources) };
}

export function fitsOnePost(page: Reply): boolean {
  return 2 * JSON.stringify(toActivity(page)).length <= MAX_ACTIVITY_BYTES;
}

/** A smaller form, for after a 413: first tables become lines, then long texts are halved. Null when there is none. */
export function smallerForm(page: Reply): Reply | null {
  if (page.some(({ type }) => type === "table")) {
    const asLines = ({ title, columns, rows, note }: TablePart): ReplyPart =>
      say([title, ...[columns, ...rows].map((cells) => cells.join(" · ")), note].filter(Boolean).join("\n"));
    return page.map((part) => (part.type === "table" ? asLines(part) : part));
  }
  const isLong = (part: ReplyPart): boolean => "text" in part && part.text.length > SHORTEST_CUT;
  if (!page.some(isLong)) return null;
  const halved = page
    .filter((part) => !("text" in part && part.text === CUT_NOTICE))
    .map((part) =>
      "text" in part && isLong(part)
        ? { ...part, text: truncate(part.text, Math.floor(part.text.length / 2)) }
        : part,
    );
  return [...halved, say(CUT_NOTICE)];
}
