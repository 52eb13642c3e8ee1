import { expect, test } from "vitest";
import { readConsent } from "../../../graphs/support/understand/consent.ts";
import { requestIn } from "../../../graphs/support/understand/request.ts";
import { ownWords } from "../../../src/domain/quotes.ts";
import { loadClassifier } from "../../../src/models/intents/classifier.ts";

const classifier = loadClassifier();

test.each([
  ["~yes~ no", "no"],
  ["~no~ yes", "yes"],
  ["~~yes please~~, no", "no"],
  ["yes, ~but not today~ thanks", "yes"],
  ["yes, ~go ahead~", undefined],
  ["~yes~", undefined],
  ["~no~ ~yes~", undefined],
])("%j answers %s", (text, answer) => {
  expect(readConsent(text)?.answer).toBe(answer);
});

test.each(["~5 or ~6", "~/a:~/b", "a~b~c"])("nothing is struck out in %j", (text) => {
  expect(ownWords(`see ${text}`)).toBe(`see ${text}`);
});

test.each([
  ["This is fixed now, thanks!", false],
  ["FYI, this is sorted now, no need to do anything", false],
  ["works again", false],
  ["never mind, we solved it", false],
  ["thanks!", true],
  ["is this fixed?", true],
  ["not fixed", true],
  ["please fix", true],
  ["It was fixed, but now this", true],
])("beside %j, a forward is the request: %s", (comment, isRequest) => {
  const text = `${comment}\n\n> [Forwarded from Ada]\n> Nobody can log in!`;
  expect(requestIn(text, classifier).includes("Nobody can log in")).toBe(isRequest);
});
