// As much of a tool's JSON Schema as can be held against a procedure before it runs. What is not understood is allowed.

export interface Schema {
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  anyOf?: unknown[];
  oneOf?: unknown[];
  items?: unknown;
  properties?: Record<string, unknown>;
  required?: string[];
  additionalProperties?: unknown;
  patternProperties?: unknown;
}

export function asSchema(given: unknown): Schema {
  return typeof given === "object" && given !== null ? given : {};
}

/** The forms that a value may take. */
function formsOf(schema: Schema): Schema[] {
  const forms = schema.anyOf ?? schema.oneOf;
  return Array.isArray(forms) && !schema.type ? forms.map(asSchema).flatMap(formsOf) : [schema];
}

/** Null if it takes any. */
export function typesOf(schema: Schema): string[] | null {
  const types = formsOf(schema).map(({ type }) => type);
  return types.every((type) => type !== undefined) ? types.flat() : null;
}

/** Null unless it lists all that the value can be. */
export function valuesOf(schema: Schema): unknown[] | null {
  const lists = formsOf(schema)
    .filter(({ type }) => type !== "null")
    .map((form) => ("const" in form ? [form.const] : form.enum));
  return lists.length > 0 && lists.every(Array.isArray) ? lists.flat() : null;
}

/** The one form that is not null, if there is only one. */
export function mainFormOf(schema: Schema): Schema {
  const [form = {}, other] = formsOf(schema).filter(({ type }) => type !== "null");
  return other ? {} : form;
}

export function propertyOf({ properties }: Schema, name: string): Schema | null {
  return properties && Object.hasOwn(properties, name) ? asSchema(properties[name]) : null;
}
