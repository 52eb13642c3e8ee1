import { expect, test } from "vitest";
import { findSameProblem } from "../../src/domain/problems.ts";

const FAULT = "report_problem.fault";

test.each([
  ["The export page crashes", FAULT, "export page is still crashing!!", FAULT, true],
  ["The export page crashes", FAULT, "The billing page crashes", FAULT, false],
  ["CSV export is broken", FAULT, "the CSV export works now but PDF export is broken", FAULT, false],
  ["Order 17 never arrived", FAULT, "Order 18 never arrived", FAULT, false],
  ["I can't log in", "report_problem.access", "my password is refused", "report_problem.access", true],
  [
    "I was charged twice",
    "billing_dispute.double_charge",
    "give me my money back",
    "billing_dispute.refund",
    true,
  ],
  [
    "I was charged twice",
    "billing_dispute.double_charge",
    "the VAT on my invoice is wrong",
    "billing_dispute.wrong_amount",
    false,
  ],
  ["The export page crashes", FAULT, "I want a refund", "billing_dispute.refund", false],
])("after %j, %#", (issue, topic, nextIssue, nextTopic, isSame) => {
  const ticket = { issue, topic, isCurrent: false };
  expect(findSameProblem({ issue: nextIssue, topic: nextTopic }, [ticket])).toBe(isSame ? ticket : undefined);
});

test("a message that names no problem belongs to the one being talked about here", () => {
  const [elsewhere, here] = [false, true].map((isCurrent) => ({
    issue: "The export crashes",
    topic: FAULT,
    isCurrent,
  }));
  const again = { issue: "that made no difference", topic: "report_problem.again" };
  expect(findSameProblem(again, [elsewhere, here])).toBe(here);
  expect(findSameProblem(again, [elsewhere])).toBeUndefined();
});
