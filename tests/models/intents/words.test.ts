import { expect, it } from "vitest";
import { toWords } from "../../../src/models/classifier/words.ts";

it.each([
  ["Can’t open the Café page?", "cant open the cafe page ?"],
  ["use Jo.Lee+x@mail.example.com, please", "use <email> please"],
  ["use jo5551234567@example.com", "use <email>"],
  ["call +1 (415) 555-0199 today", "call <phone> today"],
  ["see https://example.com/12345678?b=1", "see <url>"],
  ["ticket #41 of 2024-05-01 cost $12.50", "ticket <number> of <number> cost <money>"],
])("reads %j as %j", (text, words) => {
  expect(toWords(text).join(" ")).toBe(words);
});
