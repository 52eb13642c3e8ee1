import { existsSync } from "node:fs";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import type { z } from "zod";
import { SetupError } from "../../domain/errors.ts";
import type { Address } from "../../domain/people.ts";
import { errorText } from "../../domain/text.ts";
import type { Environment } from "../../infra/config/environment.ts";
import { readTextFile } from "../../infra/config/text-file.ts";
import { type Policy, policySchema } from "./schema.ts";

const DEFAULT_FILE = "deskhand.yaml";

/** Where the mistake stands: at its key or value, or for a missing one at the nearest thing around it. */
function offsetOf(document: Document, path: PropertyKey[], unknownKey: string | undefined): number {
  for (let depth = path.length; depth >= 0; depth--) {
    const node = depth === 0 ? document.contents : document.getIn(path.slice(0, depth), true);
    const key = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === unknownKey)?.key
      : undefined;
    const found = key ?? node;
    if (isNode(found) && found.range) return found.range[0];
  }
  return 0;
}

function describe(issue: z.core.$ZodIssue): { unknownKey?: string | undefined; text: string }[] {
  const name = issue.path.join(".");
  if (issue.code !== "unrecognized_keys") return [{ text: `${name || "the file"}: ${issue.message}` }];
  return issue.keys.map((unknownKey) => ({
    unknownKey,
    text: `${name ? `${name}.` : ""}${unknownKey} is not a setting. See docs/policy.md`,
  }));
}

/** A section left empty, perhaps with its lines commented out, means its defaults. */
function withoutNulls(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? {}, (_, item) => item ?? undefined));
}

/** The desk's policy, from `path` or else from `deskhand.yaml` if there is one. Each mistake is given with its line. */
export function loadPolicy(
  path: string | undefined,
  readAddress: (written: string) => Address,
  environment: Environment,
): Policy {
  if (path && !existsSync(path)) throw new SetupError(`DESKHAND_CONFIG names ${path}, which does not exist.`);
  const file = path ?? DEFAULT_FILE;
  const lineCounter = new LineCounter();
  const document = parseDocument(existsSync(file) ? readTextFile(file) : "", {
    lineCounter,
    prettyErrors: false,
  });
  const at = (offset: number, text: string): string =>
    `${file}, line ${lineCounter.linePos(offset).line}: ${text}`;

  const [broken] = document.errors;
  if (broken) throw new SetupError(at(broken.pos[0], broken.message));
  let written: unknown;
  try {
    written = withoutNulls(document.toJS());
  } catch (error) {
    throw new SetupError(`${file}: ${errorText(error)}`);
  }
  const parsed = policySchema(readAddress, environment).safeParse(written);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.flatMap((issue) =>
    describe(issue).map(({ unknownKey, text }) => at(offsetOf(document, issue.path, unknownKey), text)),
  );
  throw new SetupError(problems.join("\n"));
}
