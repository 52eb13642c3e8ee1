import type { Sql } from "../../infra/postgres/database.ts";

/** Of the Latin, Greek and Cyrillic alphabets. Under the C locale, Postgres knows the case only of ASCII. */
const CAPITALS = Array.from({ length: 0x530 - 0xc0 }, (_, offset) => String.fromCodePoint(0xc0 + offset))
  .filter((letter) => letter.toLowerCase() !== letter && letter.toLowerCase().length === 1)
  .join("");
const SMALL_LETTERS = [...CAPITALS].map((letter) => letter.toLowerCase()).join("");

/** SQL for a name without its case. */
export function folded(name: string): string {
  return `(case when octet_length(${name}) = length(${name}) then lower(${name})
    else translate(lower(${name}), '${CAPITALS}', '${SMALL_LETTERS}') end)`;
}

/**
 * Fills `named_accounts` with each `company` in the file that is some customer's company or name. Its `id` is null
 * where it is several customers'.
 */
export async function findNamedAccounts(sql: Sql): Promise<void> {
  await sql.query(
    `create temp table named_accounts as
     select given.company, case when min(c.id) = max(c.id) then min(c.id) end as id
     from (select distinct company from incoming where company is not null) given
     join (select id, name from customers union all select id, company from customers where company is not null) c
       on ${folded("c.name")} = ${folded("given.company")}
     group by given.company;
     analyze named_accounts`,
  );
}
