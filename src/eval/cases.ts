import { dirname } from "node:path";
import { z } from "zod";
import { ACT_TYPES } from "../domain/acts.ts";
import { SetupError } from "../domain/errors.ts";
import { INTENTS } from "../domain/intent.ts";
import { cleanJson, parseJson } from "../domain/text.ts";
import { readTextFile } from "../infra/config/text-file.ts";
import { callPattern, describeIssues, readStubs, type Stub } from "./stub-files.ts";

const text = z.string().trim().min(1);

const step = z
  .object({
    as: z.string().optional(),
    text: text.optional(),
    press: text.optional(),
    lead: z.enum(["approve", "decline"]).optional(),
    expect: z
      .strictObject({
        intents: z.array(z.enum(INTENTS)).optional(),
        acts: z.array(z.enum(ACT_TYPES)).optional(),
        includes: z.array(z.string()).optional(),
        excludes: z.array(z.string()).optional(),
        sources: z.array(z.string()).optional(),
        tickets: z.int().optional(),
        escalates: z.boolean().optional(),
        buttons: z.array(z.string()).optional(),
        writes: z.array(callPattern).optional(),
      })
      .default({}),
  })
  .refine(
    ({ text, press, lead }) => [text, press, lead].filter(Boolean).length === 1,
    "needs one of text, press and lead",
  );

const KINDS = {
  intent: z.object({ text, intent: z.enum(INTENTS) }),
  sources: z.object({ text, before: z.array(z.string()).optional(), sources: z.array(z.string()) }),
  sql: z.object({ text, sql: text }),
  conversation: z.object({
    name: text.optional(),
    as: z.string().default("guest"),
    conversation: z.array(step).min(1),
    saved_answers: z.boolean().optional(),
  }),
};

export type IntentCase = z.infer<typeof KINDS.intent>;
export type SourcesCase = z.infer<typeof KINDS.sources>;
export type ConversationCase = z.infer<typeof KINDS.conversation> & { stubs?: Stub[] };
export type SqlCase = z.infer<typeof KINDS.sql>;
export type Case = (SqlCase | IntentCase | SourcesCase | ConversationCase) & { line: number };

function readCase(source: string, line: number, folder: string): Case | string {
  const value = parseJson(source);
  if (typeof value !== "object" || value === null) return `line ${line}: not a JSON object`;
  const schema = Object.entries(KINDS).find(([field]) => field in value)?.[1];
  if (!schema) return `line ${line}: it needs one of ${Object.keys(KINDS).join(", ")}`;
  const { data, error } = schema.safeParse(cleanJson(value));
  if (!data) return `line ${line}: ${describeIssues(error)}`;
  if (!("conversation" in data && "stubs" in value)) return { ...data, line };
  try {
    return { ...data, stubs: readStubs(value.stubs, folder), line };
  } catch (mistake) {
    if (!(mistake instanceof SetupError)) throw mistake;
    return `line ${line}: ${mistake.message}`;
  }
}

/** Reads a JSON Lines file, or names every line that is wrong. */
export function readCases(path: string): Case[] {
  const read = readTextFile(path)
    .split("\n")
    .flatMap((source, index) => (source.trim() ? [readCase(source.trim(), index + 1, dirname(path))] : []));
  const problems = read.filter((one) => typeof one === "string");
  if (problems.length > 0)
    throw new SetupError(
      problems
        .slice(0, 20)
        .map((problem) => `${path}, ${problem}`)
        .join("\n"),
    );
  if (read.length === 0) throw new SetupError(`${path} has no lines to run.`);
  return read.filter((one) => typeof one !== "string");
}
