import type { Customer } from "../domain/records.ts";
import { changedFields } from "../domain/records.ts";
import type { Wording } from "../domain/wording.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import { mail } from "../messaging/mail.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import type { CustomerChanges } from "./store.ts";
import { requireCustomer, updateCustomer } from "./store.ts";

export type CustomerCommand = (
  tx: Transaction,
  id: number,
  wanted: CustomerChanges,
) => Promise<CustomerUpdate>;

export interface CustomerUpdate {
  customer: Customer;
  /** The fields that now differ. */
  changed: string[];
}

/** With `canMail`, an account's old address is told of a change, in case someone else has made it. */
export function changeCustomer(outbox: Outbox, wording: Wording, canMail: boolean): CustomerCommand {
  return async (tx, id, wanted) => {
    const current = await requireCustomer(tx, id);
    const changed = changedFields(current, wanted);
    if (canMail && changed.includes("email") && current.email)
      await outbox.post(
        tx,
        mail(current.email, wording("email_changed_subject"), wording("email_changed_mail")),
      );
    return { customer: changed.length > 0 ? await updateCustomer(tx, id, wanted) : current, changed };
  };
}
