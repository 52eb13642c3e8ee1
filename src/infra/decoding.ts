import { isUtf8 } from "node:buffer";
import { decodeBuffer, getEncoding } from "encoding-sniffer";
import type { SnifferOptions } from "encoding-sniffer/sniffer";

/** What Windows tools save when they do not save Unicode. */
export const LEGACY_ENCODING = "windows-1252";

/** The library lets a byte-order mark win. Valid UTF-8 comes next, since pages often name a charset that they no longer have. */
function hints(isValidUtf8: boolean, charset: string): SnifferOptions {
  return { transportLayerEncodingLabel: isValidUtf8 ? "utf-8" : charset };
}

/** `charset` is for bytes that are not Unicode. If it is empty, a page's own meta tag names it. */
export function decodeText(bytes: Buffer, charset = LEGACY_ENCODING): string {
  return decodeBuffer(bytes, hints(isUtf8(bytes), charset));
}

/** The encoding that `decodeText` would use, for a file too large to hold. Its first accent may be on its last line. */
export async function encodingOfStream(start: Buffer, whole: AsyncIterable<Buffer>): Promise<string> {
  return getEncoding(start, hints(await isUtf8Stream(whole), LEGACY_ENCODING));
}

async function isUtf8Stream(chunks: AsyncIterable<Buffer>): Promise<boolean> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    for await (const bytes of chunks) decoder.decode(bytes, { stream: true });
    decoder.decode();
    return true;
  } catch {
    return false;
  }
}
