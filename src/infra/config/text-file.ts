import { readFileSync } from "node:fs";
import { SetupError } from "../../domain/errors.ts";
import { errorText } from "../../domain/text.ts";
import { decodeText } from "../decoding.ts";

/** A small file that a person wrote, with its line ends made plain. */
export function readTextFile(path: string): string {
  try {
    return decodeText(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new SetupError(`Cannot read ${path}: ${errorText(error)}`);
  }
}
