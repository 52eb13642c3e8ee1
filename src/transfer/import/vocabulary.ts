import type { CustomerStatus, Priority, TicketStatus } from "../../domain/records.ts";
import { bare } from "./aliases.ts";

/** From another system's word, as `bare` spells it, to ours. */
export type Vocabulary<Word extends string = string> = ReadonlyMap<string, Word>;

function vocabulary<Word extends string>(synonyms: Record<Word, string>): Vocabulary<Word> {
  return new Map(
    Object.entries<string>(synonyms).flatMap(([word, others]) =>
      [word, ...others.split(",")].map((other) => [bare(other), word as Word] as const),
    ),
  );
}

export const CUSTOMER_STATUS = vocabulary<CustomerStatus>({
  active: "enabled",
  disabled: "inactive, suspended, blocked, deactivated, archived, closed",
});

export const TICKET_STATUS = vocabulary<TicketStatus | "deleted">({
  open: "new, reopened, unresolved, unassigned, to do, backlog",
  in_progress:
    "pending, hold, on hold, working, escalated, assigned, waiting, snoozed, in review, waiting on customer, " +
    "waiting for customer, waiting on contact, waiting on us, waiting on third party, waiting for support, " +
    "pending customer response, awaiting customer, awaiting reply",
  resolved: "solved, closed, done, completed, fixed, merged, cancelled, canceled",
  deleted: "spam",
});

export const PRIORITY = vocabulary<Priority>({
  low: "lowest, minor, trivial, p4",
  medium: "normal, moderate, standard, p3",
  high: "urgent, critical, highest, major, blocker, p0, p1, p2",
});

export const YES_NO = vocabulary({ yes: "true, t, y, 1", no: "false, f, n, 0" });
