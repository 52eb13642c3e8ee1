import { SetupError } from "../../domain/errors.ts";
import { parseJson } from "../../domain/text.ts";
import { linesOf } from "./lines.ts";
import { MAX_NAME_LENGTH, MAX_ROW_LENGTH, type Progress, ROW_TOO_LONG, type Sheet } from "./sheet.ts";
import type { TextFile } from "./text.ts";

const MAX_KEYS = 2000;
const MAX_DEPTH = 3;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*/g;
/** A JavaScript number would lose the last digits of the first, and hide that the second has lost them. */
const INEXACT = /\d{16}|(?<![\d.])\d(?:\.\d{1,5})?e\+\d\d/i;
const NO_DATA = /^\s*(?:$|#|\/\/|```)/;

type Values = Map<string, string>;

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `{"requester": {"email": …}}` has the column `requester.email`. */
function flatten(object: object, path: string[], values: Values): Values {
  for (const [key, value] of Object.entries(object)) {
    if (key.length > MAX_NAME_LENGTH) continue;
    if (!isObject(value)) values.set([...path, key].join("."), plain(value));
    else if (path.length < MAX_DEPTH) flatten(value, [...path, key], values);
  }
  return values;
}

function plain(value: unknown): string {
  if (Array.isArray(value)) return value.filter((item) => typeof item !== "object").join(", ");
  return String(value ?? "");
}

function quoteLongNumbers(text: string): string {
  return INEXACT.test(text)
    ? text.replace(STRING_OR_NUMBER, (token) => (token.search(INEXACT) === 0 ? `"${token}"` : token))
    : text;
}

function lineEndOf(start: string): string {
  return /\r./.test(start) && !start.includes("\n") ? "\r" : "\n";
}

async function* objectsOf(
  file: TextFile,
  onProgress?: Progress,
): AsyncGenerator<{ line: number; values: Values | null }> {
  const tooLong = (line: number): Error => new SetupError(`Line ${line} ${ROW_TOO_LONG}.`);
  const lines = linesOf(file.chunks(onProgress), MAX_ROW_LENGTH, tooLong, lineEndOf(file.start));
  for await (const { line, text } of lines) {
    if (NO_DATA.test(text)) continue;
    const parsed = parseJson(quoteLongNumbers(text.trim().replace(/,$/, "")));
    yield { line, values: isObject(parsed) ? flatten(parsed, [], new Map()) : null };
  }
}

export function isJson({ start }: TextFile): boolean {
  const [first = "", second = ""] = start.split(lineEndOf(start)).filter((line) => !NO_DATA.test(line));
  return /^\s*(?:\[\s*)?\{/.test(first + second);
}

/** Its header is every key that any line has. */
export async function jsonLinesSheet(file: TextFile): Promise<Sheet> {
  if (/^\s*(?:\[|\{\s*\n)/.test(file.start))
    throw new SetupError(
      "JSON must have one object on each line. `jq -c '.[]' FILE` makes that of an array.",
    );
  const keys = new Set<string>();
  for await (const { values } of objectsOf(file)) {
    for (const key of values?.keys() ?? []) keys.add(key);
    if (keys.size > MAX_KEYS) throw new SetupError(`The file has more than the limit of ${MAX_KEYS} keys.`);
  }
  if (keys.size === 0) throw new SetupError("No line of the file is a JSON object with values.");
  const header = [...keys];
  return {
    assumptions: file.assumptions,
    isEncodingAssumed: file.isEncodingAssumed,
    async *rows(onProgress) {
      yield { line: 0, cells: header };
      for await (const { line, values } of objectsOf(file, onProgress)) {
        yield values
          ? { line, cells: header.map((key) => values.get(key) ?? "") }
          : { line, cells: [], problem: "it is not a JSON object" };
      }
    },
  };
}
