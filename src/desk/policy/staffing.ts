import { z } from "zod";
import type { Address } from "../../domain/people.ts";
import { oneOrMore, TIME } from "../../infra/config/values.ts";
import { WEEKDAYS } from "../../tickets/hours.ts";

// The policy's sections on who gets a ticket, and who is on call.

const WAYS = ["account_owner", "in_turn", "least_loaded"] as const;

export interface AssignmentPolicy {
  /** They are tried in this order. */
  by: (typeof WAYS)[number][];
  /** Who shares the tickets. Left out, it is all staff. */
  among?: Address[] | undefined;
}

export interface OnCallPolicy {
  /** A week each. */
  rota: Address[];
  /** The day on which the first of them begins. */
  starts?: string | undefined;
  /** These days are not the rota's. */
  days: Partial<Record<(typeof WEEKDAYS)[number], Address>>;
  /** The time of day at which a shift begins. */
  handover: string;
}

export function assignmentSchema(address: z.ZodType<Address>): z.ZodType<AssignmentPolicy, object> {
  const ways = oneOrMore(z.enum(WAYS, `must be off, or some of ${WAYS.join(", ")}`));
  return z.strictObject({
    by: z.preprocess((written) => (written === "off" ? [] : written), ways).default(["account_owner"]),
    among: oneOrMore(address).optional(),
  });
}

export function onCallSchema(address: z.ZodType<Address>): z.ZodType<OnCallPolicy, object> {
  return z
    .strictObject({
      rota: oneOrMore(address).default([]),
      starts: z.iso.date("must be a date, such as 2026-01-05").optional(),
      days: z.partialRecord(z.enum(WEEKDAYS), address).default({}),
      handover: z
        .string()
        .regex(new RegExp(`^${TIME}$`), "must be a time, such as 09:00")
        .default("09:00"),
    })
    .refine(({ rota, starts }) => rota.length < 2 || starts !== undefined, {
      path: ["rota"],
      error: "needs starts: the date on which its first person begins",
    });
}

/** Those whom these sections name. They count as staff. */
export function staffNamedIn({ among = [] }: AssignmentPolicy, { rota, days }: OnCallPolicy): Address[] {
  return [...among, ...rota, ...Object.values(days)];
}
