import { type Address, splitAddress } from "../domain/people.ts";
import { WEB, webChatOf } from "../domain/web.ts";
import { lockKey, maybeOne, type Sql, type Transaction } from "../infra/postgres/database.ts";
import { conversationAt } from "../messaging/conversations.ts";
import { type Actor, COMMAND_LINE } from "../tickets/actor.ts";
import type { HandlingCommands } from "../tickets/handling.ts";
import { audit } from "../tools/audit.ts";

export interface NewLink {
  who: Address;
  customerId: number;
  /** One of that customer's contacts. Without it, a link to the same customer keeps the one that it has. */
  contactId?: number | null | undefined;
}

/** What a link and its end do to a guest's tickets. */
export type GuestCommands = Pick<HandlingCommands, "adoptGuestTickets" | "returnGuestTickets">;

const MOST_LINKED_CHATS = 20;
const IS_SAME_CUSTOMER = "links.customer_id = excluded.customer_id";

/** For whoever checks that an address is free before they link it. */
export function lockLink(tx: Transaction, who: Address): Promise<void> {
  return lockKey(tx, `link of ${who}`);
}

/** For a web chat's guest: notes whose they were, and takes back the tickets that followed them into that customer's chat. */
async function endSharedHistory(
  tx: Transaction,
  tickets: GuestCommands,
  actor: Actor,
  { who, customerId }: NewLink,
): Promise<void> {
  const { platform, id } = splitAddress(who);
  const chat = platform === WEB && (await conversationAt(tx, webChatOf(id)));
  if (!chat) return;
  await tx.query(
    "insert into former_links (address, customer_id, conversation_id) values ($1, $2, $3) on conflict do nothing",
    [who, customerId, chat.id],
  );
  await tickets.returnGuestTickets(tx, actor, who);
}

/** Links a person or a channel, and records who did. What a guest has opened goes with them. */
export async function link(
  tx: Transaction,
  tickets: GuestCommands,
  actor: Actor,
  { who, customerId, contactId }: NewLink,
): Promise<void> {
  const earlier = await findLink(tx, who);
  await tx.query(
    `insert into links (address, customer_id, contact_id, sees_all, is_proved) values ($1, $2, $3, false, $4)
     on conflict (address) do update set customer_id = excluded.customer_id,
       contact_id = coalesce(excluded.contact_id, case when ${IS_SAME_CUSTOMER} then links.contact_id end),
       created_at = case when ${IS_SAME_CUSTOMER} then links.created_at else now() end,
       sees_all = links.sees_all and ${IS_SAME_CUSTOMER},
       is_proved = excluded.is_proved or links.is_proved and ${IS_SAME_CUSTOMER}
         and coalesce(excluded.contact_id, links.contact_id) is not distinct from links.contact_id`,
    [who, customerId, contactId, actor.person?.id === who],
  );
  if (earlier && (earlier.customerId !== customerId || contactId))
    await endSharedHistory(tx, tickets, actor, { who, customerId: earlier.customerId });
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
export async function unlink(tx: Transaction, tickets: GuestCommands, who: Address): Promise<boolean> {
  const ended = await maybeOne<NewLink>(
    tx,
    `delete from links where address = $1 returning address as who, customer_id as "customerId"`,
    [who],
  );
  if (!ended) return false;
  await endSharedHistory(tx, tickets, COMMAND_LINE, ended);
  await audit(tx, { actor: "command line", action: "unlink", subject: who });
  return true;
}

export async function addressesOfContact(sql: Sql, contactId: number): Promise<Address[]> {
  const query = "select address from links where contact_id = $1 order by address";
  return (await sql.query<{ address: Address }>(query, [contactId])).rows.map(({ address }) => address);
}

/**
 * Those with this prefix who are linked as the account itself, not as one of its contacts, and have never been another
 * account's. With `hold`, their links stay until the transaction ends.
 */
export async function linkedAsAccount(
  sql: Sql,
  customerId: number,
  prefix: string,
  { hold = false } = {},
): Promise<Address[]> {
  const { rows } = await sql.query<{ address: Address }>(
    `select address from links where customer_id = $1 and contact_id is null and starts_with(address, $2)
       and not exists (select from former_links former where former.address = links.address and former.customer_id <> $1)
     order by created_at desc limit ${MOST_LINKED_CHATS} ${hold ? "for share" : ""}`,
    [customerId, prefix],
  );
  return rows.map(({ address }) => address);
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
  /** They made it themselves, with a mailed code or by signing in. */
  isProved: boolean;
}

export function findLink(sql: Sql, person: Address): Promise<Link | null> {
  return maybeOne<Link>(
    sql,
    `select customer_id as "customerId", contact_id as "contactId", sees_all as "seesAll", is_proved as "isProved"
     from links where address = $1`,
    [person],
  );
}
