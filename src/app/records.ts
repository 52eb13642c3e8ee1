import { customersWithEmail, findCustomer, findCustomerByEmail, listCustomers } from "../customers/store.ts";
import type { Records } from "../desk/desk.ts";
import { SetupError } from "../domain/errors.ts";
import type { Person } from "../domain/people.ts";
import type { Customer } from "../domain/records.ts";
import { addEvent, adoptGuestTickets, findTicket, listTickets, updateTicket } from "../tickets/records.ts";
import type { Storage } from "./storage.ts";

const THE_DESK: Person = { id: "desk", name: "The desk", role: "staff", customerId: null };

export const records: Records = {
  customer: findCustomer,
  customerByEmail: findCustomerByEmail,
  customersWithEmail,
  searchCustomers: async (sql, query) => (await listCustomers(sql, { query })).data,
  ticket: (sql, id) => findTicket(sql, id, THE_DESK),
  recentTickets: async (sql, customer_id) =>
    (await listTickets(sql, { customer_id, limit: 5 }, THE_DESK)).data,
  async changeTicket(sql, id, by, { note, internal, ...changes }) {
    const isChange = Object.keys(changes).length > 0;
    if (isChange) await updateTicket(sql, id, changes);
    await addEvent(sql, id, { kind: isChange ? "changed" : "comment", author: by.id, text: note, internal });
  },
  adoptGuestTickets,
};

export async function requireKnownCustomer({ db, isDemo }: Storage, id: number): Promise<Customer> {
  const customer = await findCustomer(db, id);
  if (!customer)
    throw new SetupError(
      `There is no customer ${id}.${isDemo ? "" : " For the sample customers, add --demo."}`,
    );
  return customer;
}
