import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { z } from "zod";
import { SetupError } from "../../domain/errors.ts";
import { errorText } from "../../domain/text.ts";

export type Environment = Record<string, string>;

/** Windows tools save UTF-16 or add a byte-order mark, which would hide the first setting. */
function decode(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  return new TextDecoder().decode(bytes);
}

function readEnvFile(path: string): NodeJS.Dict<string> {
  if (!existsSync(path)) return {};
  try {
    return parseEnv(decode(readFileSync(path)).replace(/\r\n?/g, "\n"));
  } catch (error) {
    throw new SetupError(`Cannot read ${path}: ${errorText(error)}`);
  }
}

/** The process's variables over those in `.env`. An empty value counts as not set. */
export function readEnvironment(envFile = ".env", variables: NodeJS.Dict<string> = process.env): Environment {
  const entries = Object.entries({ ...readEnvFile(envFile), ...variables });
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
