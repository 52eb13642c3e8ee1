import { SetupError } from "../domain/errors.ts";
import type { Customer } from "../domain/records.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import { findCustomer } from "./store.ts";

/** For an id that was given on the command line. */
export async function requireKnownCustomer({ db, isDemo }: Storage, id: number): Promise<Customer> {
  const customer = await findCustomer(db, id);
  if (!customer)
    throw new SetupError(
      `There is no customer ${id}.${isDemo ? "" : " For the sample customers, add --demo."}`,
    );
  return customer;
}
