import { maskWithPauses } from "../domain/secrets.ts";
import { editText } from "../infra/decoding.ts";

/** A log is as likely to hold a key as a message is. A file with NULs in it is not text, and is left whole. */
export function maskFile(bytes: Buffer): Promise<Buffer> {
  return editText(bytes, async (text) => {
    const [masked = text] = text.includes("\0") ? [] : await maskWithPauses([text]);
    return masked;
  });
}
