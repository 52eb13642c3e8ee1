import { isObject, type JsonObject, objectOf, objectsIn, omit, textOf, withoutNulls } from "./json.ts";

// Servers refuse different parts of JSON Schema. What a model is sent has only the parts that all of them take.
// Whoever gets the model's answer still checks it against the whole schema.

/** References can loop, or multiply. Past these, any value is allowed. */
const MAX_REFERENCES = 100;
const MAX_DEPTH = 10;

const TYPES = ["string", "number", "integer", "boolean", "null", "array", "object"];

function propertiesOf(schemas: JsonObject[]): JsonObject {
  return Object.assign({}, ...schemas.map(({ properties }) => objectOf(properties)));
}

function requiredOf({ required }: JsonObject): unknown[] {
  return Array.isArray(required) ? required : [];
}

function variantsOf({ anyOf, oneOf }: JsonObject): JsonObject[] {
  return objectsIn(anyOf ?? oneOf);
}

class Simplifier {
  private readonly root: JsonObject;
  private readonly isStrict: boolean;
  private references = 0;

  constructor(root: JsonObject, isStrict: boolean) {
    this.root = root;
    this.isStrict = isStrict;
  }

  /** One object, with the properties of all its variants. */
  top(): JsonObject {
    const own = this.resolve(this.root, []);
    const variants = variantsOf(own.schema).map((variant) => this.resolve(variant, own.followed).schema);
    const properties = { ...propertiesOf(variants), ...propertiesOf([own.schema]) };
    // Variants that are told apart by one property each give it another value.
    for (const name of Object.keys(properties)) {
      const forms = variants.map((variant) => propertiesOf([variant])[name]).filter(isObject);
      if (new Set(forms.map((form) => JSON.stringify(form))).size > 1) properties[name] = { anyOf: forms };
    }
    const { additionalProperties: _, ...top } = this.simplify(
      { type: "object", properties, required: own.schema.required },
      own.followed,
      0,
    );
    return this.isStrict ? { ...top, additionalProperties: false } : top;
  }

  /** With its `$ref` and its `allOf` merged in. */
  private resolve(given: JsonObject, followed: string[]): { schema: JsonObject; followed: string[] } {
    const reference = textOf(given.$ref);
    const mayFollow =
      reference.startsWith("#") && !followed.includes(reference) && ++this.references <= MAX_REFERENCES;
    const path = reference.split("/").slice(1);
    const target = mayFollow ? [path.reduce((within, name) => objectOf(within[name]), this.root)] : [];
    const inside = mayFollow ? [...followed, reference] : followed;
    const resolved = [...target, ...objectsIn(given.allOf)].map((part) => this.resolve(part, inside));
    const parts = [...resolved.map(({ schema }) => schema), given];
    const hasProperties = parts.some(({ properties }) => properties);
    return {
      schema: Object.assign(
        {},
        ...parts,
        hasProperties && { properties: propertiesOf(parts), required: parts.flatMap(requiredOf) },
      ),
      followed: [...new Set([...inside, ...resolved.flatMap((part) => part.followed)])],
    };
  }

  private simplify(given: unknown, before: string[], depth: number): JsonObject {
    if (depth > MAX_DEPTH) return {};
    const { schema, followed } = this.resolve(objectOf(given), before);
    const inner = (one: unknown): JsonObject => this.simplify(one, followed, depth + 1);
    const description = [schema.description, schema.format && `Format: ${schema.format}`]
      .filter(Boolean)
      .join(" ");
    const notes = withoutNulls({
      description: description || null,
      default: this.isStrict ? null : schema.default,
    });
    const variants = Array.isArray(schema.type)
      ? schema.type.map((type) =>
          type === "null"
            ? { type }
            : { ...omit(schema, ["description", "format", "default", "$ref", "allOf"]), type },
        )
      : variantsOf(schema);
    if (variants.length > 0 && (Array.isArray(schema.type) || !schema.properties))
      return { ...notes, anyOf: variants.map(inner) };

    const values = "const" in schema ? [schema.const] : schema.enum;
    const type =
      TYPES.find((known) => known === schema.type) ??
      (schema.properties ? "object" : schema.items ? "array" : null);
    const plain = { ...withoutNulls({ type, enum: values }), ...notes };
    if (type === "array") return { ...plain, items: inner(schema.items) };
    if (type !== "object") return plain;
    const properties = Object.entries(objectOf(schema.properties));
    const required = properties.map(([name]) => name).filter((name) => requiredOf(schema).includes(name));
    return {
      ...plain,
      properties: Object.fromEntries(properties.map(([name, one]) => [name, inner(one)])),
      ...(required.length > 0 && { required }),
      // Without it, a server that holds the model to the schema would allow only `{}`.
      ...((this.isStrict || properties.length === 0) && { additionalProperties: !this.isStrict }),
    };
  }
}

export function toolSchema(schema: JsonObject): JsonObject {
  return new Simplifier(schema, false).top();
}

export function answerSchema(schema: JsonObject): JsonObject {
  return new Simplifier(schema, true).top();
}
