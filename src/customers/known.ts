import { SetupError } from "../domain/errors.ts";
import type { Customer } from "../domain/records.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import { type Addressee, findAddressee } from "./addressees.ts";
import { customersWithEmail, findCustomer } from "./store.ts";

/** For an id that was given on the command line. */
export async function requireKnownCustomer({ db, isDemo }: Storage, id: number): Promise<Customer> {
  const customer = await findCustomer(db, id);
  if (!customer)
    throw new SetupError(
      `There is no customer ${id}.${isDemo ? "" : " For the sample customers, add --demo."}`,
    );
  return customer;
}

/** For an email address that was given on the command line. */
export async function requireKnownAddress({ db }: Storage, email: string): Promise<Addressee> {
  const addressee = await findAddressee(db, email);
  if (addressee) return addressee;
  const holders = await customersWithEmail(db, email);
  throw new SetupError(
    holders.length > 0
      ? `Customers ${holders.join(", ")} all have the address ${email}. Give an id instead.`
      : `No contact or customer has the address ${email}.`,
  );
}
