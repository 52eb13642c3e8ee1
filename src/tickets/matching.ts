import { stemmer } from "stemmer";

export interface Problem {
  issue: string;
  /** The router's `intent.topic`, where it has one. */
  topic: string | null;
}

export interface OpenProblem extends Problem {
  /** Last written about in this conversation, within a day. */
  isCurrent: boolean;
}

/** Words that any complaint may hold, and so tell no two problems apart. */
const COMMON_WORDS = new Set(
  `a about after again all also am an and any are as asap at be been before broken but by can cannot cant could did
   didnt do does doesnt dont error even every fail fix for from get got had happen has have hello help hey hi how i if
   im immediately in is isnt issue it its ive just keep me my no not now of on or our please problem really right same
   since so still thank that the there this time to today try up urgent us very was we what when why will with wont
   work would yet you your`
    .split(/\s+/)
    .map(stemmer),
);

/** One person has one of these at a time, however they word it. */
const SINGULAR_TOPICS = ["report_problem.access", "report_problem.outage", "human.request"];
const SHARED_WORDS_NEEDED = 0.75;

function tellingWords(issue: string): Set<string> {
  const words =
    issue
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.map(stemmer).filter((word) => !COMMON_WORDS.has(word)));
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

function sameKind(a: string | null, b: string | null): boolean {
  if (a === null || b === null) return false;
  if (!a.startsWith("billing_dispute.") || !b.startsWith("billing_dispute."))
    return a === b && SINGULAR_TOPICS.includes(a);
  // Asking for the money back is part of whichever dispute is open.
  return a === b || [a, b].includes("billing_dispute.refund");
}

/** Which of a person's unresolved tickets, newest first, a new report belongs to. */
export function findSameProblem<Open extends OpenProblem>(report: Problem, open: Open[]): Open | undefined {
  const words = tellingWords(report.issue);
  const match = open.find((ticket) => {
    const known = tellingWords(ticket.issue);
    if (numbersConflict(words, known) || namesConflict(report.issue, ticket.issue)) return false;
    const shared = [...words].filter((word) => known.has(word)).length;
    const alike =
      shared >= SHARED_WORDS_NEEDED * Math.min(words.size, known.size) && shared >= Math.min(2, words.size);
    return ticket.issue === report.issue || sameKind(report.topic, ticket.topic) || (shared > 0 && alike);
  });
  const namesNoProblem =
    words.size === 0 || report.topic === "report_problem.again" || report.topic === "human.request";
  return (namesNoProblem ? open.find((ticket) => ticket.isCurrent) : undefined) ?? match;
}
