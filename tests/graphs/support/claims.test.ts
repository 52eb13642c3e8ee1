import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { checkAnswer } from "../../../graphs/support/checks/answer.ts";

const heldOut = parse(readFileSync(new URL("held-out-claims.yaml", import.meta.url), "utf8"));
const nothing = { results: [], said: "", asked: "", tickets: [], customers: [], forStaff: false };

function isClaim(sentence) {
  return checkAnswer(sentence, nothing).some(({ kind }) => kind === "action" || kind === "handoff");
}

test("a hand-off in the passive is a claim", () => {
  expect(isClaim("The request is handled by the support team.")).toBe(true);
});

test("most claims are caught in sentences that were not trained on, and few look-alikes are", () => {
  const share = (sentences) => sentences.filter(isClaim).length / sentences.length;
  expect(share([...heldOut.action, ...heldOut.handoff])).toBeGreaterThanOrEqual(0.85);
  expect(share(heldOut.none)).toBeLessThanOrEqual(0.1);
});
