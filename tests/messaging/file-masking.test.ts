import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { maskFile } from "../../src/messaging/file-masking.ts";

const LOG = "09:30 Zoë paid with 4242\u00A04242–4242 4242\r\n09:31 postgres://app:hunter2@db\r\n";
const MASKED = "09:30 Zoë paid with [card ending 4242]\r\n09:31 postgres://app:[secret]@db\r\n";

test.each([
  ["utf-8", "", ""],
  ["utf-8", "\uFEFF", ""],
  ["utf-16le", "\uFEFF", "終了"],
  ["utf-16be", "\uFEFF", ""],
  ["windows-1252", "", "€"],
])(
  "a log in %s that starts with %j and ends with %j is masked, and otherwise unchanged",
  async (encoding, start, end) => {
    const saved = (text) => iconv.encode(start + text + end, encoding);
    expect(await maskFile(saved(LOG))).toEqual(saved(MASKED));
  },
);

test("a log in another code page keeps its letters, and an image or an archive is left whole", async () => {
  const japanese = (card) => iconv.encode(`支払い、カード: ${card}\n`, "shift_jis");
  expect(await maskFile(japanese("4242424242424242"))).toEqual(japanese("[card ending 4242]"));
  for (const start of ["\x89PNG\r\n\x1a\n\0\0", "a.log\0\0\0"]) {
    const bytes = Buffer.from(`${start} 4242424242424242\n`, "latin1");
    expect(await maskFile(bytes)).toEqual(bytes);
  }
});

test("other work runs while a file full of cards is masked, and none is missed", async () => {
  let turns = 0;
  const other = setInterval(() => turns++, 1);
  const masked = await maskFile(Buffer.from("4242 4242\n4242 4242, ".repeat(100_000)));
  clearInterval(other);
  expect(masked.equals(Buffer.from("[card ending 4242], ".repeat(100_000)))).toBe(true);
  expect(turns).toBeGreaterThan(1);
});
