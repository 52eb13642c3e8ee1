import type { Contact, Customer } from "../domain/records.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { PageOf, PageWanted, Sought } from "../infra/postgres/search.ts";
import { pageOf, Values, withEveryTerm } from "../infra/postgres/search.ts";

export interface CustomerHit extends Omit<Customer, "created_at" | "updated_at"> {
  isExact: boolean;
  /** One of its domains that matches. */
  domain: string | null;
}

export interface ContactHit extends Contact {
  isExact: boolean;
  account_name: string;
}

/** The accounts that the search names outright, each with what named it: a `contact`, a `link`, or its `own` field. */
export type NamedAccounts = Map<number, "own" | "contact" | "link">;

const CONTACT_DETAILS = `select t.id, t.customer_id, t.name, t.email, t.phone, t.external_id, c.name as account_name,
    page.total, page.rank < 2 as "isExact"
  from page join contacts t using (id) join customers c on c.id = t.customer_id`;

export async function accountsNamed(sql: Sql, sought: Sought): Promise<NamedAccounts> {
  const { rows } = await sql.query<{ id: number; by: "own" | "contact" | "link" }>(
    `select customer_id as id, 'link' as by from linked_addresses where address = any($4)
     union all select customer_id, 'contact' from contacts where lower(email) = lower($1) or external_id = any($3)
     union all select customer_id, 'own' from customer_domains where domain = ltrim(lower($1), '@')
     union all select id, 'own' from customers where id = $2::bigint or lower(email) = lower($1) or external_id = any($3)`,
    [sought.text, sought.number, sought.spellings, sought.addresses],
  );
  return new Map(rows.map(({ id, by }) => [id, by]));
}

/** In SQL: the column holds the words sought and no others. Its length spares most rows the comparison. */
function isWhole(column: string, text: string): string {
  return `case when abs(length(${column}) - length(${text})) < 4 then search_words(${column}) = search_words(${text}) end`;
}

/** Those that are named come first, then whole names, whole words, and starts of words. An empty search finds all. */
export function searchCustomers(
  sql: Sql,
  sought: Sought,
  named: NamedAccounts,
  wanted: PageWanted,
): Promise<PageOf<CustomerHit>> {
  const values = new Values();
  const withWords = (term: string): string => `select customer_id from customer_words where words @@ ${term}`;
  function hits(): string {
    const text = values.add(sought.text, "text");
    return `select id, min(rank) as rank from (
        select unnest(${values.add([...named.keys()], "int[]")}) as id, 0 as rank
        union all select id, case when ${isWhole("name", text)} or ${isWhole("company", text)} then 1 else 2 end
          from customers where id in (${withWords(values.query(sought.whole))})
        union all select *, 3 from (${withEveryTerm(values, sought.terms, withWords)}) every
      ) hits group by id`;
  }
  const found = sought.text ? hits() : "select id, 3 as rank from customers";
  const details = `select c.id, name, email, phone, company, tier, status, external_id, page.total, page.rank < 2 as "isExact",
      (select min(domain) from customer_domains
       where customer_id = c.id and search_words(domain) @@ ${values.query(sought.terms.join(" | "))}) as domain
    from page join customers c using (id)`;
  return pageOf(sql, values, { found, orderBy: "rank, id", details }, wanted);
}

/** A contact is also found by the words of their account. */
export function searchContacts(sql: Sql, sought: Sought, wanted: PageWanted): Promise<PageOf<ContactHit>> {
  const values = new Values();
  const own = (term: string): string => `select contact_id from contact_words where words @@ ${term}`;
  const withAccount = (term: string): string => `${own(term)}
    union all select id from contacts where customer_id in (select customer_id from customer_words where words @@ ${term})`;
  function hits(): string {
    const text = values.add(sought.text, "text");
    return `select id, min(rank) as rank from (
        select id, 0 as rank from contacts
          where lower(email) = lower(${text}) or external_id = any(${values.add(sought.spellings, "text[]")})
        union all select contact_id, 0 from linked_addresses
          where address = any(${values.add(sought.addresses, "text[]")}) and contact_id is not null
        union all select id, case when ${isWhole("name", text)} then 1 else 2 end
          from contacts where id in (${own(values.query(sought.whole))})
        union all select *, 3 from (${own(values.query(sought.all))}) own
        union all select *, 4 from (${withEveryTerm(values, sought.terms, withAccount)}) every
      ) hits group by id`;
  }
  const found = sought.text ? hits() : "select id, 4 as rank from contacts";
  return pageOf(sql, values, { found, orderBy: "rank, id", details: CONTACT_DETAILS }, wanted);
}

export function contactsOfAccount(
  sql: Sql,
  customerId: number,
  wanted: PageWanted,
): Promise<PageOf<ContactHit>> {
  const values = new Values();
  const found = `select id, 4 as rank from contacts where customer_id = ${values.add(customerId, "int")}`;
  return pageOf(sql, values, { found, orderBy: "id", details: CONTACT_DETAILS }, wanted);
}

export async function customersById(
  sql: Sql,
  ids: number[],
): Promise<Map<number, Pick<Customer, "id" | "name" | "company">>> {
  const { rows } = await sql.query<Customer>("select id, name, company from customers where id = any($1)", [
    ids,
  ]);
  return new Map(rows.map((customer) => [customer.id, customer]));
}

/** The names of the contacts that these chat addresses are linked to. */
export async function contactNames(sql: Sql, addresses: string[]): Promise<[string, string][]> {
  const { rows } = await sql.query<{ address: string; name: string }>(
    `select address, name from linked_addresses join contacts on contacts.id = contact_id
     where address = any($1) and name is not null`,
    [addresses],
  );
  return rows.map(({ address, name }) => [address, name]);
}

/** The names of the accounts that these chat addresses are linked to. A contact is not the account, and goes by their email address. */
export async function linkedAccountNames(sql: Sql, addresses: string[]): Promise<[string, string][]> {
  const { rows } = await sql.query<{ address: string; name: string }>(
    `select address, coalesce(contacts.email, customers.name) as name from linked_addresses linked
     join customers on customers.id = linked.customer_id left join contacts on contacts.id = contact_id where address = any($1)`,
    [addresses],
  );
  return rows.map(({ address, name }) => [address, name]);
}
