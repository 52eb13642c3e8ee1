import type { Scope, Value, ValueOption, ValueSpec } from "../../domain/procedures.ts";
import type { Expression } from "./expression.ts";
import { isNumeral } from "./operands.ts";
import type { TextPhrase } from "./phrase.ts";

/** The value as its type holds it, or null if that type cannot. */
export function asType(given: unknown, type: ValueSpec["type"]): Value | null {
  if (typeof given !== "string" && typeof given !== "number") return null;
  if (type === "date") return /^\d{4}-\d\d-\d\d$/.test(String(given)) ? given : null;
  if (type !== "integer" && type !== "number") return String(given).trim() === "" ? null : String(given);
  if (!isNumeral(String(given))) return null;
  return type === "number" || Number.isSafeInteger(Number(given)) ? Number(given) : null;
}

/** One option for each item of a list, which the two phrases know as `option`. */
export function optionsFrom(
  list: Expression,
  phrases: { value: TextPhrase; label: TextPhrase },
  type: ValueSpec["type"],
): (scope: Scope) => ValueOption[] {
  return (scope) => {
    const items = list.value(scope);
    if (!Array.isArray(items)) throw list.failure("it is not a list");
    return items.map((option) => {
      const value = asType(phrases.value.value({ ...scope, option }), type);
      if (value === null) throw list.failure(`the value of one of its options is not of the type ${type}`);
      return { value, label: phrases.label.text({ ...scope, option }) };
    });
  };
}
