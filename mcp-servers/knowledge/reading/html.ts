import type { Element, ElementContent, Parents } from "hast";
import { fromHtml } from "hast-util-from-html";
import { toMdast } from "hast-util-to-mdast";
import type { Root } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import type { Document } from "./formats.ts";
import { isFurniture, isHidden } from "./furniture.ts";
import { findPanels, isHeading, labelText, type Panels } from "./html-panels.ts";
import { MARKS } from "./panels.ts";

/** These keep their meaning only as children of their list. */
const ITEM_TAGS = new Set(["li", "dd"]);

function elementsUnder(parent: Parents, found: Element[] = []): Element[] {
  for (const child of parent.children) {
    if (child.type !== "element") continue;
    found.push(child);
    elementsUnder(child, found);
  }
  return found;
}

function elementOf(tagName: string, children: ElementContent[]): Element {
  return { type: "element", tagName, properties: {}, children };
}

function commentOf(mark: string): ElementContent {
  return { type: "comment", value: mark.slice("<!--".length, -"-->".length) };
}

function labelBlocks(panel: Element, label: Element | undefined): ElementContent[] {
  if (label?.tagName === "summary") {
    // A summary may hold a heading and more, so it stays where it is.
    label.tagName = "div";
    return label.children.length > 0 ? [commentOf(MARKS.label)] : [];
  }
  const value = label ? labelText(label) : String(panel.properties.ariaLabel ?? "");
  const tagName = label && isHeading(label) ? label.tagName : "p";
  return value ? [commentOf(MARKS.label), elementOf(tagName, [{ type: "text", value }])] : [];
}

function marked(panel: Element, label: Element | undefined): Element {
  const around = (content: ElementContent[]): ElementContent[] => [
    commentOf(MARKS.start),
    ...labelBlocks(panel, label),
    ...content,
    commentOf(MARKS.end),
  ];
  return ITEM_TAGS.has(panel.tagName)
    ? elementOf(panel.tagName, around(panel.children))
    : elementOf("div", around([panel]));
}

/** Drops furniture and hidden text, and puts each panel between marks with its label. */
function keepContent(parent: Parents, panels: Panels, insideContent: boolean, insideTable = false): void {
  parent.children = parent.children.flatMap((child): ElementContent[] => {
    if (child.type !== "element") return child.type === "text" ? [child] : [];
    const isPanel = panels.labels.has(child);
    // A closed `details` is not hidden, so one that is hidden was meant to be.
    const mayBeClosed = isPanel && child.tagName !== "details";
    if (isFurniture(child, insideContent) || (isHidden(child) && !mayBeClosed)) return [];
    // A table cannot be cut at a panel, so there a label stays beside its text.
    if (panels.controls.has(child) && !insideTable) return [];
    const { tagName } = child;
    keepContent(child, panels, insideContent || tagName === "article", insideTable || tagName === "table");
    return [isPanel && !insideTable ? marked(child, panels.labels.get(child)) : child];
  });
}

function toTree(content: Parents, insideContent: boolean): Root {
  keepContent(content, findPanels(content, insideContent), insideContent);
  return toMdast({ type: "root", children: content.children }) as Root;
}

export function readHtmlFragment(html: string): Root {
  return toTree(fromHtml(html, { fragment: true }), true);
}

export function readHtml(html: string): Document {
  const page = fromHtml(html);
  const elements = elementsUnder(page);
  const named = (tag: string): Element[] => elements.filter(({ tagName }) => tagName === tag);
  const main = named("main")[0] ?? elements.find(({ properties }) => String(properties.role) === "main");
  const articles = named("article");
  const content =
    (articles.length === 1 && textOf(articles[0]).length > textOf(main).length / 3 ? articles[0] : null) ??
    main;
  const firstHeading = elementsUnder(content ?? page).find(({ tagName }) => tagName === "h1");
  const description = named("meta").find(({ properties }) => properties.name === "description");
  const tree = toTree(content ?? named("body")[0] ?? page, content !== undefined);
  return {
    tree,
    // The title element usually carries the site's name too.
    title: textOf(firstHeading).trim() || textOf(named("title")[0]).trim() || undefined,
    description: description?.properties.content?.toString(),
  };
}
