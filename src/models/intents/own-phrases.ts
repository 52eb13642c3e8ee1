import { parse } from "yaml";
import { z } from "zod";
import { SetupError } from "../../domain/errors.ts";
import { errorText } from "../../domain/text.ts";
import { LABELS } from "./labels.ts";
import type { Phrases } from "./phrases-file.ts";

/** A handful of an operator's phrases must be heard among thousands of ours. */
const WEIGHT = 4;

const list = z.array(z.string().trim().min(1));
const fileSchema = z.record(z.string(), z.union([list, z.record(z.string(), list)]));

/** Adds phrases from a file shaped like ours, in which any part may be missing and an intent may list its phrases directly. */
export function withOwnPhrases(phrases: Phrases, source: string, fileName: string): Phrases {
  let sections: z.infer<typeof fileSchema>;
  try {
    sections = fileSchema.parse(parse(source, { schema: "failsafe" }) || {});
  } catch (error) {
    const why =
      error instanceof z.ZodError
        ? `${error.issues[0]?.path.join(".")} must be a list of phrases`
        : errorText(error);
    throw new SetupError(`DESKHAND_PHRASES: ${fileName}: ${why}`);
  }

  const extended = structuredClone(phrases);
  for (const [section, content] of Object.entries(sections)) {
    for (const [heading, added] of Array.isArray(content)
      ? [[undefined, content] as const]
      : Object.entries(content)) {
      const index = LABELS.findIndex(
        (label) => label.section === section && (heading === undefined || label.heading === heading),
      );
      const cueLists: Record<string, string[]> = {
        "urgency.urgent": extended.urgentCues,
        "urgency.calm": extended.calmCues,
        "aside.transition": extended.transitionCues,
        "aside.several": extended.severalCues,
      };
      const cues = cueLists[`${section}.${heading ?? "urgent"}`];
      const target = cues ?? extended.byLabel[index];
      if (!target)
        throw new SetupError(
          `DESKHAND_PHRASES: ${fileName}: there is no ${[section, heading].filter(Boolean).join(".")}. See docs/conversations.md.`,
        );
      for (let copy = 0; copy < (cues ? 1 : WEIGHT); copy++) target.push(...added);
    }
  }
  return extended;
}
