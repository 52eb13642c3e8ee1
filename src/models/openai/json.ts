// For JSON from a server or a plug-in, which may have any shape.

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function withoutNulls(object: JsonObject): JsonObject {
  return omit(object, []);
}

/** Without those fields, and without empty ones. */
export function omit(object: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(
    Object.entries(object).filter(
      ([name, value]) => !names.includes(name) && value !== null && value !== undefined,
    ),
  );
}
