import { expect, test } from "vitest";
import { readMessage } from "../../adapters/slack/reading/message.ts";
import { formAnswers } from "../../src/desk/apps/form-answers.ts";

test.each([
  ["*Request*\nA typo\n*Is it urgent?*\nNo", "A typo", false],
  ["*Request*\nA typo\non two lines\n\n*Urgency*\nLow", "A typo\non two lines", false],
  ["*Request:* A typo\n*Urgency*: Not urgent", "A typo", false],
  ["A typo\nUrgency: Low\nIs this an outage? No\nDo you need a refund?\nNo", "A typo", false],
  ["*Describe the emergency*\nA typo\n*Team*\nWeb\n*Is it urgent?*", "A typo\nWeb", false],
  ["*Request*\nA typo\n*Priority*\nHigh", "A typo", true],
  ["*Request*\nA typo\n*Is it urgent?*\nYes, by noon", "A typo\nYes, by noon", true],
  ["*Were you charged twice?*\nYes\n*Volume*\nHigh", "Were you charged twice", false],
  ["*Checkout is down*\nSince nine", "Checkout is down\nSince nine", false],
  ["*Checkout is down*\n*Urgency*\nLow", "Checkout is down", false],
  ["Urgent: checkout is down", "Urgent: checkout is down", false],
])("the answers of %j are %j", (form, text, isUrgent) => {
  expect(formAnswers(readMessage({ text: form }, []))).toEqual({ text, isUrgent });
});
