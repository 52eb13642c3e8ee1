import type { z } from "zod";

/** Platforms leave a field out, or send null, for the same meaning. */
export function optional<Type extends z.ZodType>(
  type: Type,
): z.ZodOptional<z.ZodType<z.output<Type> | undefined>> {
  return type
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}
