import type { types } from "@slack/bolt";
import { z } from "zod";
import type { Button } from "../../src/domain/reply.ts";
import { head, parseJson } from "../../src/domain/text.ts";
import { SLACK_LIMITS } from "./limits.ts";

export const FORM_FIELD = "text";

const formSchema = z.object({ id: z.string(), title: z.string(), label: z.string(), initial: z.string() });
export type Form = z.infer<typeof formSchema>;

/** A button holds its whole form, so that opening it needs no look-up. */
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

export function formView({ title, label, initial }: Form, origin: object): types.ModalView {
  const plain = (text: string): types.PlainTextElement => ({ type: "plain_text", text });
  const element: types.PlainTextInput = {
    type: "plain_text_input",
    action_id: FORM_FIELD,
    multiline: true,
    max_length: SLACK_LIMITS.inputLength,
    ...(initial && { initial_value: initial }),
  };
  return {
    type: "modal",
    title: plain(title),
    submit: plain("Submit"),
    private_metadata: JSON.stringify(origin),
    blocks: [{ type: "input", block_id: FORM_FIELD, label: plain(label), element }],
  };
}
