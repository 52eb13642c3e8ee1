import type { MemoryItem } from "../../domain/memory.ts";
import { audienceKey, type Caller, isStaff } from "../../domain/people.ts";

type Source = Pick<MemoryItem, "kind" | "customerId" | "person" | "audience">;

function mayStaffRecall(item: Source, { person, audience }: Caller): boolean {
  if (audience.kind !== "private" && audience.kind !== "staff") return false;
  // Staff can read customers' conversations and tickets anyway.
  if (item.kind !== "finding") return true;
  return item.person === person.id && (audience.kind === "private" || item.audience === "staff");
}

/** The one rule for who may be reminded of what, and where. */
export function mayRecall(item: Source, caller: Caller): boolean {
  const { person, audience } = caller;
  if (isStaff(person)) return mayStaffRecall(item, caller);
  if (item.kind === "note" || item.kind === "finding" || item.audience === "staff") return false;
  // What someone said for one account does not follow them to another.
  if (item.customerId !== null && item.customerId !== person.customerId) return false;

  const isAccounts = item.customerId !== null && item.audience === `customer:${item.customerId}`;
  if (audience.kind === "private") return isAccounts || item.person === person.id;
  return isAccounts && item.audience === audienceKey(audience);
}
