import { readFileSync } from "node:fs";
import { SetupError } from "../../domain/errors.ts";
import { errorText } from "../../domain/text.ts";
import { decodeText } from "../decoding.ts";

/** A small file that a person wrote, with its line ends made plain. */
export function readTextFile(path: string): string {
  try {
    return decodeText(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch (error) {
    const why =
      (error as NodeJS.ErrnoException).code === "EISDIR"
        ? "it is a folder. Docker makes one when it is told to mount a file that does not exist."
        : errorText(error);
    throw new SetupError(`Cannot read ${path}: ${why}`);
  }
}
