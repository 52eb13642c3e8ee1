import { expect, test } from "vitest";
import { wholeSentenceStarts } from "../../../graphs/support/checks/text.ts";

test.each([
  ["Open Settings", undefined],
  ["Open Settings.", undefined],
  ["Open Settings. Then", "Open Settings."],
  ["It costs $4.", undefined],
  ["Yes. It costs $4.50 a", "Yes."],
  ["Yes. See https://example.com/a?b=1 or", "Yes."],
  ["Use a card, e.g. a", undefined],
  ["Do this:\n\n1. Open", undefined],
  ["Yes.\n\n## Older ones\n\n**Two ways:**\n\nAsk", "Yes."],
  ["Yes.\n\n```sh\nnpm ci\nnpm", "Yes."],
  ["```sh\nnpm ci\n```\nThen", "```sh\nnpm ci\n```"],
  ["Do this:\n\n1. Open it\n2. Cho", "Do this:\n\n1. Open it"],
  ["| Plan | Note |\n| - | - |\n| Pro | Good. Bet", undefined],
  ["| Plan |\n| - |\n| Pro |\n| Fr", "| Plan |\n| - |\n| Pro |"],
  ["Yes.\n\n## Older ones\n\n**Pricing**\n\nThe", "Yes."],
  ["打开设置。然后", "打开设置。"],
])("of %j, what can be shown is %j", (soFar, whole) => {
  expect(wholeSentenceStarts(soFar).at(-1)).toBe(whole);
});
