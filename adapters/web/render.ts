import type { Nodes } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import type { Entry } from "../../src/domain/web.ts";
import { isLineBreakTag, isSafeLink, parseMarkdown } from "../common/markdown.ts";
import type { Markup, PageEntry } from "./page-types.ts";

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

export function forPage({ body, ...entry }: Entry): PageEntry {
  return {
    ...entry,
    body: body.map((part) => {
      if (part.type === "markdown") return { type: "markup", markup: toMarkup(parseMarkdown(part.text)) };
      return part.type === "link" && !isSafeLink(part.url) ? { type: "text", text: part.label } : part;
    }),
  };
}
