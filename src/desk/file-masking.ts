import { isUtf8 } from "node:buffer";
import { Readable } from "node:stream";
import iconv from "iconv-lite";
import { maskWithPauses } from "../domain/secrets.ts";
import { encodingOfStream, LEGACY_ENCODING } from "../infra/decoding.ts";

/** An encoding that gives the same bytes back. Null for a file that is not text. */
async function encodingOf(bytes: Buffer): Promise<string | null> {
  const encoding = await encodingOfStream(bytes, Readable.from([bytes]));
  if (/^utf-16/i.test(encoding)) return encoding;
  const firstNul = bytes.indexOf(0);
  // A crash leaves NULs in a log, but its first line is whole.
  if (firstNul >= 0 && !(isUtf8(bytes) && bytes.subarray(0, firstNul).includes("\n"))) return null;
  // Latin-1 maps each byte to one character and back, whatever code page the file is really in.
  return encoding === LEGACY_ENCODING ? "latin1" : encoding;
}

/** A log is as likely to hold a key as a message is. All else in a file stays as it was, its encoding too. */
export async function maskFile(bytes: Buffer): Promise<Buffer> {
  const encoding = await encodingOf(bytes);
  if (!encoding) return bytes;
  const text = iconv.decode(bytes, encoding, { stripBOM: false });
  const [masked = text] = await maskWithPauses([text]);
  return masked === text ? bytes : iconv.encode(masked, encoding);
}
