import { Refused } from "../domain/errors.ts";
import type { Customer } from "../domain/records.ts";
import { truncate } from "../domain/text.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { maybeOne } from "../infra/postgres/database.ts";
import { listCustomers, requireCustomer } from "./store.ts";

export function accountName({ company, name }: Pick<Customer, "company" | "name">): string {
  return company || name;
}

export async function accountNames(sql: Sql, ids: number[]): Promise<Map<number, string>> {
  const { rows } = await sql.query<Customer>("select id, name, company from customers where id = any($1)", [
    ids,
  ]);
  return new Map(rows.map((customer) => [customer.id, accountName(customer)]));
}

export async function hasOwnedAccounts(sql: Sql): Promise<boolean> {
  return (await maybeOne(sql, "select from customers where owner is not null limit 1", [])) !== null;
}

const CHOICES_LISTED = 5;

/** The one account that staff mean by an id, a name, a company, an address or a domain. It never guesses between two. */
export async function accountNamed(sql: Sql, written: string): Promise<Customer> {
  const typed = written.trim().replace(/^["“]|["”]$/g, "");
  const id = /^(?:customer )?#?(\d{1,10})$/i.exec(typed)?.[1];
  if (id) return requireCustomer(sql, Number(id));
  const { data, total } = typed ? await listCustomers(sql, { query: typed }) : { data: [], total: 0 };
  const isExactly = ({ name, company }: Customer): boolean =>
    [name, company].some((one) => one?.toLowerCase() === typed.toLowerCase());
  const exact = data.filter(isExactly);
  const [only, ...others] = exact.length > 0 ? exact : data;
  if (!only)
    throw new Refused(`I can't find a customer called “${truncate(typed, 80)}”, so I've changed nothing.`);
  if (others.length === 0 && total === data.length) return only;
  const choices = [only, ...others].slice(0, CHOICES_LISTED).map((one) => `${accountName(one)} (${one.id})`);
  throw new Refused(
    `More than one customer fits “${truncate(typed, 80)}”, so I've changed nothing. Give the id: ${choices.join(", ")}.`,
  );
}
