import fc from "fast-check";
import { expect, test } from "vitest";
import { maskSecrets } from "../../src/domain/secrets.ts";
import { cleanText, maskJson, maskLargeJson, truncate } from "../../src/domain/text.ts";

test("cleaned text, cut anywhere, is well formed and holds no NUL or escape", () => {
  const text = fc
    .array(fc.constantFrom("a", "\u0000", "\u001b", "\ud83d", "\ude00", "😀", "\n"))
    .map((units) => units.join(""));
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 12 }), (dirty, length) => {
      const cut = truncate(cleanText(dirty), length);
      expect(
        cut.isWellFormed() && cut.length <= length && !cut.includes("\u0000") && !cut.includes("\u001b"),
      ).toBe(true);
    }),
    { seed: 1 },
  );
});

test.each([
  ["card 4242-4242-4242-4242.", "card [card ending 4242]."],
  [
    "4242 4242 4242 4242 12/27 and 5555555555554444 123",
    "[card ending 4242] 12/27 and [card ending 4444] 123",
  ],
  ["order 17 4242 4242 4242 4242", "order 17 [card ending 4242]"],
  ["amex 378282246310005", "amex [card ending 0005]"],
  [`key sk-${"a1".repeat(12)} here`, "key [secret] here"],
  ["order 4242424242424241", "order 4242424242424241"],
  ["call +49 30 1234 5678 901", "call +49 30 1234 5678 901"],
])("%j is stored as %j", (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
});

test("every string of a JSON value is cleaned and masked, with pauses or without", async () => {
  const value = { id: 1, rows: [{ issue: "a\u0000 4242424242424242", tags: ["0", "x://a:b@c"] }, null] };
  const masked = { id: 1, rows: [{ issue: "a [card ending 4242]", tags: ["0", "x://a:[secret]@c"] }, null] };
  expect([maskJson(value), await maskLargeJson(value)]).toEqual([masked, masked]);
});
