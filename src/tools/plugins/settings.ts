import { existsSync } from "node:fs";
import { z } from "zod";
import { MINUTE_MS } from "../../infra/time.ts";

const CUSTOMER_FIELDS = ["id", "external_id"] as const;

export type PinnedField = (typeof CUSTOMER_FIELDS)[number];

/** An argument's name, or that name with the customer's field to put in it. An address will not do: its owner can change it. */
const pin = z.union([
  z.string().transform((argument) => ({ argument, field: "id" as PinnedField })),
  z.strictObject({ argument: z.string(), field: z.enum(CUSTOMER_FIELDS) }),
]);

export interface ToolSettings {
  access: "guest" | "customer" | "staff" | "lead" | "nobody";
  read_only: boolean;
  approval?: boolean | undefined;
  pin?: z.infer<typeof pin> | undefined;
  /** In milliseconds. */
  cache?: number | undefined;
}

export const DEFAULT_TOOL_SETTINGS: ToolSettings = { access: "staff", read_only: false };

export interface PluginSettings {
  command?: string | undefined;
  args: string[];
  cwd?: string | undefined;
  env: Record<string, string>;
  url?: string | undefined;
  headers: Record<string, string>;
  /** By the server's own name for the tool. `*` is for those not named. */
  tools: Record<string, ToolSettings>;
}

/** The `mcpServers` section. `text` fills in `${VAR}`. */
export function pluginsSchema(
  text: z.ZodType<string>,
  duration: z.ZodType<number>,
): z.ZodType<Record<string, PluginSettings>> {
  const tool = z
    .strictObject({
      access: z.enum(["guest", "customer", "staff", "lead", "nobody"]).default("staff"),
      read_only: z.boolean().default(false),
      approval: z.boolean().optional(),
      pin: pin.optional(),
      cache: duration.refine((ms) => ms <= 5 * MINUTE_MS, "must be 5 minutes at most").optional(),
    })
    .refine(
      ({ access, pin }) => access !== "customer" || pin,
      "needs a pin, or one customer could ask for another's data",
    )
    .refine(
      ({ access, pin }) => access !== "guest" || !pin,
      "cannot have a pin, since a guest is no customer",
    )
    .refine(({ read_only, cache }) => read_only || !cache, "can be cached only if it is read_only");
  const server = z
    .strictObject({
      type: z.enum(["stdio", "http", "streamable-http"]).optional(),
      command: text.optional(),
      args: z.array(text).default([]),
      cwd: text.refine(existsSync, "must be a folder that exists").optional(),
      env: z.record(z.string(), text).default({}),
      url: text.pipe(z.url({ protocol: /^https?$/, error: "must be an http or https address" })).optional(),
      headers: z.record(z.string(), text).default({}),
      tools: z.record(z.string(), tool).default({}),
    })
    .refine(
      ({ command, url }) => (command === undefined) !== (url === undefined),
      "needs a command or a url, and not both",
    );
  const name = z
    .string()
    .regex(/^[a-z\d]+(?:[_-][a-z\d]+)*$/i)
    .max(24);
  return z
    .record(name, server, {
      error: ({ code }) =>
        code === "invalid_key" ? "must be named with up to 24 letters, digits and single - or _" : undefined,
    })
    .default({});
}
