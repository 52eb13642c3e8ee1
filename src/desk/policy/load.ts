import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { SetupError } from "../../domain/errors.ts";
import type { Address } from "../../domain/people.ts";
import { errorText } from "../../domain/text.ts";
import type { Environment } from "../../infra/config/environment.ts";
import { type Policy, policySchema } from "./schema.ts";

const MOST_IN_A_SUMMARY = 5;
/** A key that looks otherwise may be a secret which has slipped out of its place. */
const PLAIN_KEY = /^(?:\d{1,4}|[a-z][a-z_-]{0,29}\d{0,2}|mcpServers)$/;

interface Fault {
  offset: number;
  text: string;
  /** The same, quoting no value from the file. */
  safeText: string;
}

/** Its message is for the operator's terminal, and may quote the file. */
export class PolicyMistake extends SetupError {
  /** For logs, health checks and chat. */
  readonly summary: string;

  constructor(faults: Fault[], placeOf: (offset: number) => string) {
    super(faults.map(({ offset, text }) => `${placeOf(offset)}: ${text}`).join("\n"));
    const first = faults
      .slice(0, MOST_IN_A_SUMMARY)
      .map(({ offset, safeText }) => `${placeOf(offset)}: ${safeText}`);
    const more = faults.length - first.length;
    this.summary = [...first, ...(more > 0 ? [`and ${more} more`] : [])].join("\n");
  }
}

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

function faultsOf(document: Document, issue: z.core.$ZodIssue): Fault[] {
  const fault = (unknownKey: string | undefined, text: string, safeText: string): Fault => {
    const keys = [...issue.path.map(String), ...(unknownKey === undefined ? [] : [unknownKey])];
    const safeKeys = keys.map((key) => (PLAIN_KEY.test(key) ? key : "…"));
    return {
      offset: offsetOf(document, issue.path, unknownKey),
      text: (keys.join(".") || "the file") + text,
      safeText: (safeKeys.join(".") || "the file") + safeText,
    };
  };
  const unknown = " is not a setting. See docs/policy.md";
  if (issue.code === "unrecognized_keys") return issue.keys.map((key) => fault(key, unknown, unknown));
  // Only our own checks quote what was written.
  const safe = issue.code === "custom" ? issue.message.replace(/".*"|".*/s, "that") : issue.message;
  return [fault(undefined, `: ${issue.message}`, `: ${safe}`)];
}

/** The parser finds an alias with no anchor only as it makes the values, and does not say where. */
function offsetOfLooseAlias(document: Document): number {
  let offset = 0;
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return undefined;
      offset = alias.range?.[0] ?? 0;
      return visit.BREAK;
    },
  });
  return offset;
}

/** A section left empty, perhaps with its lines commented out, means its defaults. */
function withoutNulls(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? {}, (_, item) => item ?? undefined));
}

/** The policy that the text of `file` sets. Each mistake is given with its line. */
export function parsePolicy(
  file: string,
  text: string,
  readAddress: (written: string) => Address,
  environment: Environment,
): Policy {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const placeOf = (offset: number): string => `${file}, line ${lineCounter.linePos(offset).line}`;
  const notYaml = (offset: number, why: string, kind: string): PolicyMistake =>
    new PolicyMistake([{ offset, text: why, safeText: `this is not valid YAML (${kind})` }], placeOf);

  const [broken] = document.errors;
  if (broken) throw notYaml(broken.pos[0], broken.message, broken.code.toLowerCase().replaceAll("_", " "));
  let written: unknown;
  try {
    written = withoutNulls(document.toJS());
  } catch (error) {
    throw notYaml(offsetOfLooseAlias(document), errorText(error), "bad alias");
  }
  const parsed = policySchema(readAddress, environment).safeParse(written);
  if (parsed.success) return parsed.data;
  throw new PolicyMistake(
    parsed.error.issues.flatMap((issue) => faultsOf(document, issue)),
    placeOf,
  );
}
