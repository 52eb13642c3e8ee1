import { customersWithEmail } from "../customers/store.ts";
import { isStaff } from "../domain/people.ts";
import type { Database } from "../infra/postgres/database.ts";
import type { ApprovalRules } from "../tools/gateway.ts";

/** The calls that can harm someone else wait for a lead, and so do those that the policy marks. */
export function approvalRules(db: Database, markedTools: string[]): ApprovalRules {
  return async (tool, args, person) => {
    const changesAccount = tool === "update_customer";
    // An address on two accounts would keep its real owner from verifying, and draw their imported tickets.
    if (changesAccount && !isStaff(person) && typeof args.email === "string") {
      const holders = await customersWithEmail(db, args.email.trim());
      const isOwnAlready = holders.some((id) => id === person.customerId);
      if (holders.length > 0 && !isOwnAlready)
        return { reason: `Customer ${holders[0]} already has that address.` };
    }
    const isSensitive =
      changesAccount && ("status" in args || person.viaChannel === true || person.isContact === true);
    return isSensitive || markedTools.includes(tool) ? { reason: null } : null;
  };
}
