import { DateTime } from "luxon";
import type { MemoryItem } from "../../../src/domain/memory.ts";
import type { Address } from "../../../src/domain/people.ts";
import { areToldApart } from "../../../src/domain/problems.ts";
import { termOf, wordsOf } from "../../../src/domain/words.ts";
import { matterOf } from "./carried.ts";
import type { Days, Reference } from "./reference.ts";
import { synonymsOf } from "./synonyms.ts";

// Which earlier matter a reference means. In doubt it is none, and the asker is shown the likeliest.

export interface Match {
  sure: MemoryItem | null;
  /** The likeliest first. Empty when one is sure. */
  maybe: MemoryItem[];
}

export interface Asking {
  person: Address;
  timeZone: string;
  /** The message's `intent.topic`, where that names one kind of problem. */
  topic: string | null;
}

const NONE: Match = { sure: null, maybe: [] };

function doubtful(maybe: MemoryItem[]): Match {
  return { sure: null, maybe };
}

function isAny({ sure, maybe }: Match): boolean {
  return sure !== null || maybe.length > 0;
}

export function isProblem({ kind, topic }: MemoryItem): boolean {
  return kind === "ticket" || Boolean(topic?.startsWith("report_problem."));
}

function within(items: MemoryItem[], days: Days | null, zone: string): MemoryItem[] {
  return items.filter(({ at }) => {
    const day = DateTime.fromJSDate(at, { zone }).toFormat("yyyy-MM-dd");
    return !days || (day >= days.from && day <= days.to);
  });
}

/** Those that pass, or all of them if none does. */
function preferring(items: MemoryItem[], passes: (item: MemoryItem) => boolean): MemoryItem[] {
  return items.some(passes) ? items.filter(passes) : items;
}

/** Those with the highest count. */
function withMost(items: MemoryItem[], count: (item: MemoryItem) => number): MemoryItem[] {
  const most = Math.max(...items.map(count));
  return items.filter((item) => count(item) === most);
}

function termsIn({ words, report }: MemoryItem): Set<string> {
  return new Set(wordsOf(`${words} ${report?.title ?? ""}`).map(termOf));
}

function sameTerms(terms: string[], item: MemoryItem): number {
  const own = termsIn(item);
  return terms.filter((term) => own.has(term)).length;
}

/** Synonyms are loose, so they count only beside a word that is the same, or where they cover the whole subject. */
function sharedTerms({ subject }: Reference, item: MemoryItem): number {
  const terms = termsIn(item);
  const alike = subject.filter((term) => [term, ...synonymsOf(term)].some((one) => terms.has(one)));
  return alike.some((term) => terms.has(term)) || alike.length === subject.length ? alike.length : 0;
}

/** Of several with the same words, the latest. */
function distinct(items: MemoryItem[]): MemoryItem[] {
  const wording = (item: MemoryItem): string => wordsOf(item.report?.title ?? matterOf(item)).join(" ");
  return items.filter((item) => items.find((other) => wording(other) === wording(item)) === item);
}

/** `items` are newest first. With no date and no subject, "what did you tell me?" means the latest. */
function oneOf(items: MemoryItem[], { wants, days, subject }: Reference): Match {
  const [latest, ...others] = distinct(wants === "again" ? preferring(items, isProblem) : items);
  if (!latest) return NONE;
  const latestWillDo = wants === "answer" && !days && subject.length === 0;
  return others.length === 0 || latestWillDo ? { sure: latest, maybe: [] } : doubtful([latest, ...others]);
}

function bySubject(items: MemoryItem[], reference: Reference, { person }: Asking, isOnDate = false): Match {
  const most = Math.max(0, ...items.map((item) => sharedTerms(reference, item)));
  if (most === 0) return NONE;
  const alike = items.filter((item) => sharedTerms(reference, item) === most);
  const closest = withMost(alike, (item) => sameTerms([...reference.subject, ...reference.details], item));
  const best = preferring(closest, (item) => item.person === person);
  const fitting = best.filter(
    (item) => sameTerms(reference.subject, item) > 0 && !areToldApart(reference.text, matterOf(item)),
  );
  // With the right date, one word of the subject will do.
  const isEnough = isOnDate || most > reference.subject.length / 2 || most >= 3;
  return isEnough && fitting.length > 0 ? oneOf(fitting, reference) : doubtful(distinct(best));
}

function byDateAlone(items: MemoryItem[], reference: Reference, { person, timeZone }: Asking): Match {
  const then = within(items, reference.days, timeZone);
  const own = then.filter((item) => item.person === person);
  const match = oneOf(own, reference);
  // "The thing I reported" may be no question that they asked.
  if (match.sure && reference.wants === "again" && !isProblem(match.sure)) return doubtful([match.sure]);
  if (own.length > 0) return match;
  const near = preferring(
    within(items, reference.nearDays, timeZone),
    (item) => reference.wants !== "again" || isProblem(item),
  );
  return doubtful(distinct([...then, ...preferring(near, (item) => item.person === person)]));
}

/** `items` are those that the asker may recall, newest first. */
export function findEarlier(items: MemoryItem[], reference: Reference, asking: Asking): Match {
  const { days, nearDays, subject, wants } = reference;
  if (subject.length === 0) return byDateAlone(items, reference, asking);
  const then = within(items, days, asking.timeZone);
  const onDate = bySubject(then, reference, asking, days !== null);
  if (isAny(onDate)) return onDate;
  const near = bySubject(within(items, nearDays, asking.timeZone), reference, asking);
  if (isAny(near)) return near;
  // They may have the date wrong, or use other words for the subject.
  const { sure, maybe } = bySubject(items, reference, asking);
  if (sure || maybe.length > 0) return doubtful(sure ? [sure] : maybe);
  const sameKind = then.filter(({ topic }) => topic !== null && topic === asking.topic);
  const saysLittle = wants !== "answer" && days !== null && subject.length === 1;
  return doubtful(distinct(saysLittle && sameKind.length === 0 ? then : sameKind));
}
