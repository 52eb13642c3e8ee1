import { head } from "../../domain/text.ts";

export const ERASED = "(erased)";

/** A name of one word, such as Will, is too often just a word in what other people wrote. */
const IDENTIFYING = /\S[ @]\S|\d{5}|\d[.-]\d|^\p{sc=Han}{3}/u;
/** A table cuts a name or an address short, and ends it with an ellipsis, somewhere between these lengths. */
const SHORTEST_CUT = 19;
const LONGEST_CUT = 60;
/** An account can have thousands of contacts, which is more than one regular expression can hold. */
const VALUES_A_PATTERN = 50;
const MOST_IN_SIEVE = 300;
const SHORTEST_PHONE = 7;
const NATIONAL_DIGITS = 10;
const PHONE_GAP = "[ ().-]{0,3}";
/** As in "+44 (0)", "0044 ", "0" or the bracket of "(202)". */
const PHONE_PREFIX = String.raw`(?:(?:\+|00)\d{1,3}${PHONE_GAP}|\d{1,3}|[+(])?(?:0${PHONE_GAP})?`;
/** Of the scripts that put spaces between words. In the others, a name can stand right beside any letter. */
const WORD_CHARACTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]`;

/** The keys in our JSON whose values a program reads: ids, chat addresses and the like. */
const MACHINE_KEY =
  /^(?:type|press|people|place|asker|owner|clearance|mimeType|timestamp|readers|setAt|id|\w+_id|\w+Ids?)$/;

/** A text can quote JSON, in which a line break is a backslash and a letter. */
const ESCAPED_SPACE = String.raw`\\[nrt]`;

function literal(text: string): string {
  return text
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replaceAll('"', String.raw`\\?"`)
    .replace(/\s+/g, String.raw`(?:\s|${ESCAPED_SPACE})+`);
}

/** A phone number's digits, however they are grouped, less a country code or zero before them. Null for any other value. */
function phonePattern(value: string): string | null {
  const digits = value.replace(/\D/g, "").replace(/^0+/, "");
  if (!/^[\d\s()+.-]+$/.test(value) || digits.length < SHORTEST_PHONE) return null;
  return [...digits.slice(-NATIONAL_DIGITS)].join(PHONE_GAP);
}

/** The value, whole or cut short, but not as part of a longer word, address or ticket number. */
function patternOf(value: string): string {
  const isAddress = value.includes("@");
  const before = isAddress ? `${WORD_CHARACTER}[._+-]?` : `${WORD_CHARACTER}|#(?=\\d)`;
  const after = isAddress ? `[.-]?${WORD_CHARACTER}` : WORD_CHARACTER;
  const forms = [`${literal(value)}(?!${after})`];
  const phone = phonePattern(value);
  if (phone) forms.push(`${PHONE_PREFIX}${phone}(?!${after})`);
  for (let length = SHORTEST_CUT; length < Math.min(value.length, LONGEST_CUT); length++)
    forms.push(`${literal(head(value, length).trimEnd())}…`);
  return `(?:(?<!${before})|(?<=${ESCAPED_SPACE}))(?:${forms.join("|")})`;
}

/** The value's start in any case, and however JSON escapes its marks. Some locales know the case only of ASCII. */
function sieveOf(value: string): string {
  return (
    phonePattern(value) ??
    head(value, SHORTEST_CUT).replace(/[^\p{L}\p{N}]+|\P{ASCII}/gu, (found) =>
      /^[\p{L}\p{N}]/u.test(found)
        ? `(?:${found}|${found.toLowerCase()}|${found.toUpperCase()})`
        : `.{0,${2 * found.length + 8}}`,
    )
  );
}

/** The ticket's words where a card lists it, as in "#41 It will not load (open)". */
function listingOf(ticketId: string): RegExp {
  return new RegExp(String.raw`(?<=#${ticketId} ).{1,60}?(?= \((?:open|in progress|resolved)\))`, "g");
}

/** A few values' mentions. Their pattern is slow to compile and to run, so a text must pass their sieve first. */
interface Search {
  sieve: RegExp;
  pattern: RegExp;
}

function searchesFor(values: string[]): Search[] {
  return Array.from({ length: Math.ceil(values.length / VALUES_A_PATTERN) }, (_, index) => {
    const few = values.slice(index * VALUES_A_PATTERN, (index + 1) * VALUES_A_PATTERN);
    return {
      sieve: new RegExp(few.map(sieveOf).join("|"), "isu"),
      pattern: new RegExp(few.map(patternOf).join("|"), "giu"),
    };
  });
}

/** Finds and strips a person's names, addresses and phone numbers in what others wrote. */
export class Mentions {
  /** Those of the values that are searched for, longest first. */
  readonly values: string[];
  /** A pattern for Postgres that every text with a mention matches, and a few others. With too many values, any text does. */
  readonly sieve: string;
  private readonly searches: Search[];
  /** The other values, which count only where one fills a cell of a table. */
  private readonly singleWords: string[];

  /** `ticketIds` are of tickets that go, but that may be listed among others which stay. */
  constructor(values: (string | null)[], ticketIds: string[] = []) {
    const given = [...new Set(values.flatMap((value) => value?.trim() || []))];
    this.values = given.filter((value) => IDENTIFYING.test(value)).sort((a, b) => b.length - a.length);
    this.singleWords = given.filter((value) => !IDENTIFYING.test(value));
    const starts = [...this.values.map(sieveOf), ...this.singleWords.map((word) => `"${sieveOf(word)}`)];
    const sieves = [...starts, ...ticketIds.map((id) => `[#"]${id}[ "]`)];
    this.sieve = sieves.length > MOST_IN_SIEVE ? "." : sieves.join("|") || "(?!)";
    const listings = ticketIds.map((id) => ({ sieve: new RegExp(`#${id} `), pattern: listingOf(id) }));
    this.searches = [...listings, ...searchesFor(this.values)];
  }

  areIn(text: string): boolean {
    return this.searches.some(({ sieve, pattern }) => sieve.test(text) && text.search(pattern) >= 0);
  }

  fill(cell: string): boolean {
    return this.singleWords.includes(cell);
  }

  /** From a text, or from the texts in a JSON value. Its keys and its shape stay as they are. */
  strip<Value>(value: Value): Value {
    if (typeof value === "string") return this.stripText(value) as Value;
    if (Array.isArray(value)) return value.map((item) => this.strip(item)) as Value;
    if (value === null || typeof value !== "object") return value;
    const entries = Object.entries(value).map(([key, item]) => [
      key,
      MACHINE_KEY.test(key) ? item : this.strip(item),
    ]);
    return Object.fromEntries(entries);
  }

  /** For a tool's arguments and results. Another system may know a person by any key, or by a phone number as a number. */
  stripEverywhere(value: unknown): unknown {
    if (typeof value === "number") return this.values.includes(String(value)) ? ERASED : value;
    if (Array.isArray(value)) return value.map((item) => this.stripEverywhere(item));
    if (value === null || typeof value !== "object") return this.strip(value);
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.strip(key), this.stripEverywhere(item)]),
    );
  }

  private stripText(text: string): string {
    return this.searches.reduce(
      (left, { sieve, pattern }) => (sieve.test(left) ? left.replace(pattern, ERASED) : left),
      text,
    );
  }
}
