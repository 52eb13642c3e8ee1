import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { SetupError } from "../../domain/errors.ts";
import { errorText } from "../../domain/text.ts";
import { delimitedSheet } from "./delimited.ts";
import { isJson, jsonLinesSheet } from "./json-lines.ts";
import type { HeaderScore, Sheet } from "./sheet.ts";
import { openText } from "./text.ts";

const START_BYTES = 65_536;
const ZIP = "504b0304";
const OLD_EXCEL = "d0cf11e0";

export interface ReadingOptions {
  encoding?: string | undefined;
  sheet?: string | undefined;
}

async function peek(path: string): Promise<{ size: number; start: Buffer }> {
  try {
    const found = await stat(path);
    if (!found.isFile()) throw new Error("it must be a file, not a folder or a pipe");
    return { size: found.size, start: await buffer(createReadStream(path, { end: START_BYTES - 1 })) };
  } catch (error) {
    throw new SetupError(`Cannot read ${path}: ${errorText(error)}.`);
  }
}

/** Goes by what the file holds, not by its name. */
export async function openSheet(path: string, score: HeaderScore, options: ReadingOptions): Promise<Sheet> {
  const { size, start } = await peek(path);
  const signature = start.toString("hex", 0, 4);
  if (signature === ZIP)
    return (await import("./workbook.ts")).workbookSheet(path, size, score, options.sheet);
  if (signature === OLD_EXCEL)
    throw new SetupError("The file is an old or password-protected workbook. Save it as xlsx or CSV.");
  const file = await openText(path, size, start, options.encoding);
  return isJson(file) ? jsonLinesSheet(file) : delimitedSheet(file, score);
}
