import { isIn } from "../../../src/models/vocabulary.ts";

// A number is an id only when it is written as one: "ticket 3" and "issue #3" are, "this issue 3 times" is not.

export interface WrittenId {
  kind: "ticket" | "customer";
  ids: number[];
  /** Where its words start and end in the text. */
  start: number;
  end: number;
}

const NAMED =
  /\b(?<noun>ticket|case|issue|request|customer|client|account|user|cust|id)s?(?<label>(?: (?:with|ids?|numbers?|no\.?|nr\.?|is)){0,4}[ :#=-]{0,3})(?=\d)/gi;
const NUMBER = /^\d{1,10}\b/;
const NEXT_IN_LIST = /^(?:,? and |, ?| & )#?(?=\d)/;
const MARK = /#|\b(?:ids?|numbers?|no|nr)\b/i;

const PART_OF_AMOUNT = /^(?:[.:/]\d|,\d{3}\b|-\d| ?[%$€£]|\+)/;
const TIME_PAST = /^ \p{L}+s (?:ago|back)\b/iu;
const REST_OF_RANGE = /^ (?:or|to) \d+/;

function wordBefore(text: string, at: number): string {
  return /(\p{L}+) $/u.exec(text.slice(Math.max(at - 30, 0), at))?.[1]?.toLowerCase() ?? "";
}

function wordAfter(text: string, at: number): string {
  return /^[ -](\p{L}+)/u.exec(text.slice(at, at + 30))?.[1]?.toLowerCase() ?? "";
}

/** Whether the number between these two places is a sum, a count, a time or a date. */
export function isAmount(text: string, start: number, end: number): boolean {
  // In "3 or 4 times", the unit comes after both.
  const rangeEnd = end + (REST_OF_RANGE.exec(text.slice(end, end + 12))?.[0].length ?? 0);
  return (
    /(?:[$€£] ?|\d[.:/])$/.test(text.slice(Math.max(start - 2, 0), start)) ||
    PART_OF_AMOUNT.test(text.slice(end, end + 5)) ||
    isIn(wordAfter(text, rangeEnd), "unit") ||
    TIME_PAST.test(text.slice(rangeEnd, rangeEnd + 30))
  );
}

/** With no "#" or "number" to settle it, the words around the noun must. */
function readsAsId(noun: string, label: string, before: string, standsFree: boolean): boolean {
  if (isIn(before, "any_one") || /\bis\b/i.test(label)) return false;
  if (isIn(before, "this_one")) return noun === "ticket" && standsFree;
  // The other nouns are everyday words, as in "request 5 refunds".
  return standsFree || (!isIn(before, "the_one") && ["ticket", "customer", "cust"].includes(noun));
}

function readNamed(text: string, match: RegExpExecArray): WrittenId | null {
  const { noun: written = "", label = "" } = match.groups ?? {};
  const noun = written.toLowerCase();
  const before = wordBefore(text, match.index);
  // "Order id 7" is the id of something else.
  if (noun === "id" && before && !isIn(before, "linking", "this_one", "the_one", "before_id")) return null;
  const isMarked = noun === "id" || MARK.test(label);

  const ids: number[] = [];
  let end = match.index;
  for (let at = match.index + match[0].length; ; ) {
    const digits = NUMBER.exec(text.slice(at, at + 12))?.[0];
    if (!digits) break;
    const after = at + digits.length;
    const standsFree = !wordAfter(text, after) || isIn(wordAfter(text, after), "linking");
    const fits = ids.length > 0 ? standsFree : isMarked || readsAsId(noun, label, before, standsFree);
    if (text[at - 1] !== "#" && (!fits || isAmount(text, at, after))) break;
    ids.push(Number(digits));
    end = after;
    const separator = NEXT_IN_LIST.exec(text.slice(end, end + 8))?.[0];
    if (!separator) break;
    at = end + separator.length;
  }
  const kind = isIn(noun, "ticket") ? "ticket" : "customer";
  return ids.length > 0 ? { kind, ids, start: match.index, end } : null;
}

/** The tickets and customers that a text names by number, in order. Its white space must be single spaces. */
export function findIds(text: string): WrittenId[] {
  return [...text.matchAll(NAMED)].flatMap((match) => readNamed(text, match) ?? []);
}

/** Whoever writes "a ticket 3 long weeks ago" does not have its number to hand, and "in 10" is a time. */
export function bareNumbersIn(text: string): number[] {
  return [...text.matchAll(/\b\d{1,10}\b/g)]
    .filter(({ 0: digits, index }) => !isAmount(text, index, index + digits.length))
    .filter(
      ({ index }) =>
        !/\b(?:(?:an?|another) \p{L}+|in|at) $/iu.test(text.slice(Math.max(index - 30, 0), index)),
    )
    .map(([digits]) => Number(digits));
}
