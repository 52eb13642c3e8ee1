import type { types } from "@slack/bolt";
import { z } from "zod";
import type { Button } from "../../src/domain/reply.ts";
import { head, parseJson, truncate } from "../../src/domain/text.ts";
import { SLACK_LIMITS } from "./limits.ts";

export const FORM_FIELD = "text";

const TITLE_LENGTH = 24;
/** A field of a long text is filled only so far, which leaves room to add to it. */
const PART_LENGTH = 2400;
/** Where a long text is parted, the best first. Slack may trim a field, so the name of the gap is kept in its id. */
const GAPS = { paragraph: "\n\n", line: "\n", word: " ", none: "" };

type Gap = keyof typeof GAPS;

const formSchema = z.object({ id: z.string(), title: z.string(), label: z.string(), initial: z.string() });
export type Form = z.infer<typeof formSchema>;

/** A button holds its form, with as much of the text as fits. The desk is asked for the whole of one that can be long. */
export function formValue(id: string, title: string, form: NonNullable<Button["form"]>): string {
  const value = JSON.stringify({ id, title, ...form });
  const excess = value.length - SLACK_LIMITS.buttonValueLength;
  return excess <= 0
    ? value
    : formValue(id, title, {
        ...form,
        initial: head(form.initial, Math.max(form.initial.length - excess, 0)),
      });
}

export function readFormValue(value: string): Form | undefined {
  return formSchema.safeParse(parseJson(value)).data;
}

function firstPart(text: string): { part: string; gap: Gap } {
  const start = head(text, PART_LENGTH);
  for (const gap of ["paragraph", "line", "word"] as const) {
    const end = start.lastIndexOf(GAPS[gap]);
    if (end > PART_LENGTH / 2) return { part: start.slice(0, end), gap };
  }
  return { part: start, gap: "none" };
}

/** The fields that a text needs, by their ids. */
function fieldsOf(text: string): [id: string, text: string][] {
  const fields: [string, string][] = [];
  let [id, rest] = [FORM_FIELD, text];
  while (rest.length > SLACK_LIMITS.inputLength) {
    const { part, gap } = firstPart(rest);
    fields.push([id, part]);
    id = `${FORM_FIELD}.${fields.length}.${gap}`;
    rest = rest.slice(part.length + GAPS[gap].length);
  }
  return [...fields, [id, rest]];
}

/** Puts what was typed into a form's fields together again. */
export function typedText(fields: [id: string, text: string][]): string {
  const parts = fields.map(([id, text]) => {
    const [, position = 0, gap = "none"] = id.split(".");
    return { position: Number(position), gap: GAPS[gap as Gap] ?? "", text };
  });
  return parts
    .filter(({ text }) => text !== "")
    .sort((a, b) => a.position - b.position)
    .map(({ gap, text }, index) => (index === 0 ? text : gap + text))
    .join("");
}

export function formView({ title, label, initial }: Form, origin: object): types.ModalView {
  const plain = (text: string): types.PlainTextElement => ({ type: "plain_text", text });
  const fields = fieldsOf(initial);
  const isParted = fields.length > 1;
  const blocks = fields.map(
    ([id, text], index): types.InputBlock => ({
      type: "input",
      block_id: id,
      label: plain(isParted ? `${label} (part ${index + 1} of ${fields.length})` : label),
      element: {
        type: "plain_text_input",
        action_id: FORM_FIELD,
        multiline: true,
        max_length: SLACK_LIMITS.inputLength,
        ...(text && { initial_value: text }),
      },
      ...(isParted && { optional: true }),
    }),
  );
  return {
    type: "modal",
    title: plain(truncate(title, TITLE_LENGTH)),
    submit: plain("Submit"),
    private_metadata: JSON.stringify(origin),
    blocks,
  };
}
