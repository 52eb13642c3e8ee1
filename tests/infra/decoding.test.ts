import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { decodeText, encodingOfStream } from "../../src/infra/decoding.ts";

const WESTERN = "Zoë’s café costs 5 €";
const meta = (charset) => `<meta charset="${charset}">`;

test.each([
  ["utf-8", false, WESTERN],
  ["utf-8", true, WESTERN],
  ["utf-16le", true, WESTERN],
  ["utf-16be", true, WESTERN],
  ["windows-1252", false, WESTERN],
  // A ticket may quote a mail's HTML, which says nothing about the file.
  ["utf-8", false, meta("koi8-r") + WESTERN],
  ["windows-1252", false, meta("utf-8") + WESTERN],
])("a file in %s (mark: %s) reads as %s, whole or a byte at a time", async (encoding, addBOM, text) => {
  const bytes = iconv.encode(text, encoding, { addBOM });
  expect(decodeText(bytes)).toBe(text);
  const oneByOne = [...bytes].map((byte) => Buffer.of(byte));
  expect((await encodingOfStream(bytes.subarray(0, 3), oneByOne)).toLowerCase()).toBe(encoding);
});

test.each([
  ["its header", "Возврат", "windows-1251", "windows-1251"],
  ["its meta tag", `${meta("shift_jis")}返品`, "shift_jis", ""],
  ["its meta tag, when the header names nonsense", `${meta("koi8-r")}Возврат`, "koi8-r", "none"],
  ["its meta tag, not one in a comment", `<!-- ${meta("gbk")} -->${meta("koi8-r")}Возврат`, "koi8-r", ""],
  ["its bytes, when they are UTF-8", WESTERN, "utf-8", "iso-8859-1"],
  ["the web's meaning of Latin-1", WESTERN, "windows-1252", "iso-8859-1"],
])("a page is read by %s", (_, text, encoding, charset) => {
  expect(decodeText(iconv.encode(text, encoding), charset)).toBe(text);
});
