import type { ScoredIntent } from "../../domain/intent.ts";
import type { Clause } from "./clauses.ts";
import { isRequest } from "./labels.ts";
import type { Reading } from "./reading.ts";

const CONFIDENT = 0.8;
const CONFIDENT_DESPITE_OVERLAP = 0.93;
// Enough for a clause to outrank a whole that reads as mere small talk or background.
const LIKELY = 0.6;
const SHORTEST_EXTRA_CLAUSE_WORDS = 2;

/** Groups that, in a clause beside the key, usually only restate or explain it. */
const OVERLAPS: Record<string, string[]> = {
  billing_dispute: ["question", "report_problem", "account_info"],
  report_problem: ["question", "account_info"],
  report: ["question", "account_info", "ticket_status"],
  question: ["account_info", "ticket_status", "report", "billing_dispute", "report_problem"],
  detail: ["question", "account_info", "update_contact", "billing_dispute", "report_problem", "solved"],
  security: ["question", "report_problem", "account_info"],
  privacy: ["question", "change_plan", "account_info"],
  leaving: ["question", "change_plan", "report_problem"],
  suggestion: ["question", "report_problem"],
  solved: ["question", "report_problem", "detail"],
};

export interface ClauseReading extends Reading {
  clause: Clause;
}

type Selected = Reading & { clause?: Clause | undefined };

/** The intents of a message, best first, from the reading of the whole and those of its clauses. */
export function selectIntents(text: string, whole: Reading, clauses: ClauseReading[]): ScoredIntent[] {
  const requests = clauses
    .filter(({ label }) => isRequest(label))
    .sort((a, b) => b.confidence - a.confidence);
  const main = chooseMain(whole, requests);
  const selected = [main];
  for (const request of requests) {
    if (
      request.confidence >= neededBeside(main, request) &&
      selected.every((chosen) => standsApart(request, chosen))
    ) {
      selected.push({ ...request, confidence: Math.min(request.confidence, main.confidence) });
    }
  }
  const starts = selected.flatMap(({ clause }) => clause?.start ?? []).sort((a, b) => a - b);
  return selected.map(({ label: { intent, topic }, confidence, clause }) => ({
    intent,
    topic,
    confidence,
    words: clause ? wordsFrom(text, clause.start, starts, clauses) : text,
  }));
}

/** A request's words run up to the clause of the next one. The first also has all that comes before it. */
function wordsFrom(text: string, start: number, starts: number[], clauses: ClauseReading[]): string {
  const next = starts.find((other) => other > start);
  const ends = clauses.map(({ clause }) => clause.end).filter((end) => next !== undefined && end <= next);
  return text.slice(start === starts[0] ? 0 : start, ends.length > 0 ? Math.max(...ends) : undefined).trim();
}

/** The whole has the context, so it decides unless several requests or much padding have blurred it. */
function chooseMain(whole: Reading, requests: ClauseReading[]): Selected {
  // A lone word cut from its sentence is too little to overrule the whole.
  const best = requests.find(({ wordCount }) => wordCount >= SHORTEST_EXTRA_CLAUSE_WORDS);
  if (!isRequest(whole.label)) return best && best.confidence >= LIKELY ? best : whole;

  const agreeing = requests.find(({ label }) => label.group === whole.label.group);
  const confidence = Math.max(whole.confidence, agreeing?.confidence ?? 0);
  if (confidence < CONFIDENT && best && best.confidence >= CONFIDENT) return best;
  return { ...whole, confidence, clause: agreeing?.clause };
}

/** Beside a grievance, a request for a person is likely and costly to miss, so less evidence will do. */
function neededBeside(main: Reading, request: Reading): number {
  const aggrieved = main.label.intent === "billing_dispute" || main.label.intent === "report_problem";
  const lenient =
    aggrieved && request.label.intent === "human" && request.wordCount >= SHORTEST_EXTRA_CLAUSE_WORDS;
  return lenient ? LIKELY : CONFIDENT;
}

function standsApart({ label: { group }, confidence, wordCount }: Reading, chosen: Reading): boolean {
  if (group === chosen.label.group) return false;
  if (group === "human") return true;
  if (wordCount < SHORTEST_EXTRA_CLAUSE_WORDS) return false;
  return !OVERLAPS[chosen.label.group]?.includes(group) || confidence >= CONFIDENT_DESPITE_OVERLAP;
}
