import { MARKS } from "./panels.ts";

const PANEL_TAG = /^<\/?(?:Tab|TabItem|Tabs\.Tab|Accordion|AccordionItem|Expandable|[Dd]etails)[\s/>]/;
/** MkDocs: `=== "macOS"` or `??? note "Why?"`, and the indented lines under it. */
const INDENTED_PANEL =
  /^([ \t]*)(?:===|\?\?\?)[+!]* +(?:[\w-]+ +)*"(.+)"[ \t]*\n((?:\1[ \t]+\S.*\n|[ \t]*\n)*)/gm;
const GITBOOK_TAB = /\{%\s*(end)?tab\b([^%]*)%\}/g;

function block(text: string): string {
  return `\n\n${text}\n\n`;
}

function start(label: string | undefined): string {
  return block(MARKS.start) + (label?.trim() ? block(MARKS.label) + block(`**${label.trim()}**`) : "");
}

/** The string that an attribute or an object's key is given. */
function stringFor(name: string, text: string): string | undefined {
  return new RegExp(String.raw`[\s{,]${name}\s*[=:]\s*\{?\s*(["'])(.*?)\1`).exec(text)?.[2];
}

/** Docusaurus may list the labels on `<Tabs>` by value, and Nextra lists them in order. */
function labelFrom(tabs: string, index: number, value: string | undefined): string | undefined {
  if (value === undefined) {
    const items = /\sitems=\{\s*\[([^\]{]*)\]/.exec(tabs)?.[1] ?? "";
    return [...items.matchAll(/(["'])(.*?)\1/g)][index]?.[2];
  }
  const entry = tabs.match(/\{[^{}]*\}/g)?.find((one) => stringFor("value", one) === value);
  return stringFor("label", entry ?? "") ?? value;
}

/** Makes a function that is given a page's tags in order, and returns the marks for those of tabs and accordions. */
export function panelTagMarker(): (tag: string) => string | undefined {
  const sets: { tag: string; count: number }[] = [];
  return (tag) => {
    if (/^<Tabs[\s>]/.test(tag)) sets.push({ tag, count: 0 });
    if (/^<\/Tabs[\s>]/.test(tag)) sets.pop();
    if (/^<summary[\s>]/.test(tag)) return block(MARKS.label);
    if (/^<\/summary[\s>]/.test(tag)) return "\n\n";
    if (!PANEL_TAG.test(tag) || tag.endsWith("/>")) return undefined;
    if (tag.startsWith("</")) return block(MARKS.end);
    const set = tag.startsWith("<Tab") ? sets.at(-1) : undefined;
    const listed = set && labelFrom(set.tag, set.count++, stringFor("value", tag));
    return start(stringFor("label", tag) ?? stringFor("title", tag) ?? stringFor("summary", tag) ?? listed);
  };
}

/** Rewrites as components the tabs that other site generators spell in their own ways. */
export function withPanelTags(text: string): string {
  return text
    .replace(GITBOOK_TAB, (_, end: string | undefined, rest: string) => (end ? "</Tab>" : `<Tab${rest}>`))
    .replace(
      INDENTED_PANEL,
      (_, _indent: string, label: string, body: string) =>
        `<Tab title="${label.replaceAll('"', "&quot;")}">\n${withPanelTags(body)}</Tab>\n`,
    );
}
