import type { Customer } from "../domain/records.ts";
import { changedFields } from "../domain/records.ts";
import type { Wording } from "../domain/wording.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import { mail } from "../messaging/mail.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { addDomain, domainsOf, removeDomain } from "./domains.ts";
import type { CustomerChanges } from "./store.ts";
import { requireCustomer, setOwner, updateCustomer } from "./store.ts";

export interface AccountChanges extends CustomerChanges {
  /** Null takes the owner away. */
  owner?: string | null | undefined;
  add_domains?: string[] | undefined;
  remove_domains?: string[] | undefined;
}

export type CustomerCommand = (
  tx: Transaction,
  id: number,
  wanted: AccountChanges,
) => Promise<CustomerUpdate>;

export interface CustomerUpdate {
  customer: Customer;
  /** The fields that now differ. */
  changed: string[];
}

/** Returns whether they now differ. */
async function changeDomains(
  tx: Transaction,
  id: number,
  added: string[],
  removed: string[],
): Promise<boolean> {
  if (added.length + removed.length === 0) return false;
  const before = await domainsOf(tx, id);
  for (const written of removed) await removeDomain(tx, id, written);
  for (const written of added) await addDomain(tx, id, written);
  return before.join() !== (await domainsOf(tx, id)).join();
}

/** With `canMail`, an account's old address is told of a change, in case someone else has made it. */
export function changeCustomer(outbox: Outbox, wording: Wording, canMail: boolean): CustomerCommand {
  return async (tx, id, { add_domains = [], remove_domains = [], ...wanted }) => {
    const current = await requireCustomer(tx, id);
    const changed = changedFields(current, wanted);
    const hasNewDomains = await changeDomains(tx, id, add_domains, remove_domains);
    if (changed.includes("owner")) await setOwner(tx, id, wanted.owner ?? null);
    if (canMail && changed.includes("email") && current.email)
      await outbox.post(
        tx,
        mail(current.email, wording("email_changed_subject"), wording("email_changed_mail")),
      );
    const fields = hasNewDomains ? [...changed, "domains"] : changed;
    return { customer: fields.length > 0 ? await updateCustomer(tx, id, wanted) : current, changed: fields };
  };
}
