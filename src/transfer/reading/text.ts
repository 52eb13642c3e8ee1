import { createReadStream } from "node:fs";
import { SetupError } from "../../domain/errors.ts";
import { type Decoder, decoderFor, encodingOfStream, LEGACY_ENCODING } from "../../infra/decoding.ts";
import type { Progress, Sheet } from "./sheet.ts";

export interface TextFile extends Pick<Sheet, "assumptions" | "isEncodingAssumed"> {
  /** Enough to tell the format and the separator. */
  start: string;
  chunks(onProgress?: Progress): AsyncIterable<string>;
}

function newDecoder(encoding: string): Decoder {
  const decoder = decoderFor(encoding);
  if (decoder) return decoder;
  throw new SetupError(`--encoding does not know "${encoding}". Try utf-8, windows-1250 or shift_jis.`);
}

export async function openText(path: string, size: number, start: Buffer, given?: string): Promise<TextFile> {
  const encoding: string = given ?? (await encodingOfStream(start, createReadStream(path)));
  const text = newDecoder(encoding).write(start);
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
      const decoder = newDecoder(encoding);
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
