import type { ValueSpec } from "../domain/procedures.ts";
import type { Expression } from "./expressions/expression.ts";
import { type Shape, TextPhrase } from "./expressions/phrase.ts";
import { asSchema, mainFormOf, propertyOf, type Schema, typesOf, valuesOf } from "./json-schema.ts";

const IN_WORDS: Record<string, string> = {
  string: "text",
  integer: "a whole number",
  number: "any number",
  boolean: "true or false",
  array: "a list",
  object: "a record",
  null: "null",
};
const FROM_CEL: Record<string, string> = {
  string: "string",
  int: "integer",
  bool: "boolean",
  list: "array",
  map: "object",
};
const OF_ASKER: Record<string, string> = { name: "string", role: "string", customer_id: "integer" };

/** What is known of an argument before the procedure runs. */
interface Known {
  /** JSON Schema's name for its type. Null where that depends on a tool's result. */
  type: string | null;
  /** All that it can be, if the file says so. */
  values: unknown[];
  /** The name of the answer that it is. */
  answer?: string;
}

function knownOfExpression({ path, type }: Expression, values: ValueSpec[]): Known {
  const [name, field = ""] = path ?? [];
  const value = values.find((one) => one.name === name);
  if (!value)
    return {
      type: (name === "asker" ? OF_ASKER[field] : FROM_CEL[type.replace(/<.*/, "")]) ?? null,
      values: [],
    };
  return {
    type: value.type === "integer" || value.type === "number" ? value.type : "string",
    values: value.choices?.map((choice) => choice.value) ?? [],
    answer: value.name,
  };
}

function knownOf(shape: Shape, values: ValueSpec[]): Known {
  if (shape instanceof TextPhrase) {
    if (shape.only) return knownOfExpression(shape.only, values);
    return { type: "string", values: shape.expressions.length === 0 ? [shape.text({})] : [] };
  }
  if (shape === null) return { type: "null", values: [] };
  if (typeof shape === "object") return { type: Array.isArray(shape) ? "array" : "object", values: [] };
  return { type: Number.isInteger(shape) ? "integer" : typeof shape, values: [shape] };
}

function remedy({ answer }: Known, types: string[]): string {
  const numeric = types.find((type) => type === "integer" || type === "number");
  if (!answer) return types.includes("string") ? "Put it in quotes, or use string()" : "Change it";
  if (numeric) return `Give ${answer} \`type: ${numeric}\``;
  return types.includes("string") ? `Give ${answer} \`type: id\`` : "Work it out from the answer, in braces";
}

/** Why an argument's schema cannot take what the file gives it, as words that follow the argument's name. */
export function typeMistakes(shape: Shape, schema: Schema, values: ValueSpec[]): string[] {
  const known = knownOf(shape, values);
  const { type } = known;
  const types = typesOf(schema);
  if (type && types && !types.includes(type) && !(type === "integer" && types.includes("number"))) {
    const wanted = types.map((one) => IN_WORDS[one] ?? one).join(" or ");
    return [`takes ${wanted}, but is given ${IN_WORDS[type]}. ${remedy(known, types)}`];
  }
  const allowed = valuesOf(schema);
  const barred = allowed ? known.values.filter((value) => !allowed.includes(value)) : [];
  if (barred.length > 0) return [`cannot be ${barred.join(" or ")}. It takes ${allowed?.join(", ")}`];

  if (shape instanceof TextPhrase || typeof shape !== "object" || shape === null) return [];
  const form = mainFormOf(schema);
  if (Array.isArray(shape))
    return shape.flatMap((item) =>
      typeMistakes(item, asSchema(form.items), values).map((mistake) => `has an item that ${mistake}`),
    );
  return Object.entries(shape).flatMap(([field, item]) =>
    typeMistakes(item, propertyOf(form, field) ?? {}, values).map(
      (mistake) => `has a field ${field} that ${mistake}`,
    ),
  );
}
