// A message's text holds all that a person sees in it. These marks set apart what its writer did not say.

/** What a platform carries along with the writer's words, and the label that it is quoted under. */
const LABELS = {
  forward: (from?: string): string => (from ? `Forwarded from ${from}` : "Forwarded"),
  quote: (from?: string): string => `Quoting ${from || "a message"}`,
  snippet: (name?: string): string => `Snippet: ${name || "untitled"}`,
  clip: (name?: string): string => `Clip: ${name || "untitled"}`,
};

export type CarriedKind = keyof typeof LABELS;

const QUOTED = /^\s*>/;
const LABEL = /^> \[(?:Forwarded(?: from .*)?|Quoting .*|Snippet: .*|Clip: .*)\]$/;
const UNREAD = /^\[Not read: [^\]]*\]$/;
/** The same mark anywhere in a line, with the blank before it. */
const UNREAD_ANYWHERE = / ?\[Not read: ([^[\]\n]*)\]/g;
/** Only around whole words, so "~5 or ~6" and "~/a:~/b" are not. */
const STRUCK = /(?<!\S)(~~?)[^\s~](?:[^~\n]*[^\s~])?\1(?![^\s.,;:!?])[.,;:!?]* */g;

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function labelOf(kind: CarriedKind, from?: string): string {
  return `[${LABELS[kind](from && oneLine(from))}]`;
}

/** The line that stands for a part which cannot be read. */
export function unreadMark(what: string): string {
  // A stray bracket would hide where the mark ends.
  return `[Not read: ${oneLine(what).replaceAll("[", "(").replaceAll("]", ")")}]`;
}

export function isUnreadMark(line: string): boolean {
  return UNREAD.test(line);
}

export function unreadParts(text: string): string[] {
  return [...text.matchAll(UNREAD_ANYWHERE)].map(([, what = ""]) => what);
}

export function withoutUnreadMarks(text: string): string {
  return text.replace(UNREAD_ANYWHERE, "");
}

/** Struck-out words are taken back. With nothing after them, as in "yes, ~go ahead~", they stay, and leave the text in doubt. */
export function withoutStruck(text: string): string {
  return /~[\s.,;:!?]*$/.test(text) ? text : text.replace(STRUCK, "");
}

function linesWhere(text: string, isKept: (line: string) => boolean): string {
  return text.split("\n").filter(isKept).join("\n").trim();
}

/** Only these can be a command, a yes or a code. */
export function ownWords(text: string): string {
  return withoutStruck(linesWhere(text, (line) => !QUOTED.test(line) && !UNREAD.test(line)));
}

/** The words of its quotations, as if the writer had said them. */
export function quotedWords(text: string): string {
  return linesWhere(text, (line) => QUOTED.test(line) && !LABEL.test(line)).replace(/^[ \t>]+/gm, "");
}

/** All its words, with quotations still marked as such, and without the lines that a parser has added. */
export function withoutLabels(text: string): string {
  return linesWhere(text, (line) => !LABEL.test(line) && !UNREAD.test(line.replace(/^[ >]+/, "")));
}

/** Whether it holds a forward or a clip. A snippet or a quoted reply only backs up the writer's words. */
export function handsOver(text: string): boolean {
  return text.split("\n").some((line) => LABEL.test(line) && /^> \[(?:Forwarded|Clip)/.test(line));
}

export function fromFirstOwnLine(text: string): string {
  const lines = text.split("\n");
  const first = lines.findIndex((line) => ownWords(line) !== "");
  return first === -1 ? "" : lines.slice(first).join("\n");
}

export function startsWithQuotation(text: string): boolean {
  return QUOTED.test(text);
}

/** Its writer's words, quotations and forwards, without the quotations that the platform added. */
export function withoutPreviews(text: string): string {
  // Of the quotation that is being left out, which may be inside a forward.
  let addedDepth = Infinity;
  return linesWhere(text, (line) => {
    const [marks = ""] = /^[\s>]*/.exec(line) ?? [];
    const depth = marks.split(">").length - 1;
    const innermost = `> ${line.slice(marks.length)}`;
    if (depth < addedDepth) {
      const isAdded = depth > 0 && LABEL.test(innermost) && !innermost.startsWith("> [Forwarded");
      addedDepth = isAdded ? depth : Infinity;
    }
    return depth < addedDepth;
  });
}

/** What a reply with no formatting passes on. */
export function wordsToSend(text: string): string {
  const words = linesWhere(withoutPreviews(text), (line) => !UNREAD.test(line.replace(/^[ >]+/, "")));
  return withoutUnreadMarks(words).trim();
}
