import { createReadStream } from "node:fs";
import iconv from "iconv-lite";
import { SetupError } from "../../../domain/errors.ts";
import { encodingOfStream, LEGACY_ENCODING } from "../../../infra/decoding.ts";
import type { Progress } from "./sheet.ts";

/** What UTF-8, or an alphabet other than Latin, looks like when it is read as Windows-1252. */
const GARBLED = /[^\p{ASCII}\s]{5}|Ã[\u00a1-\u00bf]|â€|\uFFFD/u;

export interface TextFile {
  /** Enough to tell the format and the separator. */
  start: string;
  chunks(onProgress?: Progress): AsyncIterable<string>;
  assumptions: string[];
}

export async function openText(path: string, size: number, start: Buffer, given?: string): Promise<TextFile> {
  const encoding: string = given ?? (await encodingOfStream(start, createReadStream(path)));
  if (!iconv.encodingExists(encoding))
    throw new SetupError(`--encoding does not know "${given}". Try utf-8, windows-1250 or shift_jis.`);
  const isGuess = !given && encoding === LEGACY_ENCODING;
  const text = iconv.decode(start, encoding);
  if (text.slice(0, 8).includes("\0"))
    throw new SetupError(
      "The file is not text. If it is UTF-16 with no byte-order mark, add --encoding utf-16.",
    );
  return {
    start: text,
    assumptions: isGuess
      ? ["The file is not UTF-8, and is read as Windows-1252. --encoding changes that."]
      : [],
    async *chunks(onProgress) {
      const decoder = iconv.getDecoder(encoding);
      let done = 0;
      for await (const bytes of createReadStream(path)) {
        const chunk = decoder.write(bytes);
        const garbled = isGuess && GARBLED.exec(chunk);
        if (garbled) {
          throw new SetupError(
            `The file is neither UTF-8 nor Windows-1252: part of it reads as "${garbled[0]}". ` +
              "Name its encoding, as in --encoding windows-1251, or save it as UTF-8.",
          );
        }
        yield chunk;
        done += bytes.length;
        onProgress?.(done, size, "bytes read");
      }
      yield decoder.end() ?? "";
    },
  };
}
