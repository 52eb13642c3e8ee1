import { expect, test } from "vitest";
import { STRANGER } from "../../../graphs/support/memory.ts";
import { skim } from "../../../graphs/support/understand/read.ts";
import { isNewMatter, NO_CONTEXT, topicOf } from "../../../src/domain/acts.ts";
import { loadClassifier } from "../../../src/models/intents/classifier.ts";

const classifier = loadClassifier();

function actsOf(text, tickets = []) {
  return skim({ text }, { ...NO_CONTEXT, tickets, about: STRANGER }, classifier).acts;
}

test.each([
  // The claimed ticket, what staff have asked, the customer's next message, and whether that is routed afresh.
  ["I was charged twice", "", "Urgent: production is down", true],
  ["I was charged twice for our production seats", "", "Urgent: production is down", true],
  ["I was charged twice", "", "The export crashes every time", true],
  ["The export crashes every time", "", "Also, you billed us twice this month", true],
  ["The export crashes every time", "", "I can't log in to my account", true],
  ["The export crashes every time", "", "URGENT the whole site is down for us", true],
  ["I was charged twice", "", "I still haven't got my money", false],
  ["I was charged twice", "", "Urgent: I need that refund today", false],
  ["I was charged twice", "", "this is urgent!!", false],
  ["I was charged twice", "Can you download the statement?", "The statement download gives an error", false],
  ["I was charged twice", "", "What are your opening hours?", false],
  ["I can't log in to my account", "", "I get a 500 error when I click the button", false],
  ["The export crashes every time", "", "Urgent: the export is still crashing and we have an audit", false],
  ["The export crashes every time", "", "error code is E42, only on big files", false],
  ["The export crashes every time", "", "still broken", false],
  ["I want to talk to a human", "", "Urgent: production is down", false],
])("on “%s” (%s), “%s” is a new problem: %s", (issue, recentWords, message, expected) => {
  const ticket = { id: 41, issue, topic: topicOf(actsOf(issue)[0]), status: "open", recentWords };
  expect(actsOf(message, [ticket]).some(isNewMatter)).toBe(expected);
});
