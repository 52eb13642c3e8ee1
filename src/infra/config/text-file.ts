import { readFileSync } from "node:fs";
import { SetupError } from "../../domain/errors.ts";
import { errorText } from "../../domain/text.ts";

/** Windows tools save UTF-16, add a byte-order mark, or use their own code page. */
function decode(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** A small file that a person wrote, with its line ends made plain. */
export function readTextFile(path: string): string {
  try {
    return decode(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new SetupError(`Cannot read ${path}: ${errorText(error)}`);
  }
}
