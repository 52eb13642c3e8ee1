import { existsSync } from "node:fs";
import { z } from "zod";
import { isLoopback } from "../../infra/loopback.ts";
import { MINUTE_MS, SECOND_MS } from "../../infra/time.ts";
import { CUSTOMER_FIELDS, type PinnedField, type ReadPhrase, type ToolSettings } from "./tool-settings.ts";
import { checkWords, wordKeys } from "./word-settings.ts";

/** An argument's name, or that name with the customer's field to put in it. An address will not do: its owner can change it. */
const pin = z.union([
  z.string().transform((argument) => ({ argument, field: "id" as PinnedField })),
  z.strictObject({ argument: z.string(), field: z.enum(CUSTOMER_FIELDS) }),
]);

/** Room for `npx -y` or `uvx` to download a server. */
const START_TIMEOUT_MS = 2 * MINUTE_MS;

export interface OAuthSettings {
  /** Without one, Deskhand registers itself. */
  client_id?: string | undefined;
  client_secret?: string | undefined;
  scopes?: string[] | undefined;
  redirect_uri?: string | undefined;
}

export interface PluginSettings {
  command?: string | undefined;
  args: string[];
  cwd?: string | undefined;
  env: Record<string, string>;
  url?: string | undefined;
  headers: Record<string, string>;
  oauth: OAuthSettings;
  /** In milliseconds. */
  start_timeout: number;
  /** What the variables in `args` stood for, to be hidden if the server repeats it. */
  filledIn: string[];
  /** By the server's own name for the tool. `*` is for those not named. */
  tools: Record<string, ToolSettings>;
}

export function hasOwnAuthorization({ headers }: Pick<PluginSettings, "headers">): boolean {
  return Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
}

function isLoopbackUri(uri: string): boolean {
  return URL.canParse(uri) && new URL(uri).protocol === "http:" && isLoopback(new URL(uri).hostname);
}

/** An argument with its variables filled in, and their values apart. */
function argumentSchema(text: z.ZodType<string>): z.ZodType<{ value: string; filledIn: string[] }> {
  return z.union([z.string(), z.number(), z.boolean()], "must be text").transform((written, context) => {
    const { data: value = "", error } = text.safeParse(written);
    for (const { message } of error?.issues ?? []) context.addIssue(message);
    const variables = String(written).match(/\$\{\w+\}/g) ?? [];
    return { value, filledIn: variables.flatMap((variable) => text.safeParse(variable).data ?? []) };
  });
}

/** The `mcpServers` section. `text` fills in `${VAR}`. */
export function pluginsSchema(
  text: z.ZodType<string>,
  duration: z.ZodType<number>,
  readPhrase: ReadPhrase,
): z.ZodType<Record<string, PluginSettings>> {
  const tool = z
    .strictObject({
      access: z.enum(["guest", "customer", "staff", "lead", "nobody"]).default("staff"),
      read_only: z.boolean().default(false),
      approval: z.boolean().optional(),
      only_in_procedures: z.boolean().optional(),
      pin: pin.optional(),
      cache: duration.refine((ms) => ms <= 5 * MINUTE_MS, "must be 5 minutes at most").optional(),
      ...wordKeys(readPhrase),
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
  const oauth = z
    .strictObject({
      client_id: text.optional(),
      client_secret: text.optional(),
      scopes: z.array(z.string(), "must be a list, such as [read, write]").optional(),
      redirect_uri: text
        .refine(
          isLoopbackUri,
          "must be an http address on this machine, such as http://localhost:8976/callback",
        )
        .optional(),
    })
    .refine(
      ({ client_id, client_secret }) => client_id || !client_secret,
      "needs a client_id for its client_secret",
    );
  const server = z
    .strictObject({
      type: z.enum(["stdio", "http", "streamable-http"]).optional(),
      command: text.optional(),
      args: z.array(argumentSchema(text)).default([]),
      cwd: text.refine(existsSync, "must be a folder that exists").optional(),
      env: z.record(z.string(), text).default({}),
      url: text.pipe(z.url({ protocol: /^https?$/, error: "must be an http or https address" })).optional(),
      headers: z.record(z.string(), text).default({}),
      oauth: oauth.optional(),
      start_timeout: duration
        .refine((ms) => ms >= SECOND_MS && ms <= 30 * MINUTE_MS, "must be from 1 second to 30 minutes")
        .default(START_TIMEOUT_MS),
      tools: z.record(z.string(), tool).superRefine(checkWords).default({}),
    })
    .refine(
      ({ command, url }) => (command === undefined) !== (url === undefined),
      "needs a command or a url, and not both",
    )
    .refine(({ oauth, command }) => !oauth || !command, "can have oauth only with a url")
    .refine(
      (given) => !given.oauth || !hasOwnAuthorization(given),
      "can have oauth or an Authorization header, and not both",
    )
    .transform(({ args, oauth = {}, ...rest }) => ({
      ...rest,
      oauth,
      args: args.map(({ value }) => value),
      filledIn: args.flatMap(({ filledIn }) => filledIn),
    }));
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
