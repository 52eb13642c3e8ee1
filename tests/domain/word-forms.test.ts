import { expect, test } from "vitest";
import { matchesIn } from "../../src/domain/search-marks.ts";
import { otherFormsOf } from "../../src/domain/word-forms.ts";

test.each([
  ["invoices", "invoice", true],
  ["invoice", "invoicing", true],
  ["addresses", "address", true],
  ["deliveries", "delivery", true],
  ["reply", "replied", true],
  ["stopped", "stop", true],
  ["stopping", "stopped", true],
  ["notifications", "notification", true],
  ["jonas", "jonathan", false],
  ["news", "newest", false],
  ["caring", "car", false],
])("“%s” has the form “%s”: %s", (word, form, isForm) => {
  expect(otherFormsOf(word).includes(form)).toBe(isForm);
});

test("another form of a word is marked where it was found", () => {
  const text = "Invoice for the delivery";
  const marked = [...matchesIn(text, "deliveries Invoices")].map((span) => text.slice(...span));
  expect(marked).toEqual(["Invoice", "delivery"]);
});
