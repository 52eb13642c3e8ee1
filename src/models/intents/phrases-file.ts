import { parse } from "yaml";
import { z } from "zod";
import { LABELS } from "./labels.ts";

export interface Phrases {
  /** The example phrases of each label, in the order of `LABELS`. */
  byLabel: string[][];
  urgentCues: string[];
  calmCues: string[];
  transitionCues: string[];
  severalCues: string[];
}

/** Throws an error that names the file and each faulty place in it. */
export function parsePhrases(source: string, fileName: string): Phrases {
  const result = fileSchema().safeParse(parseYaml(source, fileName));
  if (!result.success) {
    const faults = result.error.issues.map((issue) => `${issue.path.join(".") || "top"}: ${issue.message}`);
    throw new Error(`${fileName} is not a valid phrases file:\n${faults.join("\n")}`);
  }
  const listAt = (section: string, heading: string): string[] => result.data[section]?.[heading] ?? [];
  return {
    byLabel: LABELS.map((label) => listAt(label.section, label.heading)),
    urgentCues: listAt("urgency", "urgent"),
    calmCues: listAt("urgency", "calm"),
    transitionCues: listAt("aside", "transition"),
    severalCues: listAt("aside", "several"),
  };
}

function parseYaml(source: string, fileName: string): unknown {
  try {
    // The failsafe schema keeps phrases such as `404` and `true` as text.
    return parse(source, { schema: "failsafe" });
  } catch (cause) {
    throw new Error(`${fileName} is not valid YAML: ${(cause as Error).message}`, { cause });
  }
}

function fileSchema(): z.ZodType<Record<string, Record<string, string[]>>> {
  const phrase = z.string("expected a phrase (quote one that holds a colon)").trim().min(1, "empty phrase");
  const list = z.array(phrase, "expected a list of phrases").min(1, "expected at least one phrase");
  const sections: Record<string, Record<string, typeof list>> = {
    urgency: { urgent: list, calm: list },
    aside: { transition: list, several: list },
  };
  for (const { section, heading } of LABELS) sections[section] = { ...sections[section], [heading]: list };
  return z.strictObject(
    Object.fromEntries(Object.entries(sections).map(([name, lists]) => [name, z.strictObject(lists)])),
  );
}
