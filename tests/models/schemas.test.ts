import { expect, test } from "vitest";
import { toolSchema } from "../../src/models/openai/schemas.ts";

const TEXT = { type: "string" };

test.each([
  [{ ...TEXT, maxLength: 2000, pattern: "^a", title: "A" }, TEXT],
  [
    { ...TEXT, format: "date", description: "From." },
    { ...TEXT, description: "From. Format: date" },
  ],
  [
    { type: ["string", "null"], description: "A" },
    { description: "A", anyOf: [TEXT, { type: "null" }] },
  ],
  [{ oneOf: [TEXT, { const: "x" }] }, { anyOf: [TEXT, { enum: ["x"] }] }],
  [{ type: "array" }, { type: "array", items: {} }],
  [{ type: "object" }, { type: "object", properties: {}, additionalProperties: true }],
  [{ $ref: "#/$defs/text" }, TEXT],
  [{ $ref: "https://example.com/schema" }, {}],
  [{ $ref: "#/$defs/loop" }, { type: "array", items: {} }],
  [
    { allOf: [{ properties: { a: TEXT }, required: ["a", "gone"] }, { properties: { pattern: TEXT } }] },
    { type: "object", properties: { a: TEXT, pattern: TEXT }, required: ["a"] },
  ],
  [{ type: "datetime" }, {}],
  [true, {}],
])("the argument %j is sent as %j", (given, sent) => {
  const $defs = { text: TEXT, loop: { type: "array", items: { $ref: "#/$defs/loop" } } };
  expect(toolSchema({ type: "object", properties: { x: given }, $defs })).toEqual({
    type: "object",
    properties: { x: sent },
  });
});

test("alternatives at the top become one object, which allows each of them", () => {
  const variant = (kind, name) => ({
    properties: { kind: { const: kind }, [name]: TEXT },
    required: ["kind", name],
  });
  expect(toolSchema({ type: "object", oneOf: [variant("mail", "to"), variant("call", "phone")] })).toEqual({
    type: "object",
    properties: { kind: { anyOf: [{ enum: ["mail"] }, { enum: ["call"] }] }, to: TEXT, phone: TEXT },
  });
});

test("references that multiply do not make a huge schema", () => {
  const level = (at) => ({
    properties: Object.fromEntries([..."abcdef"].map((name) => [name, { $ref: `#/$defs/${at + 1}` }])),
  });
  const $defs = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [at, level(at)]));
  expect(JSON.stringify(toolSchema({ ...level(0), $defs })).length).toBeLessThan(20_000);
});
