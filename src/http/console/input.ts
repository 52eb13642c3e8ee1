import { z } from "zod";
import { Refusal } from "../browser-rules.ts";

const LARGEST_ID = 2 ** 31 - 1;

export const recordId = z.coerce
  .number({ error: "That is not the number of a record." })
  .int("That is not the number of a record.")
  .min(0, "That is not the number of a record.")
  .max(LARGEST_ID, "That number is too large to be a record's.");

function inWords({ code, path }: z.core.$ZodRawIssue): string {
  const field = path?.findLast((step) => typeof step === "string") ?? "request";
  if (code === "too_big") return `The ${field} is over its limit.`;
  return `The ${field} is missing, or is not of a kind that Deskhand knows.`;
}

/** What a request gave, or a refusal in plain words. A schema's own message comes first. */
export function read<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const { data, error } = schema.safeParse(given, { error: inWords });
  if (error) throw new Refusal(400, error.issues[0]?.message ?? "That request cannot be read.");
  return data;
}
