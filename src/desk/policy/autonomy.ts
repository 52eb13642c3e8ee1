import { z } from "zod";
import { duration } from "../../infra/config/values.ts";
import { HOUR_MS } from "../../infra/time.ts";
import { MOST_DRAFTS_COUNTED } from "../../pending/autonomy/rule.ts";

function wholeNumber(least: number, most: number): z.ZodInt {
  const expected = `must be a whole number from ${least} to ${most}`;
  return z.int(expected).min(least, expected).max(most, expected);
}

export const autonomySchema = z.strictObject({
  propose: z.boolean("must be true or false").default(true),
  drafts: wholeNumber(1, MOST_DRAFTS_COUNTED).default(20),
  unchanged_percent: wholeNumber(1, 100).default(90),
  // With 1, a single customer could switch a topic off for everyone.
  unhappy_customers: wholeNumber(2, 1000).default(3),
  unhappy_percent: wholeNumber(0, 100).default(10),
  corrections: wholeNumber(1, 1000).default(1),
  within: duration.refine((ms) => ms >= HOUR_MS, "must be 1 hour at least").prefault("14d"),
});
