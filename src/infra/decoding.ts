import { isUtf8 } from "node:buffer";
import { decodeBuffer, getEncoding } from "encoding-sniffer";
import type { SnifferOptions } from "encoding-sniffer/sniffer";
import iconv from "iconv-lite";

// The one place where bytes become text.

/** What Windows tools save when they do not save Unicode. */
export const LEGACY_ENCODING = "windows-1252";

export type Decoder = ReturnType<typeof iconv.getDecoder>;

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

/** Unlike the web's decoder, this one knows the code pages of DOS and of older spreadsheets. Null for an unknown name. */
export function decoderFor(encoding: string): Decoder | null {
  return iconv.encodingExists(encoding) ? iconv.getDecoder(encoding) : null;
}

/** Changes a file's text, and leaves every other byte as it was. */
export async function editText(bytes: Buffer, edit: (text: string) => Promise<string>): Promise<Buffer> {
  const found = getEncoding(bytes, hints(isUtf8(bytes), LEGACY_ENCODING));
  // Latin-1 maps each byte to one character and back, whatever code page the file is really in.
  const encoding = found === LEGACY_ENCODING ? "latin1" : found;
  const text = iconv.decode(bytes, encoding, { stripBOM: false });
  const edited = await edit(text);
  return edited === text ? bytes : iconv.encode(edited, encoding);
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
