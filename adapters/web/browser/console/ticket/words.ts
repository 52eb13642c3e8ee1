import type { Priority, WaitingOn } from "../../../../../src/domain/records.ts";

export const PRIORITY_NAMES: Record<Priority, string> = { high: "High", medium: "Medium", low: "Low" };

export const TURN_NAMES: Record<WaitingOn, string> = {
  us: "Waiting on us",
  customer: "Waiting on the customer",
  third_party: "Waiting on someone else",
  snoozed: "Snoozed",
};
