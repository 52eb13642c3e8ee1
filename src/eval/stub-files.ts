import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import { z } from "zod";
import { SetupError } from "../domain/errors.ts";
import { errorText } from "../domain/text.ts";
import { pluginOf } from "../domain/tools.ts";
import { readTextFile } from "../infra/config/text-file.ts";
import type { Call } from "../tools/procedure-calls.ts";

const someArguments = z.record(z.string(), z.json());

/** Any call of this tool that has at least these arguments. */
export const callPattern = z.preprocess(
  (written) => (typeof written === "string" ? { tool: written } : written),
  z.strictObject({ tool: z.string(), with: someArguments.default({}) }),
);

const stub = z
  .strictObject({
    with: someArguments.default({}),
    after: callPattern.optional(),
    returns: z.json().optional(),
    error: z.string().optional(),
    no_answer: z.literal(true).optional(),
  })
  .refine(
    ({ returns, error, no_answer }) =>
      [returns, error, no_answer].filter((one) => one !== undefined).length === 1,
    "needs one of returns, error and no_answer",
  );

const stubsByTool = z.record(
  z.string().refine((tool) => pluginOf(tool) !== null),
  z.preprocess((written) => (Array.isArray(written) ? written : [written]), z.array(stub)),
  { error: ({ code }) => (code === "invalid_key" ? "must be a plug-in's tool, as server__tool" : undefined) },
);

export type CallPattern = z.infer<typeof callPattern>;
export type Stub = z.infer<typeof stub> & { tool: string };

export function matches(pattern: CallPattern, { tool, args }: Call): boolean {
  const given = Object.entries(pattern.with);
  return pattern.tool === tool && given.every(([name, value]) => isDeepStrictEqual(args[name], value));
}

export function describeIssues({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; ");
}

function readSource(source: unknown, folder: string): Stub[] {
  const isFile = typeof source === "string";
  try {
    const written = isFile ? parse(readTextFile(resolve(folder, source))) : source;
    const { data, error } = stubsByTool.safeParse(written);
    if (!data) throw new Error(describeIssues(error));
    return Object.entries(data).flatMap(([tool, stubs]) => stubs.map((one) => ({ tool, ...one })));
  } catch (error) {
    throw new SetupError(`stubs${isFile ? ` in ${source}` : ""}: ${errorText(error)}`);
  }
}

/** Reads a line's `stubs`: a file's name, the stubs themselves, or a list of both. They are returned in the order to try them in. */
export function readStubs(written: unknown, folder: string): Stub[] {
  const sources = Array.isArray(written) ? written : [written];
  return sources.toReversed().flatMap((source) => readSource(source, folder));
}
