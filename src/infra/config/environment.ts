import { existsSync } from "node:fs";
import { parseEnv } from "node:util";
import { z } from "zod";
import { SetupError } from "../../domain/errors.ts";
import { readTextFile } from "./text-file.ts";

export type Environment = Record<string, string>;

/** The process's variables over those in `.env`. An empty value counts as not set. */
export function readEnvironment(envFile = ".env", variables: NodeJS.Dict<string> = process.env): Environment {
  const entries = Object.entries({
    ...(existsSync(envFile) ? parseEnv(readTextFile(envFile)) : {}),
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
    .refine(
      (value) => URL.canParse(value) && protocols.includes(new URL(value).protocol.slice(0, -1)),
      `must be a URL such as ${example}.`,
    );
}

export function listSetting(fallback = ""): z.ZodType<string[]> {
  return z
    .string()
    .default(fallback)
    .transform((entries) => entries.split(/[\s,]+/).filter(Boolean));
}
