import { findCustomer } from "../../mcp-servers/customers/store.ts";
import { link } from "../desk/links.ts";
import { SetupError } from "../domain/errors.ts";
import type { Address } from "../domain/people.ts";
import type { Customer } from "../domain/records.ts";
import type { Storage } from "./storage.ts";

export async function requireKnownCustomer({ db, isDemo }: Storage, id: number): Promise<Customer> {
  const customer = await findCustomer(db, id);
  if (!customer)
    throw new SetupError(
      `There is no customer ${id}.${isDemo ? "" : " For the sample customers, add --demo."}`,
    );
  return customer;
}

export async function linkToCustomer(storage: Storage, who: Address, customerId: number): Promise<Customer> {
  const customer = await requireKnownCustomer(storage, customerId);
  await link(storage.db, who, customerId);
  return customer;
}
