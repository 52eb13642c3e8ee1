import { Refused } from "../domain/errors.ts";
import type { Customer, CustomerStatus } from "../domain/records.ts";
import type { Page } from "../domain/tools.ts";
import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";
import { Conditions, listPage, type Paging } from "../infra/postgres/listing.ts";

const CUSTOMER_COLUMNS =
  "c.id, c.name, c.email, c.phone, c.company, c.tier, c.status, c.external_id, c.owner, c.created_at, c.updated_at";

// As arrays, the accounts that are found through their contacts and domains leave the customers' own indexes in use.
const HOLDS_PART = `searchable(c.name, c.email, c.company, c.phone, c.external_id) ilike any(?)
  or c.id = any(array(
    select customer_id from contacts where searchable(name, email, null, phone, external_id) ilike any(?)
    union select customer_id from customer_domains where '@' || domain ilike any(?)))`;
const HAS_WHOLE = `lower(c.name) = lower(?) or lower(c.email) = lower(?)
  or c.id = any(array(select customer_id from contacts where lower(name) = lower(?) or lower(email) = lower(?)))`;

export interface CustomerFilter extends Paging {
  status?: CustomerStatus | undefined;
  tier?: string | undefined;
  query?: string | undefined;
}

export type CustomerChanges = {
  [Field in "name" | "email" | "phone" | "status"]?: Customer[Field] | undefined;
};

export function findCustomer(sql: Sql, id: number): Promise<Customer | null> {
  return maybeOne<Customer>(sql, `select ${CUSTOMER_COLUMNS} from customers c where id = $1::bigint`, [id]);
}

export async function requireCustomer(sql: Sql, id: number): Promise<Customer> {
  const customer = await findCustomer(sql, id);
  if (!customer) throw new Refused(`There is no customer ${id}.`);
  return customer;
}

/** Under the C locale, ILIKE ignores the case of ASCII letters only, so the usual spellings are listed. */
function likePatterns(query: string): string[] {
  const lower = query.toLowerCase();
  const capitalised = lower.replace(/(?<!\p{L})\p{L}/gu, (letter) => letter.toUpperCase());
  const spellings = new Set(
    /^\p{ASCII}*$/u.test(query) ? [query] : [query, lower, capitalised, query.toUpperCase()],
  );
  return [...spellings].map((spelling) => `%${spelling.replace(/[\\%_]/g, "\\$&")}%`);
}

function customerConditions({ status, tier, query }: CustomerFilter): Conditions {
  return new Conditions()
    .add("c.status = ?", status)
    .add("c.tier = lower(?)", tier)
    .add(HOLDS_PART, query && likePatterns(query));
}

/** A query that is someone's whole name or address finds only them. Any other is looked for inside the fields. */
export async function listCustomers(sql: Sql, filter: CustomerFilter): Promise<Page<Customer>> {
  const list = (where: Conditions): Promise<Page<Customer>> =>
    listPage<Customer>(
      sql,
      { columns: CUSTOMER_COLUMNS, from: "customers c", where, orderBy: "c.id" },
      filter,
    );
  const { query, ...rest } = filter;
  const isWhole = query !== undefined && /[ @]/.test(query);
  const exact = isWhole && (await list(customerConditions(rest).add(HAS_WHOLE, query)));
  return exact && exact.total > 0 ? exact : list(customerConditions(filter));
}

export function listCustomersWithOpenTickets(sql: Sql, filter: CustomerFilter): Promise<Page<Customer>> {
  const open = "from unresolved_tickets where customer_id = c.id";
  const listing = {
    columns: `${CUSTOMER_COLUMNS}, (select count(*)::int ${open}) as open_tickets`,
    from: "customers c",
    where: customerConditions(filter).always(`exists (select ${open})`),
    orderBy: "c.id",
  };
  return listPage<Customer>(sql, listing, filter);
}

export function updateCustomer(
  sql: Sql,
  id: number,
  { name, email, phone, status }: CustomerChanges,
): Promise<Customer> {
  return one<Customer>(
    sql,
    `update customers c
     set name = coalesce($2, name), email = coalesce($3, email), phone = coalesce($4, phone),
         status = coalesce($5, status), updated_at = now()
     where id = $1 returning ${CUSTOMER_COLUMNS}`,
    [id, name, email, phone, status],
  );
}

/** Null, or blank text, leaves the account with no owner. */
export async function setOwner(sql: Sql, id: number, owner: string | null): Promise<Customer> {
  await requireCustomer(sql, id);
  return one<Customer>(
    sql,
    `update customers c set owner = $2, updated_at = now() where id = $1 returning ${CUSTOMER_COLUMNS}`,
    [id, owner?.trim() || null],
  );
}

/** Null unless exactly one customer has this address. */
export async function findCustomerByEmail(sql: Sql, email: string): Promise<Customer | null> {
  const { rows } = await sql.query<Customer>(
    `select ${CUSTOMER_COLUMNS} from customers c where lower(email) = lower($1) limit 2`,
    [email],
  );
  return rows.length === 1 ? (rows[0] ?? null) : null;
}

/** Those that have the address themselves, or on a contact. */
export async function customersWithEmail(sql: Sql, email: string): Promise<number[]> {
  const query = `select id from customers where lower(email) = lower($1)
    union select customer_id from contacts where lower(email) = lower($1) order by id`;
  return (await sql.query<{ id: number }>(query, [email])).rows.map(({ id }) => id);
}

export async function findCustomerId(
  sql: Sql,
  { id = "", external_id }: { id?: string; external_id?: string },
): Promise<number | null> {
  const query = "select id from customers where id = $1::bigint or external_id = $2";
  return (
    (await maybeOne<{ id: number }>(sql, query, [/^\d{1,10}$/.test(id) ? id : null, external_id]))?.id ?? null
  );
}

/** Undefined for a guest. */
export async function tierOf(sql: Sql, id: number | null): Promise<string | undefined> {
  return id === null ? undefined : (await findCustomer(sql, id))?.tier;
}

export async function tiersOf(sql: Sql, ids: number[]): Promise<Map<number, string>> {
  const { rows } = await sql.query<Pick<Customer, "id" | "tier">>(
    "select id, tier from customers where id = any($1)",
    [ids],
  );
  return new Map(rows.map(({ id, tier }) => [id, tier]));
}

export async function hasCustomers(sql: Sql): Promise<boolean> {
  return (await maybeOne(sql, "select from customers limit 1")) !== null;
}
