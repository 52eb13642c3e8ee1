import type { Priority, WaitingOn } from "../../../../../src/domain/records.ts";

export const PRIORITY_NAMES: Record<Priority, string> = { high: "High", medium: "Medium", low: "Low" };

export const TURN_NAMES: Record<WaitingOn, string> = {
  us: "Waiting on us",
  customer: "Waiting on the customer",
  third_party: "Waiting on someone else",
  snoozed: "Snoozed",
};

/** After "Waiting on". */
export const WAITED_ON: Record<WaitingOn, string> = {
  us: "Us",
  customer: "The customer",
  third_party: "Someone else",
  snoozed: "Its snooze",
};
