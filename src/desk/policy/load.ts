import type { z } from "zod";
import type { Address } from "../../domain/people.ts";
import type { Environment } from "../../infra/config/environment.ts";
import { type Fault, FileMistake, safeKey, YamlFile } from "../../infra/config/yaml-file.ts";
import { type Listed, readListed } from "../../procedures/loading/files.ts";
import { loadProcedures } from "../../procedures/loading/load.ts";
import { type Policy, policySchema, procedurePaths } from "./schema.ts";

function faultsOf(yaml: YamlFile, issue: z.core.$ZodIssue): Fault[] {
  const fault = (unknownKey: string | undefined, text: string, safeText: string): Fault => {
    const keys = [...issue.path.map(String), ...(unknownKey === undefined ? [] : [unknownKey])];
    return {
      file: yaml.name,
      line: yaml.lineOf(issue.path, unknownKey),
      text: (keys.join(".") || "the file") + text,
      safeText: (keys.map(safeKey).join(".") || "the file") + safeText,
    };
  };
  const unknown = " is not a setting. See docs/policy.md";
  if (issue.code === "unrecognized_keys") return issue.keys.map((key) => fault(key, unknown, unknown));
  // Only our own checks quote what was written.
  const safe = issue.code === "custom" ? issue.message.replace(/".*"|".*/s, "that") : issue.message;
  return [fault(undefined, `: ${issue.message}`, `: ${safe}`)];
}

/** A section left empty, perhaps with its lines commented out, means its defaults. */
function withoutNulls(value: unknown): Record<string, unknown> {
  return JSON.parse(JSON.stringify(value ?? {}, (_, item) => item ?? undefined));
}

/** What a policy lists under `procedures`. Nothing if that cannot be read, for which `parsePolicy` gives the reason. */
export function procedurePathsIn(text: string): string[] {
  try {
    return procedurePaths.parse(withoutNulls(new YamlFile("", text).values()).procedures);
  } catch {
    return [];
  }
}

/**
 * The policy that the text of `file` sets. Throws a `FileMistake` that gives each mistake with its line.
 * `listed` is what the policy's procedure files held, if they have been read already.
 */
export function parsePolicy(
  file: string,
  text: string,
  readAddress: (written: string) => Address,
  environment: Environment,
  listed?: Listed[],
): Policy {
  const yaml = new YamlFile(file, text);
  const parsed = policySchema(readAddress, environment).safeParse(withoutNulls(yaml.values()));
  if (!parsed.success) throw new FileMistake(parsed.error.issues.flatMap((issue) => faultsOf(yaml, issue)));

  const { procedures: paths, mcpServers } = parsed.data;
  const entries = listed ?? readListed(file, paths);
  const unreadable = entries.flatMap(({ problem }, index) =>
    problem ? faultsOf(yaml, { code: "custom", path: ["procedures", index], message: problem }) : [],
  );
  if (unreadable.length > 0) throw new FileMistake(unreadable);
  const files = entries.flatMap((entry) => entry.files);
  return { ...parsed.data, procedures: loadProcedures(files, Object.keys(mcpServers)) };
}
