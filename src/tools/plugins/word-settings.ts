import { z } from "zod";
import { errorText } from "../../domain/text.ts";
import { RESULT, type ReadPhrase, type ToolSettings, type WordSettings } from "./tool-settings.ts";

// What can be checked of a tool's sentences before its server has answered.

const SENTENCE_LENGTH = 500;
/** Each can use all that those before it can. */
const ACCESS = ["guest", "customer", "staff", "lead", "nobody"];

type WordKeys = { [Key in keyof WordSettings]-?: z.ZodOptional<z.ZodType<NonNullable<WordSettings[Key]>>> };

export function wordKeys(readPhrase: ReadPhrase): WordKeys {
  const isReadable = (written: unknown, context: z.RefinementCtx): void => {
    try {
      if (typeof written === "string") readPhrase(written);
    } catch (error) {
      context.addIssue(errorText(error));
    }
  };
  const inQuotes = "Put it in quotes if it begins with a brace";
  const sentence = z
    .string(`must be a sentence. ${inQuotes}`)
    .trim()
    .min(1, "must not be empty")
    .max(SENTENCE_LENGTH, `must be ${SENTENCE_LENGTH} characters at most`);
  const argument = z.union([z.string(), z.number(), z.boolean()], `must be text or a number. ${inQuotes}`);
  const name = z
    .string("must give the result a name, such as order")
    .regex(/^[a-z]\w*$/i, "must be one word, such as order")
    .refine((given) => given !== RESULT, `cannot be ${RESULT}, which is the write's own`);
  return {
    confirm: z
      .union([z.boolean(), sentence], `must be true, or a sentence. ${inQuotes}`)
      .superRefine(isReadable)
      .optional(),
    receipt: sentence.superRefine(isReadable).optional(),
    look_up: z
      .strictObject({
        tool: z.string("must name one of this plug-in's tools"),
        as: name,
        with: z.record(z.string(), argument.superRefine(isReadable)).optional(),
      })
      .optional(),
  };
}

function problemWithLookUp(write: ToolSettings, read: ToolSettings | undefined): string | null {
  if (typeof write.confirm !== "string" && !write.receipt) return "needs a confirm or a receipt that uses it";
  if (!read?.read_only || read.approval) return "must name a tool that is read_only and needs no approval";
  if (ACCESS.indexOf(read.access) > ACCESS.indexOf(write.access))
    return `is made with the asker's rights, so its tool needs access: ${write.access}, or wider`;
  if (read.access === "lead" && write.approval !== false)
    return "cannot name a tool for leads, since all staff read an approval's card";
  return null;
}

/** For all of a plug-in's tools, since a look-up is one of them. */
export function checkWords(tools: Record<string, ToolSettings>, context: z.RefinementCtx): void {
  for (const [name, tool] of Object.entries(tools)) {
    const refuse = (key: string, message: string): void =>
      context.addIssue({ code: "custom", path: [name, key], message });
    for (const key of ["confirm", "receipt", "look_up"] as const) {
      if (tool[key] && tool.read_only) refuse(key, "is only for a tool that changes something");
      else if (tool[key] && tool[key] !== true && name === "*") refuse(key, "must go under one tool's name");
    }
    const read = tool.look_up?.tool;
    const problem = read !== undefined && problemWithLookUp(tool, tools[read] ?? tools["*"]);
    if (problem) refuse("look_up", problem);
  }
}
