import type { Customer } from "../domain/records.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { contactsOf } from "./contacts.ts";
import { domainsOf } from "./domains.ts";

/** More would crowd a model's context. `deskhand export contacts` has them all. */
const MOST_CONTACTS = 100;

/** A customer's whole record, as staff see it. */
export async function withDomainsAndContacts(sql: Sql, customer: Customer): Promise<Customer> {
  const domains = await domainsOf(sql, customer.id);
  const contacts = await contactsOf(sql, customer.id);
  return { ...customer, domains, contacts: contacts.slice(0, MOST_CONTACTS), contact_count: contacts.length };
}
