import { z } from "zod";
import { MAX_MESSAGE_LENGTH } from "../../domain/message.ts";
import { maskSecrets } from "../../domain/secrets.ts";
import { cleanText } from "../../domain/text.ts";
import { type Position, readPosition, THE_END } from "../../infra/postgres/positions.ts";
import { Refusal } from "../browser-rules.ts";

const LARGEST_ID = 2 ** 31 - 1;

export const recordId = z.coerce
  .number({ error: "That is not the number of a record." })
  .int("That is not the number of a record.")
  .min(0, "That is not the number of a record.")
  .max(LARGEST_ID, "That number is too large to be a record's.");

const NO_SUCH_PAGE = "There is no such page.";

export const pageNumber = z.coerce.number(NO_SUCH_PAGE).int(NO_SUCH_PAGE).min(1, NO_SUCH_PAGE).default(1);

/** The sender's own, so that a request which is sent again does nothing again. */
export const requestKey = z.string().regex(/^[\w-]{1,64}$/);

/** What staff have typed for others to read. Its secrets are masked, as in a chat. */
export const typedWords = z
  .string()
  .max(MAX_MESSAGE_LENGTH)
  .transform((text) => maskSecrets(cleanText(text)).trim());

/** Where a page of a timeline or of a conversation ends. With none it ends at the latest entry. */
export const cursor = z
  .string()
  .default("")
  .transform((text) => (text ? readPosition(text) : THE_END))
  .pipe(z.custom<Position>((position) => position !== null, "That is not a place in the timeline."));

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
