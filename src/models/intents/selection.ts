import type { Intent } from "../../domain/intent.ts";
import { isRequest } from "./labels.ts";
import type { Reading } from "./reading.ts";

const CONFIDENT = 0.8;
const CONFIDENT_DESPITE_OVERLAP = 0.93;
// Enough for a clause to outrank a whole that reads as mere small talk or background.
const LIKELY = 0.6;
const SHORTEST_EXTRA_CLAUSE_WORDS = 2;

/** Intents that, in a clause beside the key, usually only restate or explain it. */
const OVERLAPS: Partial<Record<Intent, Intent[]>> = {
  billing_dispute: ["question", "report_problem", "account_info"],
  report_problem: ["question", "account_info"],
  report: ["question", "account_info", "ticket_status"],
  question: ["account_info", "ticket_status", "report", "billing_dispute", "report_problem"],
};

/** The intents of a message, best first, from the reading of the whole and those of its clauses. */
export function selectIntents(whole: Reading, clauses: Reading[]): [Reading, ...Reading[]] {
  const requests = clauses
    .filter(({ label }) => isRequest(label))
    .sort((a, b) => b.confidence - a.confidence);
  const main = chooseMain(whole, requests);
  const selected: [Reading, ...Reading[]] = [main];
  for (const request of requests) {
    if (
      request.confidence >= neededBeside(main, request) &&
      selected.every((chosen) => standsApart(request, chosen))
    ) {
      selected.push({ ...request, confidence: Math.min(request.confidence, main.confidence) });
    }
  }
  return selected;
}

/** The whole has the context, so it decides unless several requests or much padding have blurred it. */
function chooseMain(whole: Reading, requests: Reading[]): Reading {
  // A lone word cut from its sentence is too little to overrule the whole.
  const best = requests.find(({ wordCount }) => wordCount >= SHORTEST_EXTRA_CLAUSE_WORDS);
  if (!isRequest(whole.label)) return best && best.confidence >= LIKELY ? best : whole;

  const agreeing = requests.find(({ intent }) => intent === whole.intent);
  const confidence = Math.max(whole.confidence, agreeing?.confidence ?? 0);
  if (confidence < CONFIDENT && best && best.confidence >= CONFIDENT) return best;
  return { ...whole, confidence };
}

/** Beside a grievance, a request for a person is likely and costly to miss, so less evidence will do. */
function neededBeside(main: Reading, request: Reading): number {
  const aggrieved = main.intent === "billing_dispute" || main.intent === "report_problem";
  const lenient = aggrieved && request.intent === "human" && request.wordCount >= SHORTEST_EXTRA_CLAUSE_WORDS;
  return lenient ? LIKELY : CONFIDENT;
}

function standsApart(request: Reading, chosen: Reading): boolean {
  if (request.intent === chosen.intent) return false;
  if (request.intent === "human") return true;
  if (request.wordCount < SHORTEST_EXTRA_CLAUSE_WORDS) return false;
  return (
    !OVERLAPS[chosen.intent]?.includes(request.intent) || request.confidence >= CONFIDENT_DESPITE_OVERLAP
  );
}
