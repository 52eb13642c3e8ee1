import { z } from "zod";
import { DEFAULT_LIMIT, MAX_LIMIT } from "../../src/infra/postgres/listing.ts";

/** Larger than any id, so that a mistyped one is simply not found. */
const MAX_ID = 99_999_999_999;

/** Some clients and models send numbers as strings. */
function digitsAsNumber(value: unknown): unknown {
  return typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
}

export function wholeNumber(min: number, description: string): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${MAX_ID}`;
  return z
    .preprocess(digitsAsNumber, z.int({ error }).min(min, { error }).max(MAX_ID, { error }))
    .describe(description);
}

export const customerId = wholeNumber(0, "The customer's id");
export const ticketId = wholeNumber(0, "The ticket's number");

export function text(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1, "must not be empty")
    .max(maxLength, `must be at most ${maxLength} characters`);
}

export const paging = {
  limit: wholeNumber(1, `Rows to return: ${DEFAULT_LIMIT} by default, ${MAX_LIMIT} at most`).optional(),
  offset: wholeNumber(0, "Rows to skip; take it from next_offset").optional(),
};
