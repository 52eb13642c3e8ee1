import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import iconv from "iconv-lite";
import { SetupError } from "../../domain/errors.ts";
import { errorText } from "../../domain/text.ts";

export function encodingOfMark(start: Buffer): string | undefined {
  if (start[0] === 0xff && start[1] === 0xfe) return "utf-16le";
  return start[0] === 0xfe && start[1] === 0xff ? "utf-16be" : undefined;
}

/** Windows tools save UTF-16, add a byte-order mark, or use their own code page. */
export function encodingOf(start: Buffer, isValidUtf8: boolean): string {
  return encodingOfMark(start) ?? (isValidUtf8 ? "utf-8" : "windows-1252");
}

/** Node 20's own decoder reads Windows-1252 as Latin-1, which loses the euro sign and curly quotes. */
function decode(bytes: Buffer): string {
  return iconv.decode(bytes, encodingOf(bytes, isUtf8(bytes)));
}

/** A small file that a person wrote, with its line ends made plain. */
export function readTextFile(path: string): string {
  try {
    return decode(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new SetupError(`Cannot read ${path}: ${errorText(error)}`);
  }
}
