import { Refused } from "../domain/errors.ts";
import { truncate } from "../domain/text.ts";
import { maybeOne, one, type Sql, type Transaction } from "../infra/postgres/database.ts";
import { hostIn, readDomain } from "./domain-names.ts";
import { requireCustomer } from "./store.ts";

function quoted(written: string): string {
  return `“${truncate(written.trim(), 80)}”`;
}

/** Returns the domain as it is stored. One that the account has already is no error. */
export async function addDomain(tx: Transaction, customerId: number, written: string): Promise<string> {
  await requireCustomer(tx, customerId);
  const reading = readDomain(written);
  if ("problem" in reading)
    throw new Refused(`${quoted(written)} ${reading.problem}, so I've changed nothing.`);
  // The update changes nothing, but returns the holder, also one that is being added at this moment.
  const holder = await one<{ customer_id: number }>(
    tx,
    `insert into customer_domains (domain, customer_id) values ($1, $2)
     on conflict (domain) do update set domain = excluded.domain returning customer_id`,
    [reading.domain, customerId],
  );
  if (holder.customer_id === customerId) return reading.domain;
  throw new Refused(`${reading.domain} belongs to customer ${holder.customer_id}, so I've changed nothing.`);
}

/** Returns the domain as it was stored. The links that were made through it stay. */
export async function removeDomain(tx: Transaction, customerId: number, written: string): Promise<string> {
  await requireCustomer(tx, customerId);
  const removed = await maybeOne<{ domain: string }>(
    tx,
    "delete from customer_domains where domain = $1 and customer_id = $2 returning domain",
    [hostIn(written), customerId],
  );
  if (removed) return removed.domain;
  throw new Refused(`Customer ${customerId} has no domain ${quoted(written)}, so I've changed nothing.`);
}

export async function domainsOf(sql: Sql, customerId: number): Promise<string[]> {
  const query = "select domain from customer_domains where customer_id = $1 order by domain";
  return (await sql.query<{ domain: string }>(query, [customerId])).rows.map(({ domain }) => domain);
}

/** Only the very domain counts, since a subdomain may be let to someone else. It proves nothing about who writes. */
export async function customerOfDomain(sql: Sql, domainOrEmail: string): Promise<number | null> {
  // Read as a web address, "acme.com/@evil.com" would have the host acme.com.
  const host = hostIn(domainOrEmail.slice(domainOrEmail.lastIndexOf("@") + 1));
  const query = "select customer_id from customer_domains where domain = $1";
  return (await maybeOne<{ customer_id: number }>(sql, query, [host]))?.customer_id ?? null;
}
