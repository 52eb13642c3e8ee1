import { stemmer } from "stemmer";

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
/** These are about the person who writes, so a colleague's is another ticket even in the same words. */
const PERSONAL_TOPICS = ["report_problem.access", "report_problem.again", "human.request"];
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

/** As in "I want to talk to a person" and "still broken". */
export function namesNoProblem({ issue, topic }: Problem): boolean {
  return topic === "report_problem.again" || topic === "human.request" || tellingWords(issue).size === 0;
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

export interface ClassifiedText extends Problem {
  isUrgent: boolean;
}

export interface KnownTicket extends Problem {
  id: number;
  /** What its askers and staff have said to each other lately. */
  recentWords: string;
}

function isDispute({ topic }: Problem): boolean {
  return topic?.startsWith("billing_dispute.") ?? false;
}

export function isProblem(remark: Problem): boolean {
  return isDispute(remark) || (remark.topic?.startsWith("report_problem.") ?? false);
}

function sharesWords(remark: Problem, known: string): boolean {
  const knownWords = tellingWords(known);
  return [...tellingWords(remark.issue)].some((word) => knownWords.has(word));
}

/** Whether a message shows, by the ticket's number, its kind or its words, that it is about this ticket. */
export function isAbout(remark: Problem, ticket: KnownTicket): boolean {
  if (remark.topic === "report_problem.again" || remark.topic === "ticket_status.news") return true;
  // Asking for the money back is part of whichever dispute is open.
  const known = `${ticket.id} ${ticket.issue} ${isDispute(ticket) ? "refund money" : ""}`;
  return sameKind(remark.topic, ticket.topic) || sharesWords(remark, known);
}

/**
 * Whether a message reports a problem that is plainly not this ticket's. In doubt it is not, since a second ticket
 * for one problem costs more than a remark that its owner has to pass on.
 */
export function isNewProblem(remark: ClassifiedText, ticket: KnownTicket): boolean {
  if (!isProblem(remark) || namesNoProblem(remark) || namesNoProblem(ticket)) return false;
  if (isDispute(remark) && isDispute(ticket)) return false;
  if (findSameProblem(remark, [{ ...ticket, isCurrent: true }])) return false;
  const isOtherKind = ticket.topic !== null && isDispute(remark) !== isDispute(ticket);
  if (remark.isUrgent && isOtherKind) return true;
  if (isAbout(remark, ticket) || sharesWords(remark, ticket.recentWords)) return false;
  // A fault can be a symptom of any other trouble with the product, in words that the ticket never used.
  const mayBeSymptom = remark.topic === "report_problem.fault" && isProblem(ticket) && !isDispute(ticket);
  return remark.isUrgent || (ticket.topic !== null && !mayBeSymptom);
}
