import { expect, test } from "vitest";
import { readFollowUp } from "../../../../graphs/support/understand/procedures/afterwards.ts";
import { pointsBack } from "../../../../graphs/support/understand/procedures/pointing.ts";
import { CANCEL, classifier } from "./fixtures.ts";
import { ORDERS, wanted } from "./wanted.ts";

const ended = { procedure: CANCEL, wanted: [wanted("order number", "integer", ORDERS, 1042)] };

test.each([
  ["hmm, cancel it after all please", "again"],
  ["and 1044?", "another 1044"],
  ["now the sensor", "another 1043"],
  ["wait, can you reverse that?", "undo"],
  ["is there any news", "chase"],
  ["any news on ticket 41?", "other"],
  ["when does the sensor arrive?", "other 1043"],
  ["please don't cancel 1044", "other 1044"],
  ["cancel my subscription too", "other"],
  ["yes", "other"],
])("after a cancellation, %j is: %s", (text, expected) => {
  const { kind, values } = readFollowUp(ended, text);
  expect([kind, ...Object.values(values)].join(" ")).toBe(expected);
});

test.each([
  ["where is my order?", "too slow, please cancel it", true],
  ["where is my order?", "no, don't cancel it", false],
  ["where is my order?", "cancel that meeting", false],
  ["where is my order?", "cancel it if it hasn't shipped", false],
  ["how much is my plan?", "too dear, please cancel it", false],
])("after %j, %j asks to cancel an order: %s", (before, text, expected) => {
  expect(pointsBack(CANCEL, text, before, classifier)).toBe(expected);
});
