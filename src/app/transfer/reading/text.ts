import { createReadStream } from "node:fs";
import iconv from "iconv-lite";
import { SetupError } from "../../../domain/errors.ts";
import { encodingOfStream, LEGACY_ENCODING } from "../../../infra/decoding.ts";
import type { Progress, Sheet } from "./sheet.ts";

export interface TextFile extends Pick<Sheet, "assumptions" | "isEncodingAssumed"> {
  /** Enough to tell the format and the separator. */
  start: string;
  chunks(onProgress?: Progress): AsyncIterable<string>;
}

export async function openText(path: string, size: number, start: Buffer, given?: string): Promise<TextFile> {
  const encoding: string = given ?? (await encodingOfStream(start, createReadStream(path)));
  // Unlike the web's decoder, this one knows the code pages of DOS and of older spreadsheets.
  if (!iconv.encodingExists(encoding))
    throw new SetupError(`--encoding does not know "${given}". Try utf-8, windows-1250 or shift_jis.`);
  const text = iconv.decode(start, encoding);
  if (text.slice(0, 8).includes("\0"))
    throw new SetupError(
      "The file is not text. If it is UTF-16 with no byte-order mark, add --encoding utf-16.",
    );
  const isEncodingAssumed = !given && encoding === LEGACY_ENCODING;
  return {
    start: text,
    isEncodingAssumed,
    assumptions: isEncodingAssumed
      ? ["The file is not UTF-8, and is read as Windows-1252. --encoding changes that."]
      : [],
    async *chunks(onProgress) {
      const decoder = iconv.getDecoder(encoding);
      let done = 0;
      for await (const bytes of createReadStream(path)) {
        yield decoder.write(bytes);
        done += bytes.length;
        onProgress?.(done, size, "bytes read");
      }
      yield decoder.end() ?? "";
    },
  };
}
