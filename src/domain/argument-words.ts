import { capitalised } from "./capitalised.ts";
import type { ToolArguments } from "./tools.ts";
import type { Wording } from "./wording.ts";

const LINE_BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/g;
/** These reorder the text around them. */
const DIRECTION_MARK = /\p{Bidi_Control}/gu;

/** A model chooses what a value holds, and could otherwise make it pass for further lines of ours. */
export function onOneLine(text: string, lineBreak = " ↵ "): string {
  return text.replace(LINE_BREAK, lineBreak).replace(DIRECTION_MARK, "\uFFFD");
}

/** `order_id` and `orderId` are both "order id". */
export function nameInWords(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replaceAll("_", " ");
  return onOneLine(spaced.toLowerCase().trim());
}

function isCompound(value: unknown): value is object {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

function valueInWords(value: unknown, wording: Wording): string {
  if (typeof value === "string") return `“${onOneLine(value).replace(/[“”]/g, '"')}”`;
  if (typeof value === "number") return String(value);
  if (typeof value === "boolean") return wording(value ? "value_yes" : "value_no");
  if (!isCompound(value)) return wording("value_none");
  const part = (item: unknown): string =>
    isCompound(item) ? `(${valueInWords(item, wording)})` : valueInWords(item, wording);
  if (Array.isArray(value)) return value.map(part).join(", ");
  return Object.entries(value)
    .map(([name, item]) => `${nameInWords(name)} ${part(item)}`)
    .join(", ");
}

/** A line for each argument, and one for each record of a list. */
export function argumentsInWords(args: ToolArguments, wording: Wording): string[] {
  const line = (name: string, value: unknown): string =>
    wording("change_detail", {
      name: capitalised(name),
      value: valueInWords(value, wording),
    });
  return Object.entries(args).flatMap(([argument, value]) => {
    const name = nameInWords(argument);
    return Array.isArray(value) && value.some(isCompound)
      ? value.map((item, index) => line(`${name} ${index + 1}`, item))
      : [line(name, value)];
  });
}
