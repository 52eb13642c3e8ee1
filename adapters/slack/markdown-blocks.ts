import type { types } from "@slack/bolt";
import type { Image, Link, Nodes, RootContent, Table } from "mdast";
import { gfmToMarkdown } from "mdast-util-gfm";
import { type Handle, type Info, type Options, type State, toMarkdown } from "mdast-util-to-markdown";
import { toString as plainText } from "mdast-util-to-string";
import { isLineBreakTag, isSafeLink, parseMarkdown } from "../../src/domain/markdown.ts";
import { type Cell, tableBlock } from "./tables.ts";

/** The start of a mention or a link in Slack's own markup, which it also reads in Markdown. */
const SLACK_TOKEN = /<(?:[!@#]|[a-z][\w+.-]*:)/i;

function text(value: string, state: State, info: Info): string {
  // If what follows is empty, a link may come next, and a final "!" would make an image of it.
  const escaped = state.safe(value, { ...info, after: info.after || "[" });
  return (
    escaped
      // Slack is known to read the entity as text, but not "\<".
      .replace(/\\.|</gs, (found) => (found.endsWith("<") ? "&lt;" : found))
      // Unlike a section, this block cannot be told to make no mentions of its own.
      .replace(/@(?=here|channel|everyone)/gi, "@\u200B")
  );
}

/** An image becomes a link, so that Slack fetches nothing. */
function link(node: Link | Image, state: State, info: Info): string {
  if (!isSafeLink(node.url)) return text(plainText(node), state, info);
  const label = text(plainText(node) || node.url, state, { ...info, before: "[", after: "]" });
  // Slack takes an address as it stands, so nothing in it may need an escape.
  const url = node.url
    .replace(/[\s\p{Cc}<>\\|`]/gu, encodeURIComponent)
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
  return `[${label.replace(/\\.|\]/gs, (found) => (found === "]" ? "\\]" : found))}](${url})`;
}

/** Raw HTML and footnotes can stand outside a paragraph, where the writer would escape nothing. */
const asText: Handle = (node, _, state, info) => {
  const exit = state.enter("phrasing");
  const written = text(plainText(node), state, info);
  exit();
  return written;
};

const asLink: Handle = (node, _, state, info) => {
  const exit = state.enter("phrasing");
  const written = link(node, state, info);
  exit();
  return written;
};

const WRITING: Options = {
  extensions: [gfmToMarkdown()],
  bullet: "-",
  handlers: {
    text: asText,
    html: (node, ...rest) => (isLineBreakTag(node.value) ? "\n" : asText(node, ...rest)),
    break: () => "\n",
    link: asLink,
    image: asLink,
    definition: asLink,
    linkReference: asText,
    imageReference: asText,
    footnoteReference: asText,
    footnoteDefinition: asText,
  },
};

function piecesOf(node: Nodes): Cell {
  if ((node.type === "link" || node.type === "image") && isSafeLink(node.url))
    return [{ text: plainText(node) || node.url, url: node.url }];
  if (node.type === "html" && isLineBreakTag(node.value)) return [{ text: "\n" }];
  return "children" in node ? node.children.flatMap(piecesOf) : [{ text: plainText(node) }];
}

function toTable(table: Table): types.TableBlock | null {
  const [header = [], ...rows] = table.children.map((row) => row.children.map(piecesOf));
  return tableBlock(header, rows);
}

function toProse(children: RootContent[]): types.MarkdownBlock | null {
  const text = toMarkdown({ type: "root", children }, WRITING).trim();
  // One can be left only in code, where an escape would be shown.
  return SLACK_TOKEN.test(text) ? null : { type: "markdown", text };
}

/** Markdown as Slack's Markdown and table blocks, with no mention, image or unsafe link. Null when they cannot show it. */
export function markdownBlocks(markdown: string): (types.MarkdownBlock | types.TableBlock)[] | null {
  const tree = parseMarkdown(markdown);
  if (!tree) return null;
  const runs: (Table | RootContent[])[] = [];
  for (const node of tree.children) {
    const last = runs.at(-1);
    if (node.type === "table") runs.push(node);
    else if (Array.isArray(last)) last.push(node);
    else runs.push([node]);
  }
  const blocks = runs.map((run) => (Array.isArray(run) ? toProse(run) : toTable(run)));
  if (!blocks.every((block) => block !== null)) return null;
  return blocks.filter((block) => block.type === "table" || block.text !== "");
}
