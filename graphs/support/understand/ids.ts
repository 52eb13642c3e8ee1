import { words } from "./vocabulary.ts";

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

/** These make the number before them an amount. */
const UNITS = new Set(
  words(`
  x time times second seconds sec secs minute minutes min mins hour hours hr hrs day days week weeks month months year
  years night nights wk wks mo mos yr yrs business working am pm percent dollar dollars euro euros pound pounds cents usd eur gbp bucks kb mb gb tb
  more other others people users seats licences licenses`),
);
const PART_OF_AMOUNT = /^(?:[.:/]\d|,\d{3}\b|-\d| ?[%$€£]|\+)/;
const TIME_PAST = /^ \p{L}+s (?:ago|back)\b/iu;
const REST_OF_RANGE = /^ (?:or|to) \d+/;
/** After these, a number counts nothing. */
const LINKING_WORDS = new Set(
  words(`
  is was are were has have had does did can could should will would and or but to for from in on at about with by as
  need needs seems keeps got please pls thanks here now again still yet too also status details info history record ticket tickets open resolved`),
);
const ANY_ONE = new Set(words("a an another each every per"));
const THIS_ONE = new Set(words("this that same"));
const THE_ONE = new Set(words("the my our your his her their"));
const BEFORE_OWN_ID = new Set(
  words("show get find fetch see view check lookup up me update change disable enable m am of"),
);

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
    UNITS.has(wordAfter(text, rangeEnd)) ||
    TIME_PAST.test(text.slice(rangeEnd, rangeEnd + 30))
  );
}

function countsNothing(text: string, end: number): boolean {
  const next = wordAfter(text, end);
  return next === "" || LINKING_WORDS.has(next);
}

/** With no "#" or "number" to settle it, the words around the noun must. */
function readsAsId(noun: string, label: string, before: string, standsFree: boolean): boolean {
  if (ANY_ONE.has(before) || /\bis\b/i.test(label)) return false;
  if (THIS_ONE.has(before)) return noun === "ticket" && standsFree;
  // The other nouns are everyday words, as in "request 5 refunds".
  return standsFree || (!THE_ONE.has(before) && ["ticket", "customer", "cust"].includes(noun));
}

/** "Order id 7" is the id of something else. */
function isOwnId(before: string): boolean {
  return before === "" || [LINKING_WORDS, THIS_ONE, THE_ONE, BEFORE_OWN_ID].some((list) => list.has(before));
}

function readNamed(text: string, match: RegExpExecArray): WrittenId | null {
  const { noun: written = "", label = "" } = match.groups ?? {};
  const noun = written.toLowerCase();
  const before = wordBefore(text, match.index);
  if (noun === "id" && !isOwnId(before)) return null;
  const isMarked = noun === "id" || MARK.test(label);

  const ids: number[] = [];
  let end = match.index;
  for (let at = match.index + match[0].length; ; ) {
    const digits = NUMBER.exec(text.slice(at, at + 12))?.[0];
    if (!digits) break;
    const after = at + digits.length;
    const standsFree = countsNothing(text, after);
    const fits = ids.length > 0 ? standsFree : isMarked || readsAsId(noun, label, before, standsFree);
    if (text[at - 1] !== "#" && (!fits || isAmount(text, at, after))) break;
    ids.push(Number(digits));
    end = after;
    const separator = NEXT_IN_LIST.exec(text.slice(end, end + 8))?.[0];
    if (!separator) break;
    at = end + separator.length;
  }
  const kind = ["ticket", "case", "issue", "request"].includes(noun) ? "ticket" : "customer";
  return ids.length > 0 ? { kind, ids, start: match.index, end } : null;
}

/** The tickets and customers that a text names by number, in order. Its white space must be single spaces. */
export function findIds(text: string): WrittenId[] {
  return [...text.matchAll(NAMED)].flatMap((match) => readNamed(text, match) ?? []);
}
