import type { BlockContent, Link, Nodes, PhrasingContent, RootContent } from "mdast";
import { parseMarkdown } from "../../../src/domain/markdown.ts";
import { paragraph, written } from "../../common/written.ts";
import { EMOJI_RUN, withEmoji } from "./emoji.ts";
import { channelName, groupName, mention, type Names } from "./mentions.ts";

// Reads mrkdwn, the markup of a message's `text` and of most blocks.

const TOKEN = /<([^<>]+)>/;
const CODE = /`([^`\n]+)`/;
const FENCED = /```(.+?)```/s;
/** No mark of formatting counts inside these. */
const WHOLE = new RegExp([CODE, TOKEN, EMOJI_RUN].map(({ source }) => source).join("|"), "gu");
/** Marks count only around whole words, so `snake_case_name` and `2*3*4` stay as they are. */
const STYLED = /(?<![\p{L}\p{N}])([*_~])(?<!\1\1)(?!\s)(?:(?!\1).)+(?<!\s)\1(?![\p{L}\p{N}]|\1)/gu;
const STYLES = { "*": "strong", _: "emphasis", "~": "delete" } as const;
const QUOTE_MARK = /^(?:&gt;|>) ?/;
const QUOTE_TO_THE_END = /^(?:&gt;|>){3} ?/m;

export function decodeEntities(text: string): string {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

export function linkTo(url: string, label: string): Link {
  const value = label || url.replace(/^(?:mailto|tel):/, "");
  return { type: "link", url, children: [{ type: "text", value }] };
}

function readToken(token: string, names: Names): PhrasingContent {
  const [target = "", label = ""] = token.split(/\|(.*)/s).map(decodeEntities);
  const id = target.slice(1);
  if (target.startsWith("@")) return mention(id, names, label || id);
  if (target.startsWith("#")) return { type: "text", value: channelName(label) };
  if (target.startsWith("!subteam^")) return { type: "text", value: groupName(label) };
  if (target.startsWith("!")) return { type: "text", value: label || `@${id}` };
  return linkTo(target, label);
}

/** Splitting by a pattern with one group puts what it found at the odd places. */
function splitBy<Node>(
  pattern: RegExp,
  text: string,
  found: (inside: string) => Node | Node[],
  between: (text: string) => Node | Node[],
): Node[] {
  return text.split(pattern).flatMap((part, at) => {
    if (at % 2 === 1) return found(part);
    return part ? between(part) : [];
  });
}

function withTokens(text: string, names: Names, decode: (text: string) => string): PhrasingContent[] {
  return splitBy<PhrasingContent>(
    TOKEN,
    text,
    (token) => readToken(token, names),
    (words) => ({ type: "text", value: decode(words) }),
  );
}

/** Slack marks up links and mentions even in code. */
function readCode(code: string, names: Names): string {
  const children = withTokens(code, names, decodeEntities);
  return children.map((node) => (node.type === "text" ? node.value : written([node]).text)).join("");
}

function readUnstyled(text: string, names: Names): PhrasingContent[] {
  return splitBy<PhrasingContent>(
    CODE,
    text,
    (code) => ({ type: "inlineCode", value: readCode(code, names) }),
    (rest) => withTokens(rest, names, (words) => withEmoji(decodeEntities(words))),
  );
}

function readInline(text: string, names: Names): PhrasingContent[] {
  const marksOnly = text.replace(WHOLE, (whole) => "\uFFFC".repeat(whole.length));
  const parts: PhrasingContent[][] = [];
  let end = 0;
  for (const { 0: span, 1: mark, index } of marksOnly.matchAll(STYLED)) {
    parts.push(readUnstyled(text.slice(end, index), names));
    end = index + span.length;
    const children = readInline(text.slice(index + 1, end - 1), names);
    parts.push([{ type: STYLES[mark as keyof typeof STYLES], children }]);
  }
  return [...parts.flat(), ...readUnstyled(text.slice(end), names)];
}

function readLines(text: string, names: Names): BlockContent[] {
  const groups: { isQuoted: boolean; lines: string[] }[] = [];
  for (const line of text.replace(/^\n/, "").split("\n")) {
    const isQuoted = QUOTE_MARK.test(line);
    if (groups.at(-1)?.isQuoted !== isQuoted) groups.push({ isQuoted, lines: [] });
    groups.at(-1)?.lines.push(line.replace(QUOTE_MARK, ""));
  }
  return groups.map(({ isQuoted, lines }) => {
    const words: BlockContent = { type: "paragraph", children: readInline(lines.join("\n"), names) };
    return isQuoted ? { type: "blockquote", children: [words] } : words;
  });
}

function readFenced(text: string, names: Names): BlockContent[] {
  return text.split(FENCED).flatMap((part, at, parts) => {
    if (at % 2 === 0) return readLines(part, names);
    const code: BlockContent = { type: "code", value: readCode(part.replace(/^\n|\n$/g, ""), names) };
    const lineBefore = parts[at - 1]?.split("\n").at(-1) ?? "";
    return QUOTE_MARK.test(lineBefore) ? { type: "blockquote", children: [code] } : code;
  });
}

export function readMrkdwn(text: string, names: Names): BlockContent[] {
  const start = QUOTE_TO_THE_END.exec(text);
  const isInCode = start && text.slice(0, start.index).split("```").length % 2 === 0;
  if (!start || isInCode) return readFenced(text, names);
  return [
    ...readFenced(text.slice(0, start.index), names),
    { type: "blockquote", children: readFenced(text.slice(start.index + start[0].length), names) },
  ];
}

function withSlackMarks(node: Nodes, names: Names): Nodes[] {
  if ("children" in node)
    return [{ ...node, children: node.children.flatMap((child) => withSlackMarks(child, names)) } as Nodes];
  if (node.type !== "text") return [node];
  return splitBy<Nodes>(
    /<([@#!][^<>]+)>/,
    node.value,
    (token) => readToken(token, names),
    (words) => ({ type: "text", value: withEmoji(words) }),
  );
}

/** A `markdown` block is standard Markdown, with Slack's mentions and emoji. */
export function readMarkdown(text: string, names: Names): RootContent[] {
  const blocks = parseMarkdown(text)?.children ?? [paragraph(text)];
  return blocks.flatMap((block) => withSlackMarks(block, names)) as RootContent[];
}
