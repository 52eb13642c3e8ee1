import type { Customer } from "../../domain/records.ts";
import { isStopWord } from "../../domain/words.ts";
import type { Sql } from "../../infra/postgres/database.ts";

const WORDS_READ = 60;
const LONGEST_NAME_WORDS = 5;
const MOST_ACCOUNTS = 6;

const WORD = /[\p{L}\p{N}]+(?:[-&.][\p{L}\p{N}]+)*/gu;
const NUMBERED = /\b(?:customer|account) #?(\d{1,9})\b/gi;

export type NamedAccount = Pick<Customer, "id" | "name" | "company">;

function plain(name: string): string {
  return (name.match(WORD) ?? []).join(" ").toLowerCase();
}

/** Runs of words that could be a name. One word alone counts if it opens the text or has a capital. */
function phrasesIn(text: string): string[] {
  const words = (text.match(WORD) ?? []).slice(0, WORDS_READ);
  return words.flatMap((word, start) => {
    const standsAlone = (start === 0 || word !== word.toLowerCase()) && !isStopWord(word.toLowerCase());
    const lengths = Array.from({ length: LONGEST_NAME_WORDS }, (_, index) => index + 1);
    return lengths
      .filter((length) => (length > 1 || standsAlone) && start + length <= words.length)
      .map((length) => plain(words.slice(start, start + length).join(" ")));
  });
}

/** The longest of the phrases that is the person's name, or that the company's name begins with. */
function phraseNaming({ name, company }: NamedAccount, phrases: string[]): string | undefined {
  return phrases
    .filter((phrase) => plain(name) === phrase || `${plain(company ?? "")} `.startsWith(`${phrase} `))
    .sort((a, b) => b.length - a.length)[0];
}

/** Every account that a sentence may mean, by its number or its name. "Acme Labs" does not also mean Acme Corp. */
export async function accountsNamedIn(sql: Sql, text: string): Promise<NamedAccount[]> {
  const ids = [...text.matchAll(NUMBERED)].map(([, id]) => Number(id));
  const phrases = phrasesIn(text);
  const firstWords = [...new Set(phrases.map((phrase) => phrase.split(" ")[0]))];
  const { rows } = await sql.query<NamedAccount>(
    `select id, name, company from customers
     where id = any($1) or rtrim(lower(split_part(company, ' ', 1)), '.,') = any($2)
        or rtrim(lower(split_part(name, ' ', 1)), '.,') = any($2)
     order by id`,
    [ids, firstWords],
  );
  const named = rows.map((account) => ({ account, phrase: phraseNaming(account, phrases) }));
  const found = [...new Set(named.flatMap(({ phrase }) => phrase ?? []))];
  const isPartOfLonger = (phrase: string): boolean => found.some((other) => other.startsWith(`${phrase} `));
  return named
    .filter(({ account, phrase }) => ids.includes(account.id) || (phrase && !isPartOfLonger(phrase)))
    .map(({ account }) => account)
    .slice(0, MOST_ACCOUNTS);
}

/** Accounts' names and companies that stand in a text as they are on record. One word alone may be an ordinary one. */
export async function namesOfAccountsIn(sql: Sql, text: string): Promise<string[]> {
  const { rows } = await sql.query<{ value: string }>(
    `select distinct value from customers, unnest(array[name, company]) as value
     where value like '% %' and strpos($1, value) > 0`,
    [text],
  );
  return rows.map(({ value }) => value);
}
