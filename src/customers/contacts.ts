import { Refused } from "../domain/errors.ts";
import { isPhoneNumber } from "../domain/phones.ts";
import type { Contact } from "../domain/records.ts";
import { truncate } from "../domain/text.ts";
import { lockKey, maybeOne, one, type Sql, type Transaction } from "../infra/postgres/database.ts";
import { isEmailAddress } from "./email-address.ts";
import { customersWithEmail, requireCustomer } from "./store.ts";

const COLUMNS = "id, customer_id, name, email, phone, external_id";
const LONGEST_DETAIL = 254;

export type ContactDetails = { [Field in "name" | "email" | "phone"]?: string | undefined };

function checked(given: ContactDetails): ContactDetails {
  const [name, email, phone] = [given.name, given.email, given.phone].map(
    (text) => text?.trim() || undefined,
  );
  const details = [name, email, phone].filter((text) => text !== undefined);
  if (details.length === 0) throw new Refused("A contact needs a name, an email address or a phone number.");
  if (details.some((text) => text.length > LONGEST_DETAIL))
    throw new Refused(
      `A contact's name, address or phone number can have ${LONGEST_DETAIL} characters at most.`,
    );
  if (email && !isEmailAddress(email)) throw new Refused(`“${truncate(email, 80)}” is not an email address.`);
  if (phone && !isPhoneNumber(phone)) throw new Refused(`“${truncate(phone, 80)}” is not a phone number.`);
  return { name, email, phone };
}

/** The account's contact with this address. One that has no address is known by its name, or else its phone number. */
function findSame(
  sql: Sql,
  customerId: number,
  { name, email, phone }: ContactDetails,
): Promise<Contact | null> {
  return maybeOne<Contact>(
    sql,
    `select ${COLUMNS} from contacts
     where customer_id = $1
       and coalesce(lower(email) = lower($3), lower(name) = lower($2) and coalesce(phone = $4, true), phone = $4)
     order by lower(email) = lower($3) desc nulls last, id limit 1`,
    [customerId, name, email, phone],
  );
}

/** A repeat updates the contact that exists. */
export async function addContact(
  tx: Transaction,
  customerId: number,
  given: ContactDetails,
): Promise<Contact> {
  await requireCustomer(tx, customerId);
  const details = checked(given);
  const { name, email, phone } = details;
  await lockKey(tx, `contact ${email?.toLowerCase() ?? customerId}`);
  const other = email && (await customersWithEmail(tx, email)).find((id) => id !== customerId);
  if (typeof other === "number")
    throw new Refused(`${email} belongs to customer ${other}, so I've changed nothing.`);

  const same = await findSame(tx, customerId, details);
  return one<Contact>(
    tx,
    same
      ? `update contacts set name = coalesce($2, name), email = coalesce(email, $3), phone = coalesce($4, phone),
           updated_at = now() where id = $1 returning ${COLUMNS}`
      : `insert into contacts (customer_id, name, email, phone) values ($1, $2, $3, $4) returning ${COLUMNS}`,
    [same?.id ?? customerId, name, email, phone],
  );
}

/** Oldest first. */
export async function contactsOf(sql: Sql, customerId: number): Promise<Contact[]> {
  const query = `select ${COLUMNS} from contacts where customer_id = $1 order by id`;
  return (await sql.query<Contact>(query, [customerId])).rows;
}

export function findContact(sql: Sql, id: number): Promise<Contact | null> {
  return maybeOne<Contact>(sql, `select ${COLUMNS} from contacts where id = $1`, [id]);
}

export function findContactByEmail(sql: Sql, email: string): Promise<Contact | null> {
  const query = `select ${COLUMNS} from contacts where lower(email) = lower($1)`;
  return maybeOne<Contact>(sql, query, [email.trim()]);
}
