import type { Element, Parents } from "hast";
import { fromHtml } from "hast-util-from-html";
import { toMdast } from "hast-util-to-mdast";
import type { Root } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import type { Document } from "./formats.ts";

const FURNITURE_TAGS = new Set(
  "script style noscript template nav footer svg iframe video audio input select textarea dialog head".split(
    " ",
  ),
);
const FURNITURE_ROLES = new Set(["navigation", "banner", "contentinfo", "search", "complementary", "dialog"]);
const FURNITURE_NAME =
  /^(?:(?:site-|page-)?(?:nav|navbar|navigation|sidebar|footer)|breadcrumbs?|toc|table-of-contents|cookie-(?:banner|consent|notice)|skip-link|sr-only|hash-link|headerlink)$/i;

function elementsUnder(parent: Parents, found: Element[] = []): Element[] {
  for (const child of parent.children) {
    if (child.type !== "element") continue;
    found.push(child);
    elementsUnder(child, found);
  }
  return found;
}

function isFurniture(element: Element, insideContent: boolean): boolean {
  const { tagName, properties } = element;
  if (FURNITURE_TAGS.has(tagName) || FURNITURE_ROLES.has(String(properties.role))) return true;
  // Inside an article these hold its title and its notes.
  if (!insideContent && (tagName === "header" || tagName === "aside")) return true;
  // A button that unfolds something is the question of a list of answers.
  if (tagName === "button") return properties.ariaExpanded === undefined;
  if (properties.hidden === true) return true;
  return [properties.className, properties.id].flat().some((name) => FURNITURE_NAME.test(String(name)));
}

function dropFurniture(parent: Parents, insideContent: boolean): void {
  parent.children = parent.children.filter((child) => {
    if (child.type !== "element") return child.type === "text";
    if (isFurniture(child, insideContent)) return false;
    dropFurniture(child, insideContent || child.tagName === "article");
    return true;
  });
}

function toTree(content: Parents, insideContent: boolean): Root {
  dropFurniture(content, insideContent);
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
