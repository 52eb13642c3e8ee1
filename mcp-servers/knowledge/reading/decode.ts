import iconv from "iconv-lite";
import { cleanText } from "../../../src/domain/text.ts";
import { encodingOfMark } from "../../../src/infra/config/text-file.ts";

/** Trusts a byte-order mark, then valid UTF-8, then the charset that the server or the page names. */
export function decodeText(bytes: Buffer, contentType = ""): string {
  const marked = encodingOfMark(bytes);
  if (!marked && bytes.includes(0)) throw new Error("it is not a text file");
  try {
    return cleanText(new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes));
  } catch {
    const named = /charset=["']?([\w-]+)/i.exec(`${contentType} ${bytes.toString("latin1", 0, 1024)}`)?.[1];
    // The standard decoder knows what a label means on the web, but Node 20's misreads Windows-1252.
    const decoder = new TextDecoder(marked ?? named ?? "windows-1252");
    return cleanText(
      decoder.encoding === "windows-1252" ? iconv.decode(bytes, decoder.encoding) : decoder.decode(bytes),
    );
  }
}
