import { ElementType, parseDocument } from "htmlparser2";
import type { ListItem, PhrasingContent, RootContent, TableRow } from "mdast";
import { toString as plainText } from "mdast-util-to-string";
import { type Carried, paragraph } from "../../common/written.ts";
import {
  asBlocks,
  isInline,
  linked,
  type Piece,
  type Style,
  styled,
  withoutOuterBlanks,
  words,
} from "./pieces.ts";

type Node = ReturnType<typeof parseDocument>["children"][number];
type Element = Extract<Node, { attribs: unknown }>;

/** Reading recurses, and pasted mail can be nested without end. */
const MAX_DEPTH = 60;
const STYLES = new Map<string, Style>([
  ["b", "strong"],
  ["strong", "strong"],
  ["i", "emphasis"],
  ["em", "emphasis"],
  ["s", "delete"],
  ["strike", "delete"],
  ["del", "delete"],
]);
const LINES = [
  "p",
  "div",
  "li",
  "tr",
  "td",
  "th",
  "dt",
  "dd",
  "caption",
  "section",
  "article",
  "figure",
  "hr",
];
const UNSEEN = ["style", "script", "head", "title"];
const MEDIA = new Map([
  ["video", "a video"],
  ["audio", "a recording"],
  ["iframe", "an embedded page"],
  ["object", "embedded content"],
  ["embed", "embedded content"],
]);

/** What a message's body holds. */
export interface Body {
  own: RootContent[];
  carried: Carried[];
  /** The ids of the messages that it quotes. */
  quotedIds: string[];
  /** The names that are mentioned in the writer's own words, and in other people's. */
  mentioned: { own: string[]; quoted: string[] };
  /** Where its emoji's pictures are. */
  emojiUrls: string[];
  images: number;
  /** What it plays or embeds, such as "a video". */
  media: string[];
  /** Marks that say where an attachment goes. */
  attachments: number;
}

function isElement(node: Node): node is Element {
  return "attribs" in node;
}

/** Teams says what an element is in its `itemtype`, such as `http://schema.skype.com/Mention`. */
function kindOf({ attribs }: Element): string {
  return attribs.itemtype?.split("/").at(-1) ?? "";
}

/** Pasted text can be struck through by CSS. */
function stylesOf({ name, attribs }: Element): Style[] {
  const style = STYLES.get(name);
  const isStruck = style !== "delete" && attribs.style?.includes("line-through");
  return [...(style ? [style] : []), ...(isStruck ? ["delete" as const] : [])];
}

function childElements({ children }: Element): Element[] {
  return children.filter(isElement);
}

/** With its spaces and line ends as they are. */
function rawText(root: Node): string {
  let text = "";
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node.type === ElementType.Text) text += node.data;
    if (!isElement(node)) continue;
    if (node.name === "br" || (LINES.includes(node.name) && text)) text += "\n";
    for (const child of node.children.toReversed()) waiting.push(child);
  }
  return text.replaceAll("\u00A0", " ");
}

/** A line end in the source is only a space, and nothing after a line break. */
function sourceText({ data, prev }: Extract<Node, { type: typeof ElementType.Text }>): PhrasingContent {
  const followsBreak = prev !== null && isElement(prev) && prev.name === "br";
  const text = followsBreak ? data.replace(/^[\r\n]\s*/, "") : data;
  return words(text.replace(/[\r\n][ \t\r\n]*|\u00A0/g, " "));
}

/** Reads Teams' HTML as a Markdown tree. The general converters take far too long over some tables and nesting. */
class HtmlReader {
  readonly body: Body = {
    own: [],
    carried: [],
    quotedIds: [],
    mentioned: { own: [], quoted: [] },
    emojiUrls: [],
    images: 0,
    media: [],
    attachments: 0,
  };
  private readonly botNames: string[];
  private quotesOpen = 0;

  constructor(botNames: string[]) {
    this.botNames = botNames;
  }

  read(nodes: Node[], depth: number): Piece[] {
    return nodes.flatMap((node) => {
      if (node.type === ElementType.Text) return sourceText(node);
      if (!isElement(node) || UNSEEN.includes(node.name)) return [];
      // There is no telling whose words these are, so they do not count as the writer's.
      if (depth > MAX_DEPTH) return { type: "blockquote", children: [paragraph(rawText(node).trim())] };
      return stylesOf(node).reduce((pieces, style) => styled(style, pieces), this.element(node, depth + 1));
    });
  }

