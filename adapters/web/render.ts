import { setImmediate as letOthersRun } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Nodes } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { isLineBreakTag, isSafeLink, parseMarkdown } from "../../src/domain/markdown.ts";
import type { Entry } from "../../src/domain/web.ts";
import type { Markup, PageEntry, PagePart } from "./page-types.ts";

const CHARACTERS_REMEMBERED = 4_000_000;

const TAGS: Partial<Record<Nodes["type"], string>> = {
  paragraph: "p",
  heading: "h4",
  strong: "strong",
  emphasis: "em",
  delete: "del",
  blockquote: "blockquote",
  listItem: "li",
  table: "table",
  tableRow: "tr",
  tableCell: "td",
};

/** Only these tags ever come out. HTML stays text, and an image, which would be fetched from anywhere, becomes its words. */
function toMarkup(node: Nodes): Markup {
  if (node.type === "code" || node.type === "inlineCode")
    return { tag: node.type === "code" ? "pre" : "code", children: [node.value] };
  if (node.type === "break" || (node.type === "html" && isLineBreakTag(node.value))) return "\n";
  if (!("children" in node)) return textOf(node);
  const children = node.children.map(toMarkup);
  if (node.type === "link" && isSafeLink(node.url)) return { tag: "a", href: node.url, children };
  return {
    tag:
      node.type === "list"
        ? node.ordered
          ? "ol"
          : "ul"
        : (TAGS[node.type] ?? (node.type === "root" ? "div" : "span")),
    children,
  };
}

export function markdownPart(text: string): PagePart {
  const tree = parseMarkdown(text);
  return tree ? { type: "markup", markup: toMarkup(tree) } : { type: "text", text };
}

/** Pages ask for the same transcript again and again. */
const rendered = new LRUCache<string, PagePart>({
  maxSize: CHARACTERS_REMEMBERED,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod: markdownPart,
});

export function forPage({ body, ...entry }: Entry): PageEntry {
  return {
    ...entry,
    body: body.map((part) => {
      if (part.type === "markdown") return rendered.memo(part.text);
      return part.type === "link" && !isSafeLink(part.url) ? { type: "text", text: part.label } : part;
    }),
  };
}

/** One entry at a time, since a transcript may hold many long answers. */
export async function allForPage(entries: Entry[]): Promise<PageEntry[]> {
  const shown: PageEntry[] = [];
  for (const entry of entries) {
    shown.push(forPage(entry));
    await letOthersRun();
  }
  return shown;
}
