import { z } from "zod";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../time.ts";

// The kinds of value that the policy and procedures take.

const UNITS: Record<string, number> = { s: SECOND_MS, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

export const NOT_A_DURATION = "must be a length of time, such as 30s, 15m, 4h or 2d";
/** In milliseconds. */
const anyDuration = z
  .string({ error: NOT_A_DURATION })
  .regex(/^\d{1,5}(?:\.\d+)? ?[smhd]$/, NOT_A_DURATION)
  .transform((text) => Number.parseFloat(text) * (UNITS[text.slice(-1)] ?? 0));
export const duration = anyDuration.refine((ms) => ms <= 90 * DAY_MS, "must be 90 days at most");
/** A platform can deliver a message again a day later, and its first copy must still be here. */
export const keptFor = z
  .union(
    [z.literal("forever").transform(() => Number.POSITIVE_INFINITY), anyDuration],
    `${NOT_A_DURATION}, or forever`,
  )
  .refine((ms) => ms >= 2 * DAY_MS, "must be 2 days at least");

export const TIME = "(?:[01]?\\d|2[0-3]):[0-5]\\d";
const minutesOf = (time: string): number =>
  time.split(":").reduce((total, part) => total * 60 + Number(part), 0);

const NOT_A_SPAN = "must be a span within one day, such as 09:00-17:30";
/** In minutes after midnight. */
export const span = z
  .string({ error: NOT_A_SPAN })
  .regex(new RegExp(`^${TIME} ?[-–] ?(?:${TIME}|24:00)$`), NOT_A_SPAN)
  .transform((text) => {
    const [from = 0, to = 0] = text.split(/[-–]/).map(minutesOf);
    return { from, to };
  })
  .refine(({ from, to }) => from < to, `${NOT_A_SPAN}; split a night shift at midnight`);

/** One value, or a list of them. */
export function oneOrMore<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}
