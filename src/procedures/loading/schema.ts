import { z } from "zod";
import { VALUE_TYPES } from "../../domain/procedures.ts";
import { duration, oneOrMore } from "../../infra/config/values.ts";

// The keys of a procedure's file. Each message follows the name of its key.

const MOST_IN_A_TEXT = 2000;
const ROLES = ["guest", "customer", "staff", "lead"] as const;

function expecting(what: string): { error: (issue: { input?: unknown }) => string } {
  return {
    error({ input }) {
      if (input === undefined) return `is missing. It must be ${what}`;
      return input === null ? `is empty. It must be ${what}` : `must be ${what}`;
    },
  };
}

function text(what: string, most = MOST_IN_A_TEXT): z.ZodString {
  const error = (issue: { input?: unknown }): string =>
    issue.input === undefined || issue.input === null || Array.isArray(issue.input)
      ? expecting(what).error(issue)
      : `must be ${what}. Put it in quotes, or YAML does not read it as text`;
  return z
    .string({ error })
    .trim()
    .min(1, `is empty. It must be ${what}`)
    .max(most, `must have ${most} characters at most`);
}

/** Its message for an unknown key lists the known ones, so that one of them can be suggested. */
function keys<Shape extends z.ZodRawShape>(shape: Shape, what = ""): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).join(", ");
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? known : expecting(what).error(issue)),
  });
}

function steps(what: string): z.ZodType<unknown[]> {
  const list = z.array(z.unknown(), expecting(what)).min(1, `is empty. It must be ${what}`);
  const isOneStep = (value: unknown): boolean =>
    typeof value === "object" && value !== null && !Array.isArray(value);
  return z.preprocess((value) => (isOneStep(value) ? [value] : value), list);
}

const A_NAME = "a name of up to 40 small letters, digits and _, such as order_number";
export const NAME = /^[a-z][a-z\d_]{0,39}$/;
const name = z.string(expecting(A_NAME)).regex(NAME, `must be ${A_NAME}`);
const tool = text("a tool's name, as `deskhand tools list` gives it", 64);
const condition = text('a condition, such as order.status == "paid"');
const args = z
  .record(z.string(), z.unknown(), expecting("the tool's arguments, each as name: value"))
  .nullish();
const messages = (what: string): z.ZodArray<z.ZodString> =>
  z.array(text("a message", 500), expecting(what)).max(200, "must have 200 messages at most");

const choiceValue = z.union([text("text", 200), z.number()]);
const choice = z.union(
  [
    choiceValue.transform((value) => ({ value, label: String(value) })),
    z.strictObject({ value: choiceValue, label: text("text", 200) }),
  ],
  "must each be a text, a number, or a value with a label. Put true and false in quotes",
);

const SOME_EXAMPLES = "a list of a few messages that should start the procedure";

export const HEAD = keys(
  {
    name: name.optional(),
    title: text('what the procedure does, such as "Cancel an order"', 75),
    description: text("a sentence that says when the procedure applies", 500),
    examples: messages(SOME_EXAMPLES).min(1, `is empty. It must be ${SOME_EXAMPLES}`),
    not_for: messages("a list of messages that must not start the procedure").nullish(),
    who: oneOrMore(z.enum(ROLES, `must be ${ROLES.join(", ")}, or a list of those`))
      .refine((roles) => roles.length > 0, "must name at least one role")
      .default(["customer"]),
    steps: steps("a list of steps"),
  },
  "a procedure, with a title, a description, examples and steps. See docs/procedure-files.md",
);

export const STEPS = {
  ask: keys({
    ask: text("the question"),
    as: name,
    label: text("what people call the value", 75).optional(),
    type: z.enum(VALUE_TYPES, `must be one of ${VALUE_TYPES.join(", ")}`).optional(),
    choices: z.array(choice, expecting("a list")).min(1, "is empty. List what can be chosen").optional(),
    options: keys(
      {
        from: text("a list that was read, such as account.orders"),
        value: text('what a choice sets the value to, such as "{option.id}"').default("{option}"),
        label: text('what a choice is called, such as "{option.name}"').optional(),
      },
      "the keys from, value and label. For a fixed list, use choices",
    ).optional(),
  }),
  read: keys({
    read: tool,
    with: args,
    as: name.optional(),
    otherwise: steps("the steps to take when the tool answers with an error").optional(),
  }),
  check: keys({ check: condition, otherwise: steps("the steps to take when the condition is false") }),
  confirm: keys({ confirm: text("the question that the asker must say yes to") }),
  approve: keys({
    approve: text("the reason that the lead is given"),
    when: condition.optional(),
    within: duration.refine((ms) => ms > 0, "must be longer than that").optional(),
  }),
  write: keys({
    write: tool,
    with: args,
    as: name.optional(),
    receipt: text("what the asker is told once it is done"),
  }),
  say: keys({ say: text("what the asker is told") }),
  ask_again: keys({ ask_again: name }),
  hand_off: keys({ hand_off: text("the reason that staff are given") }),
};

export type Kind = keyof typeof STEPS;
export type Written<Of extends Kind> = z.infer<(typeof STEPS)[Of]>;
