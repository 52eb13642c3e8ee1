import { termOf, wordsOf } from "./words.ts";

// Whether two reports are of one problem.

export interface Problem {
  issue: string;
  /** The router's `intent.topic`, where it has one. */
  topic: string | null;
}

export interface OpenProblem extends Problem {
  /** Last written about in this conversation, within a day. */
  isCurrent: boolean;
  /** Another person of the same customer raised it, somewhere else. */
  isAnothers?: boolean;
}

/** Any complaint may hold these, so they tell no two problems apart. */
const WORDS_OF_COMPLAINT = new Set(
  "broken error even every fail fix happen immediately right same since time up yet".split(" ").map(termOf),
);

const VAGUE_WORDS = new Set(
  "acting app issue odd playing problem site something strange system thing website weird working wrong"
    .split(" ")
    .map(termOf),
);

/** One person has one of these at a time, however they word it. */
const SINGULAR_TOPICS = ["report_problem.access", "report_problem.outage", "human.request"];
/** These are about the person who writes, so a colleague's is another ticket even in the same words. */
const PERSONAL_TOPICS = ["report_problem.access", "report_problem.again", "human.request"];
const TOPICS_WITH_NO_PROBLEM = [
  "report_problem.again",
  "report_problem.ticket",
  "report_problem.raise",
  "human.request",
];
const SHARED_WORDS_NEEDED = 0.75;

function tellingWords(issue: string): Set<string> {
  return new Set(
    wordsOf(issue)
      .map(termOf)
      .filter((word) => !WORDS_OF_COMPLAINT.has(word)),
  );
}

/** "Order 17" and "order 18" are two problems, however alike the rest is. */
function numbersConflict(a: Set<string>, b: Set<string>): boolean {
  const [first = [], second = []] = [a, b].map((words) => [...words].filter((word) => /\d/.test(word)));
  return first.some((number) => !b.has(number)) && second.some((number) => !a.has(number));
}

/** Names and acronyms: a capitalised word that is part of a longer name, or one all in capitals. */
function namesIn(issue: string): string[] {
  const isShouted = issue === issue.toUpperCase();
  const names = isShouted ? [] : (issue.match(/\b\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+\b|\b\p{Lu}{3,4}\b/gu) ?? []);
  return names.filter((name) => tellingWords(name).size > 0);
}

/** A report about "PDF" is not the one about "CSV", and one about another person is not theirs. */
function namesConflict(report: string, known: string): boolean {
  return (
    namesIn(known).length > 0 &&
    namesIn(report).some((name) => !known.toLowerCase().includes(name.toLowerCase()))
  );
}

/** Their numbers or names differ, however alike the rest is. */
export function areToldApart(report: string, known: string): boolean {
  return numbersConflict(tellingWords(report), tellingWords(known)) || namesConflict(report, known);
}

function sameKind(a: string | null, b: string | null): boolean {
  if (a === null || b === null) return false;
  if (!a.startsWith("billing_dispute.") || !b.startsWith("billing_dispute."))
    return a === b && SINGULAR_TOPICS.includes(a);
  // Asking for the money back is part of whichever dispute is open.
  return a === b || [a, b].includes("billing_dispute.refund");
}

/** As in "I want to talk to a person" and "still broken". */
export function namesNoProblem({ issue, topic }: Problem): boolean {
  return TOPICS_WITH_NO_PROBLEM.includes(topic ?? "") || tellingWords(issue).size === 0;
}

/** A fault that names nothing in particular. */
export function isVague({ issue, topic }: Problem): boolean {
  return topic === "report_problem.fault" && [...tellingWords(issue)].every((word) => VAGUE_WORDS.has(word));
}

/** Which of a person's unresolved tickets, newest first, a new report belongs to. */
export function findSameProblem<Open extends OpenProblem>(report: Problem, open: Open[]): Open | undefined {
  const words = tellingWords(report.issue);
  const match = open.find((ticket) => {
    if (ticket.isAnothers && PERSONAL_TOPICS.includes(report.topic ?? "")) return false;
    const known = tellingWords(ticket.issue);
    if (numbersConflict(words, known) || namesConflict(report.issue, ticket.issue)) return false;
    const shared = [...words].filter((word) => known.has(word)).length;
    const alike =
      shared >= SHARED_WORDS_NEEDED * Math.min(words.size, known.size) && shared >= Math.min(2, words.size);
    return ticket.issue === report.issue || sameKind(report.topic, ticket.topic) || (shared > 0 && alike);
  });
  return (namesNoProblem(report) ? open.find((ticket) => ticket.isCurrent) : undefined) ?? match;
}

export function isDispute({ topic }: Pick<Problem, "topic">): boolean {
  return topic?.startsWith("billing_dispute.") ?? false;
}

/** How many of a remark's telling words are in a text, from 0 to 1. */
export function shareOfWords(remark: string, known: string): number {
  const [words, knownWords] = [tellingWords(remark), tellingWords(known)];
  return [...words].filter((word) => knownWords.has(word)).length / (words.size || 1);
}
