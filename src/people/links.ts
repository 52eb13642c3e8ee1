import type { Address } from "../domain/people.ts";
import { lockKey, maybeOne, type Sql, type Transaction } from "../infra/postgres/database.ts";
import type { Actor } from "../tickets/actor.ts";
import type { HandlingCommands } from "../tickets/handling.ts";
import { audit } from "../tools/audit.ts";

export interface NewLink {
  who: Address;
  customerId: number;
  /** One of that customer's contacts. Without it, a link to the same customer keeps the one that it has. */
  contactId?: number | null | undefined;
}

const IS_SAME_CUSTOMER = "links.customer_id = excluded.customer_id";

/** For whoever checks that an address is free before they link it. */
export function lockLink(tx: Transaction, who: Address): Promise<void> {
  return lockKey(tx, `link of ${who}`);
}

/** Links a person or a channel, and records who did. What a guest has opened goes with them. */
export async function link(
  tx: Transaction,
  tickets: Pick<HandlingCommands, "adoptGuestTickets">,
  actor: Actor,
  { who, customerId, contactId }: NewLink,
): Promise<void> {
  await tx.query(
    `insert into links (address, customer_id, contact_id, sees_all) values ($1, $2, $3, false)
     on conflict (address) do update set customer_id = excluded.customer_id,
       contact_id = coalesce(excluded.contact_id, case when ${IS_SAME_CUSTOMER} then links.contact_id end),
       created_at = case when ${IS_SAME_CUSTOMER} then links.created_at else now() end,
       sees_all = links.sees_all and ${IS_SAME_CUSTOMER}`,
    [who, customerId, contactId],
  );
  await tickets.adoptGuestTickets(tx, actor, { guest: who, customerId });
  const args = { customer_id: customerId, contact_id: contactId ?? null };
  await audit(tx, { actor: actor.person ?? "command line", action: "link", subject: who, args });
}

/** For a channel that has a new id. A link that the new id has already is the later one, and stays. */
export async function moveLink(sql: Sql, from: Address, to: Address): Promise<void> {
  const { rowCount } = await sql.query(
    "update links set address = $2 where address = $1 and not exists (select from links where address = $2)",
    [from, to],
  );
  await sql.query("delete from links where address = $1", [from]);
  if (rowCount) await audit(sql, { actor: "platform", action: "link", subject: to });
}

/** False when there was no link. */
export async function unlink(sql: Sql, who: Address): Promise<boolean> {
  const { rowCount } = await sql.query("delete from links where address = $1", [who]);
  if (rowCount) await audit(sql, { actor: "command line", action: "unlink", subject: who });
  return Boolean(rowCount);
}

export async function addressesOfContact(sql: Sql, contactId: number): Promise<Address[]> {
  const query = "select address from links where contact_id = $1 order by address";
  return (await sql.query<{ address: Address }>(query, [contactId])).rows.map(({ address }) => address);
}

/** Never cached, so that a link or its removal takes effect with the next message. */
export async function linkedCustomers(sql: Sql, addresses: Address[]): Promise<Map<Address, number>> {
  const { rows } = await sql.query<{ address: Address; customer_id: number }>(
    "select address, customer_id from links where address = any($1)",
    [addresses],
  );
  return new Map(rows.map((row) => [row.address, row.customer_id]));
}

export interface Link {
  customerId: number;
  contactId: number | null;
  /** It was made before accounts had contacts, and reaches all of the account's tickets. */
  seesAll: boolean;
}

export function findLink(sql: Sql, person: Address): Promise<Link | null> {
  return maybeOne<Link>(
    sql,
    `select customer_id as "customerId", contact_id as "contactId", sees_all as "seesAll" from links where address = $1`,
    [person],
  );
}
