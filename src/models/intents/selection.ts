import type { Intent } from "../../domain/intent.ts";
import type { Reading } from "./reading.ts";

const CONFIDENT_CLAUSE = 0.8;
const SHORTEST_EXTRA_CLAUSE_WORDS = 2;

/** Intents that, beside the key, usually only restate or explain it. */
const EXPLAINS: Partial<Record<Intent, Intent[]>> = {
  billing_dispute: ["question", "report_problem", "account_info"],
  report_problem: ["question", "account_info"],
  report: ["question", "account_info", "ticket_status"],
  question: ["account_info", "ticket_status", "report"],
};
const CONFIDENT_DESPITE_OVERLAP = 0.95;

/** The intents of a message, best first, from the reading of the whole and those of its clauses. */
export function selectIntents(whole: Reading, clauses: Reading[]): [Reading, ...Reading[]] {
  const requests = clauses
    .filter((clause) => clause.isRequest && clause.confidence >= CONFIDENT_CLAUSE)
    .sort((a, b) => b.confidence - a.confidence);
  const main = chooseMain(whole, requests);
  const selected: [Reading, ...Reading[]] = [main];
  for (const request of requests) {
    if (selected.every((chosen) => standsApart(request, chosen))) selected.push(request);
  }
  return selected;
}

/** The whole has the context, so it decides unless several requests or much padding have blurred it. */
function chooseMain(whole: Reading, requests: Reading[]): Reading {
  const agreeing = requests.find((request) => request.intent === whole.intent);
  if (agreeing) return { ...whole, confidence: Math.max(whole.confidence, agreeing.confidence) };
  if (whole.isRequest && whole.confidence >= CONFIDENT_CLAUSE) return whole;
  return requests[0] ?? whole;
}

function standsApart(request: Reading, chosen: Reading): boolean {
  if (request.intent === chosen.intent) return false;
  if (request.intent === "human") return true;
  if (request.wordCount < SHORTEST_EXTRA_CLAUSE_WORDS) return false;
  return (
    !EXPLAINS[chosen.intent]?.includes(request.intent) || request.confidence >= CONFIDENT_DESPITE_OVERLAP
  );
}