  private element(element: Element, depth: number): Piece[] {
    const { name, attribs } = element;
    const kind = kindOf(element);
    if (name === "at" || kind === "Mention") return this.mention(rawText(element).trim());
    if (name === "blockquote") return this.quotation(element, depth);
    if (name === "img" || name === "emoji" || name === "customemoji") return this.picture(element);
    if (name === "br") return [words("\n")];
    if (name === "pre" || name === "codeblock") return [{ type: "code", value: rawText(element).trimEnd() }];
    if (name === "code") return [{ type: "inlineCode", value: rawText(element) }];
    if (name === "ul" || name === "ol") return this.list(element, depth);
    if (name === "table") return this.table(element, depth);
    if (name === "attachment") this.body.attachments++;
    const medium = MEDIA.get(name);
    if (medium) {
      this.body.media.push(medium);
      return [];
    }

    const children = this.read(element.children, depth);
    if (name === "a" && attribs.href) return linked(attribs.href, children);
    const isHeading = /^h[1-6]$/.test(name);
    if (!children.every(isInline)) return isHeading || LINES.includes(name) ? asBlocks(children) : children;
    if (isHeading) return [{ type: "heading", depth: 3, children: withoutOuterBlanks(children) }];
    // An empty one only holds the place of the code block that follows it.
    if (kind === "CodeBlockEditor" && !plainText(children).trim()) return [];
    return LINES.includes(name) ? [{ type: "paragraph", children: withoutOuterBlanks(children) }] : children;
  }

  private mention(name: string): Piece[] {
    const isOwn = this.quotesOpen === 0;
    this.body.mentioned[isOwn ? "own" : "quoted"].push(name);
    return isOwn && this.botNames.includes(name) ? [] : [words(`@${name}`)];
  }

  private picture(element: Element): Piece[] {
    const { alt = "", title = "", src } = element.attribs;
    if (element.name === "img" && !kindOf(element).endsWith("Emoji")) {
      this.body.images++;
      return [];
    }
    if (src) this.body.emojiUrls.push(src);
    // A custom emoji has only a name.
    const shown = alt || title || "emoji";
    return [words(/^[\w -]+$/.test(shown) ? `:${shown}:` : shown)];
  }

  private quotation(element: Element, depth: number): Piece[] {
    const kind = kindOf(element);
    const author = childElements(element).find(({ attribs }) => attribs.itemprop === "mri");
    const said = element.children.filter(
      (child) => child !== author && !(isElement(child) && child.attribs.itemprop === "time"),
    );
    // One that is inside another stays there.
    const isCarried = this.quotesOpen === 0 && (kind === "Reply" || kind === "Forward");
    this.quotesOpen++;
    const body = asBlocks(this.read(isCarried ? said : element.children, depth));
    this.quotesOpen--;
    if (!isCarried) return [{ type: "blockquote", children: body }];

    const from = author && rawText(author).trim();
    this.body.carried.push({ kind: kind === "Reply" ? "quote" : "forward", from, body });
    if (element.attribs.itemid) this.body.quotedIds.push(element.attribs.itemid);
    return [];
  }

  private list(element: Element, depth: number): Piece[] {
    const children = element.children
      .map(
        (child): ListItem => ({
          type: "listItem",
          spread: false,
          children: asBlocks(this.read([child], depth)),
        }),
      )
      .filter((item) => item.children.length > 0);
    const start = Number.parseInt(element.attribs.start ?? "", 10) || 1;
    return [{ type: "list", ordered: element.name === "ol", start, spread: false, children }];
  }

  private table(element: Element, depth: number): Piece[] {
    const rows = childElements(element)
      .flatMap((child) => (["thead", "tbody", "tfoot"].includes(child.name) ? childElements(child) : child))
      .map((row) => (row.name === "tr" ? childElements(row) : [row]))
      .map((cells) => cells.map((cell) => asBlocks(this.read([cell], depth))))
      .filter((cells) => cells.flat().length > 0);
    const blocks = rows.flat(2);
    // Mail uses tables for its layout, with whole lists and quotations in a cell.
    if (blocks.length === 0 || blocks.some(({ type }) => type !== "paragraph")) return blocks;
    const children = rows.map(
      (cells): TableRow => ({
        type: "tableRow",
        children: cells.map(([only]) => ({
          type: "tableCell",
          children: only?.type === "paragraph" ? only.children : [],
        })),
      }),
    );
    return [{ type: "table", children }];
  }
}

/** A mention of one of `botNames` is left out of the writer's own words. */
export function readHtml(html: string, botNames: string[] = []): Body {
  const reader = new HtmlReader(botNames);
  const { children } = parseDocument(html, { recognizeSelfClosing: true });
  const own = asBlocks(reader.read(children, 0));
  return { ...reader.body, own };
}
