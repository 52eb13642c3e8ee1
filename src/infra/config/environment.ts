import { existsSync } from "node:fs";
import { parseEnv } from "node:util";
import { z } from "zod";
import { SetupError } from "../../domain/errors.ts";
import { ENCODE_PASSWORD, hasBrokenPassword } from "./passwords.ts";
import { readTextFile } from "./text-file.ts";

export type Environment = Record<string, string>;

export interface SettingQuestion {
  setting: string;
  ask: string;
  /** Not asked once this other setting has been given. */
  unless?: string;
}

/** Node's parser would take a line with no `=` as the start of the next line's name, and so lose that setting. */
export function readEnvFile(path = ".env"): NodeJS.Dict<string> {
  const text = existsSync(path) ? readTextFile(path) : "";
  const unquoted = text.replace(/^[^#=\n]*= *(["'`]).*?\1/gms, (setting) => setting.replace(/^/gm, "="));
  const stray = unquoted.split("\n").findIndex((line) => /^\s*[^#\s]/.test(line) && !line.includes("="));
  if (stray >= 0)
    throw new SetupError(
      `${path}, line ${stray + 1}: it must be NAME=value, or a comment that starts with #.`,
    );
  return parseEnv(text);
}

/** The process's variables over those in `.env`. An empty value counts as not set. */
export function readEnvironment(envFile = ".env", variables: NodeJS.Dict<string> = process.env): Environment {
  const entries = Object.entries({
    ...readEnvFile(envFile),
    ...variables,
  });
  return Object.fromEntries(
    entries.flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
}

/** Reports every wrong setting at once. Values are never shown: many are secrets. */
export function parseSettings<Settings>(schema: z.ZodType<Settings>, environment: Environment): Settings {
  const parsed = schema.safeParse(environment);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}`);
  throw new SetupError([...new Set(problems)].join("\n"));
}

export function urlSetting(protocols: string[], example: string): z.ZodString {
  return z
    .string()
    .refine((value) => URL.canParse(value) && protocols.includes(new URL(value).protocol.slice(0, -1)), {
      error: ({ input }) =>
        `must be a URL such as ${example}.${hasBrokenPassword(String(input)) ? ` ${ENCODE_PASSWORD}` : ""}`,
    });
}

export function listSetting(fallback = ""): z.ZodType<string[]> {
  return z
    .string()
    .default(fallback)
    .transform((entries) => entries.split(/[\s,]+/).filter(Boolean));
}
