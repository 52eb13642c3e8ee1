import { cleanText, oneLine, truncate } from "../domain/text.ts";

// A customer's words go into a code block, the one place where no tracker looks for mentions, links or markup.

const MAX_TITLE = 255;
const COLUMNS = 100;

export function titleLine(title: string): string {
  return oneLine(cleanText(title).trim(), MAX_TITLE) || "(no title)";
}

function wrapped(line: string): string {
  const lines: string[] = [];
  let rest = line;
  while (rest.length > COLUMNS) {
    const indent = rest.length - rest.trimStart().length;
    const before = rest.lastIndexOf(" ", COLUMNS);
    // A long word, such as an address, stays whole so that it can be copied.
    const cut = before > indent ? before : rest.indexOf(" ", Math.max(indent, COLUMNS));
    if (cut < 0) break;
    lines.push(rest.slice(0, cut));
    rest = rest.slice(cut + 1);
  }
  return [...lines, rest].join("\n");
}

/** Text for a code block, which does not wrap long lines by itself. */
export function blockText(text: string, maxLength: number): string {
  return truncate(cleanText(text).trimEnd(), maxLength).split("\n").map(wrapped).join("\n");
}

/** A Markdown code block that nothing in the text can close. */
export function fenced(text: string, maxLength: number): string {
  // GitHub's parser counts a fence only up to 255 backticks, so a longer fence is no answer to a very long run.
  const inside = blockText(cleanText(text).replace(/`{20}(?=`)/g, "$& "), maxLength);
  const longestRun = (inside.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}text\n${inside}\n${fence}`;
}
