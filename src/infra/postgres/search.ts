import { pageWithin } from "../../domain/paging.ts";
import type { Address } from "../../domain/people.ts";
import { otherFormsOf } from "../../domain/word-forms.ts";
import { isStopWord } from "../../domain/words.ts";
import type { Sql } from "./database.ts";

// What the searches of customers, tickets and conversations share. The migration of `search_words` says what a word is.

const MOST_TERMS = 12;
/** In a search of more words, those that nearly every text holds only decide the order. */
const SHORT_SEARCH = 3;
const PHONE = /^\+?[\d\s()./-]+$/;
const FEWEST_PHONE_DIGITS = 7;
/** The end of a phone number is the same with and without its country's code. */
const PHONE_ENDING = 9;
const NUMBER = /^(?:(?:ticket|customer|account)\s+)?#?(\d{1,10})$/i;

/** What someone has typed, ready for SQL. */
export interface Sought {
  text: string;
  /** It may be a record's id. */
  number: string | null;
  /** It may be an external id, in any of these spellings. */
  spellings: string[];
  /** It may be the address of a person or a channel. */
  addresses: Address[];
  /** A tsquery for each thing typed. A record must match all, each in any of its texts. */
  terms: string[];
  /** A tsquery for one text that has all of it. */
  all: string;
  /** The same, in whole words. */
  whole: string;
}

export interface PageWanted {
  /** From 1. */
  page: number;
  pageSize: number;
}

export interface PageOf<Row> extends PageWanted {
  rows: Row[];
  total: number;
}

/**
 * A word matches any that starts with it, unless it is among `complete`, and its other forms, unless it is among
 * `asSpelt`. `search_words` leaves no quote or backslash in one.
 */
function allOf(words: string[], complete: string[] = [], asSpelt: string[] = []): string {
  const isImplied = (word: string): boolean =>
    words.some((other) => other !== word && other.startsWith(word));
  return words
    .flatMap((word) => {
      if (complete.includes(word)) return `'${word}'`;
      if (isImplied(word)) return [];
      const forms = asSpelt.includes(word) ? [] : otherFormsOf(word);
      return `(${[`'${word}':*`, ...forms.map((form) => `'${form}'`)].join(" | ")})`;
    })
    .join(" & ");
}

function phoneTerm(text: string, words: string[]): string | null {
  const digits = text.replace(/\D/g, "");
  if (!PHONE.test(text) || digits.length < FEWEST_PHONE_DIGITS) return null;
  return `${allOf(words)} | '${digits.replace(/^0(?=\d{7})/, "").slice(-PHONE_ENDING)}':*`;
}

function withoutCommonWords(typed: string[][]): string[][] {
  const telling = typed.filter((words) => !words.every((word) => isStopWord(word) || /^[a-z]$/.test(word)));
  return typed.length > SHORT_SEARCH && telling.length > 0 ? telling : typed;
}

/** A bare id, such as U024BE7LH, is tried as an address on each of `platforms`. */
export async function readSought(sql: Sql, text: string, platforms: string[]): Promise<Sought> {
  // Only the end of an email address can still be being typed, so ann@acme.com does not find anna@acme.com.
  const { rows } = await sql.query<{ piece: string; words: string[]; complete: string[] | null }>(
    `select piece, tsvector_to_array(search_words(piece)) as words,
            tsvector_to_array(search_words(substring(piece from '^.*@(?:.*[.])?'))) as complete
     from unnest($1::text[]) piece`,
    [text.split(/\s+/)],
  );
  const complete = rows.flatMap((row) => row.complete ?? []);
  const inAddresses = rows.flatMap(({ piece, words }) => (piece.includes("@") ? words : []));
  const startsOf = (words: string[]): string => allOf(words, complete, inAddresses);
  const typed = rows.map(({ words }) => words).filter((words) => words.length > 0);
  const phone = phoneTerm(text, typed.flat());
  const number = NUMBER.exec(text)?.[1] ?? null;
  const spellings = [...new Set([text, text.toUpperCase(), text.toLowerCase(), number ?? text])];
  return {
    text,
    number,
    spellings,
    addresses: spellings.flatMap((id) => [id, ...platforms.map((platform) => `${platform}:${id}`)]),
    terms: phone ? [phone] : [...new Set(withoutCommonWords(typed).map(startsOf))].slice(0, MOST_TERMS),
    all: phone ?? startsOf(typed.flat()),
    whole: allOf(typed.flat(), typed.flat()),
  };
}

/** A statement's values, for one that is put together from pieces. */
export class Values {
  readonly list: unknown[] = [];

  /** Returns the placeholder. */
  add(value: unknown, type: string): string {
    return `$${this.list.push(value)}::${type}`;
  }

  /** Postgres warns of an empty tsquery. Null matches nothing just as well. */
  query(term: string): string {
    return this.add(term || null, "tsquery");
  }
}

/** In SQL: the ids that `idsWith` gives for every term. With no terms there are none. */
export function withEveryTerm(values: Values, terms: string[], idsWith: (term: string) => string): string {
  const [first = "", ...others] = terms;
  const sets = [first, ...others].map(
    (term) => `select distinct * from (${idsWith(values.query(term))}) ids`,
  );
  return sets.join(" intersect ");
}

/**
 * One page of the `found` query, which has an `id`. `orderBy` may use its columns and `total`. `details` is the final
 * select, from `page`, so that it runs for that page's rows alone.
 */
export async function pageOf<Row extends object>(
  sql: Sql,
  values: Values,
  { found, orderBy, details }: { found: string; orderBy: string; details: string },
  { page, pageSize }: PageWanted,
): Promise<PageOf<Row>> {
  const size = values.add(pageSize, "int");
  const { rows } = await sql.query<Row & { total: number }>({
    text: `with found as materialized (${found}),
      counted as (select count(*)::int as total from found),
      sliced as (
        select found.*, total from found, counted order by ${orderBy} limit ${size}
        offset (select least(${values.add(page - 1, "bigint")}, greatest(total - 1, 0) / ${size}) * ${size} from counted)),
      page as materialized (select *, row_number() over () as place from sliced)
      ${details} order by page.place`,
    values: values.list,
  });
  const total = rows[0]?.total ?? 0;
  return { rows, total, pageSize, page: pageWithin(page, total, pageSize) };
}
