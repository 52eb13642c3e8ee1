import type { Sql } from "../infra/postgres/database.ts";
import { findContactByEmail } from "./contacts.ts";
import { findCustomerByEmail } from "./store.ts";

/** Whom an email address stands for. */
export interface Addressee {
  customerId: number;
  /** Null for the account's own address. */
  contactId: number | null;
  /** As it is stored, which is where mail may go. */
  email: string;
}

/** The contact with this address, or else the one customer that has it. Its domain counts for nothing. */
export async function findAddressee(sql: Sql, email: string): Promise<Addressee | null> {
  const contact = await findContactByEmail(sql, email);
  if (contact?.email) return { customerId: contact.customer_id, contactId: contact.id, email: contact.email };
  const customer = await findCustomerByEmail(sql, email);
  return customer?.email ? { customerId: customer.id, contactId: null, email: customer.email } : null;
}
