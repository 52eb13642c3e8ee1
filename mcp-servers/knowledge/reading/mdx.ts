// MDX is stripped, not parsed: help centres mix it with HTML that a strict parser refuses.
import { panelTagMarker, withPanelTags } from "./mdx-panels.ts";

const FENCED_CODE =
  /^[ \t>]*(?:(?:[-*+]|\d+\.) +)?(`{3,}(?=[^`\n]*$)|~{3,}).*\n[\s\S]*?(?:^[ \t>]*\1[`~]*[ \t]*$|(?![\s\S]))/gm;
const INLINE_CODE = /(?<!`)(`{1,3})(?!`)[^\n]+?(?<!`)\1(?!`)/g;
/** Text is cleaned of control characters before it comes here, so this one can mark where code was. */
const MARK = "\u0001";
const MARKED_CODE = new RegExp(`${MARK}(\\d+)${MARK}`, "g");

const COMMENT = /<!--[\s\S]*?-->|\{\s*\/\*[\s\S]*?\*\/\s*\}/g;
const UNSEEN_ELEMENT = /<(script|style|head|svg|video|iframe)\b[^>]*(?<!\/)>[\s\S]*?<\/\1>/gi;
const IMPORT = /^import\s+(?:[\w* ,]*(?:\{[^{}]*\}\s*)?from\s+)?["'][^"'\n]+["'];?[ \t]*$/gm;
const EXPORT = /^export\s+(?:const|let|var|function|default|async|class|\{)/gm;
const ADMONITION = /^([ \t]*):{3,}[ \t]*(?:\w+(?:\{.*\})?[ \t]*\[?(.*?)\]?)?[ \t]*$/gm;
const ALERT = /^([ \t]*>[ \t]*)\[![A-Z]+\][ \t]*/gm;
const HEADING_ID = /\\?\{#[^{}\s]+\}[ \t]*$/gm;
const TEMPLATE_TAG = /\{%[^%]*%\}|\{\{[<%][^{}]*[>%]\}\}/g;
const EXPRESSION = /(?<![\\{$])\{(?=\s*["'`]|(?:props|frontMatter)\.|[\w.]+\()/g;
const VARIABLE = /(?<![\\{$])\{(\w+)[\w.]*\}/g;
const TAG = /(?<!\\)<\/?(?:[A-Za-z][\w.-]*(?=[\s/>])|(?=>))/g;
const WRAPPER = /^<\/?(?:[A-Z]|>|(?:div|details|summary|section|figure|center|img|span)\b)/;
const LONGEST_CONSTRUCT = 20_000;
/** Each costs a search for its end. */
const MAX_UNCLOSED = 500;

/** The index after the first `closer` that stands outside brackets and attribute values; -1 if none does. */
function endOf(text: string, start: number, closer: string): number {
  let depth = 0;
  for (let at = start; at < Math.min(text.length, start + LONGEST_CONSTRUCT); at++) {
    const character = text.charAt(at);
    if (depth === 0 && text.startsWith(closer, at)) return at + closer.length;
    if (depth === 0 && closer === ">" && (character === "<" || text.startsWith("\n\n", at))) return -1;
    if ("\"'".includes(character) && text[at - 1] === "=") at = Math.max(at, text.indexOf(character, at + 1));
    else if ("{([".includes(character)) depth++;
    else if ("})]".includes(character)) depth--;
  }
  return -1;
}

function replaceConstructs(
  text: string,
  opener: RegExp,
  closer: string,
  change: (found: string, at: number) => string,
): string {
  let result = "";
  let done = 0;
  let unclosed = 0;
  for (const match of text.matchAll(opener)) {
    if (match.index < done) continue;
    const end = endOf(text, match.index + 1, closer);
    if (end < 0 && ++unclosed > MAX_UNCLOSED) throw new Error("too many of its tags are never closed");
    if (end < 0) continue;
    result += text.slice(done, match.index) + change(text.slice(match.index, end), match.index);
    done = end;
  }
  return result + text.slice(done);
}

/** Components and layout go, and what they wrap stays. Other tags are left as plain HTML. */
function simplifyTag(tag: string): string {
  const label = /^<Step\s[^>]*?\b(?:label|title)="([^"]+)"/.exec(tag)?.[1];
  if (label) return `\n\n**${label}**\n\n`;
  if (WRAPPER.test(tag)) return "";
  const name = /^<\/?[\w.-]+/.exec(tag)?.[0] ?? "<span";
  return `${name}${/\shref=(?:"[^"]*"|'[^']*')/.exec(tag)?.[0] ?? ""}>`;
}

function simplifyTags(text: string): string {
  const marksFor = panelTagMarker();
  // A mark takes a line of its own, which would end a table.
  const isInTable = (at: number): boolean =>
    text.slice(text.lastIndexOf("\n", at) + 1, at).trimStart()[0] === "|";
  return replaceConstructs(text, TAG, ">", (tag, at) => {
    const marks = marksFor(tag);
    if (marks === undefined) return simplifyTag(tag);
    return isInTable(at) ? " " : marks;
  });
}

/** A string gives its text, and JSON in prose is no expression. What else would be computed is unknown. */
function simplifyExpression(expression: string): string {
  if (/^\{\s*["'][^"']*["']\s*:/.test(expression)) return expression;
  return /^\{\s*(["'])(.*)\1\s*\}$/.exec(expression)?.[2] ?? "";
}

/** Markdown without imports, components, admonition fences, comments and heading ids. Code is untouched. */
export function stripMdx(source: string): string {
  const code: string[] = [];
  // The indent stays, since it tells which tab the code is in.
  const setAside = (found: string): string =>
    found.replace(/\S[\s\S]*/, (rest) => `${MARK}${code.push(rest) - 1}${MARK}`);
  let text = `${source}\n\n`
    // Patterns that allow for indenting would take minutes over a very long run of blanks.
    .replace(/[ \t]{200,}/g, " ")
    .replace(FENCED_CODE, setAside)
    .replace(INLINE_CODE, setAside)
    .replace(COMMENT, "")
    .replace(UNSEEN_ELEMENT, "");
  // Braces round any other name are a placeholder that the reader should see.
  const declared = new Set(
    [...(text.match(IMPORT) ?? []), ...(text.match(/^export \w+ \w+/gm) ?? [])].join(" ").split(/\W+/),
  );
  text = text
    .replace(IMPORT, "")
    .replace(VARIABLE, (found, name: string) => (declared.has(name) ? "" : found));
  text = replaceConstructs(text, EXPORT, "\n\n", () => "\n");
  text = simplifyTags(withPanelTags(text)).replace(TEMPLATE_TAG, "");
  text = replaceConstructs(text, EXPRESSION, "}", simplifyExpression);
  return text
    .replace(ADMONITION, (_, indent: string, title?: string) =>
      title ? `\n${indent}**${title.trim()}**\n` : "",
    )
    .replace(ALERT, "$1")
    .replace(HEADING_ID, "")
    .replace(new RegExp(`\\{(${MARK}\\d+${MARK})\\}`, "g"), "$1")
    .replace(MARKED_CODE, (_, index: string) => code[Number(index)] ?? "");
}
