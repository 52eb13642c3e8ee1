import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { SetupError } from "../../domain/errors.ts";
import { describeFewest, fewestConnections } from "../postgres/budget.ts";
import { type Environment, listSetting, parseSettings, urlSetting } from "./environment.ts";
import { withExplicitTls } from "./tls-mode.ts";

function wholeNumber(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}.`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
}

function postgresUrl(example: string): z.ZodType<string> {
  return urlSetting(["postgres", "postgresql"], example).transform(withExplicitTls);
}

const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;

export const settingsSchema = z.object({
  PORT: wholeNumber(0, 65_535).default(3000),
  WORKER_PORT: wholeNumber(0, 65_535).default(0),
  WORKER_CONCURRENCY: wholeNumber(1, 1000).default(16),
  METRICS_TOKEN: z.string().optional(),
  HOST: z.string().default("127.0.0.1"),
  PUBLIC_URL: urlSetting(["http", "https"], "https://support.example.com")
    .transform((url) => new URL(url).origin)
    .optional(),
  DATA_DIR: z
    .string()
    .default(".deskhand")
    .transform((path) => resolve(path)),
  DATABASE_URL: postgresUrl("postgres://user:password@host:5432/deskhand").optional(),
  DATABASE_CONNECTIONS: wholeNumber(1, 1000).default(20),
  ANALYTICS_DATABASE_URL: postgresUrl("postgres://reader:password@host:5432/shop").optional(),
  CHART_FONT: z.string().refine(existsSync, "must name a font file that exists.").optional(),
  REDIS_URL: urlSetting(["redis", "rediss"], "redis://host:6379").optional(),
  LOG_LEVEL: z.enum(LOG_LEVELS, { error: `must be one of ${LOG_LEVELS.join(", ")}.` }).optional(),
  OPENAI_API_KEY: z.string().optional(),
  OPENAI_BASE_URL: urlSetting(["http", "https"], "http://localhost:11434/v1").optional(),
  OPENAI_MODEL: z.string().default("gpt-4.1-mini"),
  OPENAI_ROUTER_MODEL: z.string().optional(),
  OPENAI_REASONING_EFFORT: z.enum(EFFORTS, { error: `must be one of ${EFFORTS.join(", ")}.` }).optional(),
  OPENAI_EMBEDDING_MODEL: z.string().optional(),
  OPENAI_DAILY_TOKENS: wholeNumber(1, 1e12).optional(),
  OPENAI_STREAMING: z.enum(["on", "off"], { error: "must be on or off." }).default("on"),
  OPENAI_IMAGES: z.enum(["on", "off"], { error: "must be on or off." }).default("off"),
  OPENAI_TIMEOUT_SECONDS: wholeNumber(1, 600).default(30),
  DESKHAND_CONFIG: z.string().optional(),
  DESKHAND_CONTAINER: z.enum(["on", "off"], { error: "must be on or off." }).default("off"),
  DESKHAND_PHRASES: z.string().optional(),
  DESKHAND_ENCODER: z.string().optional(),
  HF_ENDPOINT: urlSetting(["http", "https"], "https://huggingface.co")
    .transform((url) => url.replace(/\/$/, ""))
    .default("https://huggingface.co"),
  DESKHAND_TRIAGE: z.string().optional(),
  DESKHAND_LEADS: listSetting(),
  DESKHAND_STAFF: listSetting(),
});

export type Settings = z.infer<typeof settingsSchema>;

export function loadSettings(environment: Environment): Settings {
  const settings = parseSettings(settingsSchema, environment);
  if (settings.DATABASE_CONNECTIONS < fewestConnections(settings))
    throw new SetupError(`DATABASE_CONNECTIONS must be at least ${describeFewest(settings)}.`);
  return settings;
}

/** Where a link to this service points. */
export function publicUrlOf({ PUBLIC_URL, HOST, PORT }: Settings): string {
  const host = ["0.0.0.0", "::"].includes(HOST) ? "localhost" : HOST;
  return PUBLIC_URL ?? `http://${host.includes(":") ? `[${host}]` : host}:${PORT}`;
}
