import { expect, it } from "vitest";
import { shippedPhrases } from "../../../src/models/intents/learning.ts";
import { parsePhrases } from "../../../src/models/intents/phrases-file.ts";

// One phrase under each heading is enough, and quick to parse.
const shipped = shippedPhrases().replace(/(^ {4}- .*\n)(?: {4}- .*\n)+/gm, "$1");

function withFirstRefundPhrase(phrase: string): string {
  return shipped.replace("  refund:\n", `  refund:\n    - ${phrase}\n`);
}

it.each([
  ["an unquoted colon", withFirstRefundPhrase("note: pay me"), /billing_dispute\.refund\.0: .*quote/],
  ["an empty phrase", withFirstRefundPhrase('""'), /billing_dispute\.refund\.0: empty phrase/],
  ["an unknown topic", shipped.replace("  refund:", "  refunds:"), /billing_dispute: .*"refunds"/],
  ["a missing topic", shipped.replace("  refund:\n", ""), /billing_dispute\.refund: expected a list/],
  ["an unknown intent", `${shipped}shipping: {}\n`, /top: .*"shipping"/],
  ["broken YAML", "human:\n  request: [unclosed\n", /phrases\.yaml is not valid YAML.*line \d/],
])("names the place of %s", (_, source, message) => {
  expect(() => parsePhrases(source, "phrases.yaml")).toThrow(message);
});

it("keeps a phrase that looks like a number as text", () => {
  expect(parsePhrases(withFirstRefundPhrase("404"), "phrases.yaml").byLabel.flat()).toContain("404");
});
