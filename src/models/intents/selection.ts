import type { Antecedent } from "../../domain/intent.ts";
import { type Clause, isCondition, toTails, toWindows, wordsIn } from "./clauses.ts";
import { isRequest, type Label } from "./labels.ts";
import type { Reading } from "./reading.ts";

// A message holds two requests if it can be cut in two halves that are each plainly one.

const CONFIDENT = 0.8;
const CONFIDENT_DESPITE_OVERLAP = 0.97;
const SURE_OF_PERSON = 0.93;
const LIKELY = 0.6;
const FEWEST_WORDS = 2;
const MOST_REQUESTS = 3;
/** A long paste is cut only near its ends, where the writer's own words are. */
const CUTS_AT_EACH_END = 4;

/** They say more of something, and are no request beside another. */
const DEPENDENT_TOPICS = ["detail", "again", "ticket"];

/** Groups that, beside each other, usually only restate or explain one request. */
const OVERLAPS: Record<string, string[]> = {
  billing_dispute: ["question", "problem", "report_problem", "account_info", "ticket_status", "change_plan"],
  report_problem: [
    "question",
    "problem",
    "account_info",
    "ticket_status",
    "security",
    "suggestion",
    "leaving",
    "solved",
  ],
  report: ["question", "account_info", "ticket_status"],
  question: [
    "account_info",
    "ticket_status",
    "security",
    "privacy",
    "leaving",
    "suggestion",
    "problem",
    "update_contact",
    "change_plan",
  ],
  change_plan: ["privacy", "leaving"],
  ticket_status: ["problem"],
};

export interface Reader {
  read(words: string[], follows: Antecedent[]): Reading;
  /** Whether these words announce another matter. */
  changesSubject(words: string[]): boolean;
  /** Whether they announce more than one, as "two problems" does. */
  announcesSeveral(words: string[]): boolean;
}

export interface Part extends Reading {
  clauses: Clause[];
}

function overlap({ group: a }: Label, { group: b }: Label): boolean {
  return OVERLAPS[a]?.includes(b) === true || OVERLAPS[b]?.includes(a) === true;
}

function isOwnRequest({ label, confidence, wordCount }: Reading): boolean {
  return isRequest(label) && confidence >= CONFIDENT && wordCount >= FEWEST_WORDS;
}

function isWholeQuestion({ label, confidence, wordCount, clauses }: Part): boolean {
  const isLikely = label.group === "question" && label.topic !== "integration" && confidence >= LIKELY;
  return isLikely && wordCount > FEWEST_WORDS && clauses.at(-1)?.words.includes("?") === true;
}

function standApart(first: Part, second: Part, reader: Reader): boolean {
  if (isWholeQuestion(first) && isWholeQuestion(second)) return true;
  if (!isOwnRequest(first) || !isOwnRequest(second)) return false;
  const [opening] = second.clauses;
  const isAnnounced =
    reader.changesSubject([...(opening?.joint ?? []), ...second.clauses.flatMap(({ words }) => words)]) ||
    first.clauses.slice(0, -1).some(({ words }) => reader.announcesSeveral(words));
  // "It works now, but not on my phone" must not be heard as solved alone.
  const contradicts = first.label.group === "solved" && second.label.topic === "again";
  const isDependent =
    DEPENDENT_TOPICS.includes(second.label.topic) ||
    (DEPENDENT_TOPICS.includes(first.label.topic) && !isAnnounced);
  if (isDependent) return contradicts;
  if (first.label.group !== second.label.group) {
    const least = Math.min(first.confidence, second.confidence);
    // A scrap such as "and maybe four staff" reads like a request for a person, whose odds are raised.
    const isScrap = [first, second].some(
      ({ label, confidence }) => label.intent === "human" && confidence < SURE_OF_PERSON,
    );
    if (isScrap && [first, second].some(({ label }) => label.intent === "question")) return false;
    return isAnnounced || !overlap(first.label, second.label) || least >= CONFIDENT_DESPITE_OVERLAP;
  }
  if (first.label.group === "question")
    return second.label.topic !== "integration" && (isAnnounced || opening?.joint.includes("and") === true);
  return first.label.group === "report_problem" && isAnnounced;
}

/** What follows a problem may be a detail of it, and what follows a question may lean on its answer. */
function after({ intent }: Label, follows: Antecedent[]): Antecedent[] {
  if (intent === "report_problem" || intent === "billing_dispute") return [...follows, "problem"];
  return intent === "question" ? [...follows, "page"] : follows;
}

function readPart(clauses: Clause[], follows: Antecedent[], reader: Reader): Part {
  return { ...reader.read(wordsIn(clauses), follows), clauses };
}

function halvesOf(clauses: Clause[], follows: Antecedent[], reader: Reader): [Part, Part][] {
  return clauses.flatMap(({ words }, at) => {
    const isNearEnd = at < CUTS_AT_EACH_END || at >= clauses.length - 1 - CUTS_AT_EACH_END;
    if (at === clauses.length - 1 || !isNearEnd || isCondition(words)) return [];
    const first = readPart(clauses.slice(0, at + 1), follows, reader);
    return [[first, readPart(clauses.slice(at + 1), after(first.label, follows), reader)]];
  });
}

function split(whole: Part, follows: Antecedent[], reader: Reader, most: number): Part[] {
  const halves = most > 1 ? halvesOf(whole.clauses, follows, reader) : [];
  const [best] = halves
    .filter(([first, second]) => standApart(first, second, reader))
    .sort(([a, b], [c, d]) => c.confidence * d.confidence - a.confidence * b.confidence);
  if (best) return [best[0], ...split(best[1], after(best[0].label, follows), reader, most - 1)];

  // The whole has the context, so it decides unless much padding has blurred it.
  const [clearest] = halves
    .flat()
    .filter((half) => isOwnRequest(half) && !DEPENDENT_TOPICS.includes(half.label.topic))
    .sort((a, b) => b.confidence - a.confidence);
  const agrees = clearest?.label.group === whole.label.group;
  const isClearer =
    clearest &&
    clearest.confidence > whole.confidence &&
    (agrees ||
      whole.confidence < LIKELY ||
      (!isRequest(whole.label) && clearest.confidence >= CONFIDENT_DESPITE_OVERLAP));
  return [isClearer ? { ...clearest, ...(agrees && { label: whole.label }), clauses: whole.clauses } : whole];
}

/** Parts of sentences mislead easily, so they count only for the one request that must not be missed. */
function personWanted(
  main: Reading,
  clauses: Clause[],
  follows: Antecedent[],
  reader: Reader,
): Part | undefined {
  // Beside a grievance it is likely, so less evidence will do. The end of anything else is part of it.
  const isAggrieved = main.label.group === "billing_dispute" || main.label.group === "report_problem";
  const mayHaveTail = isAggrieved || main.confidence < LIKELY;
  const needed = isAggrieved ? CONFIDENT : CONFIDENT_DESPITE_OVERLAP;
  return clauses
    .flatMap(({ words }) => [words, ...toWindows(words), ...(mayHaveTail ? toTails(words) : [])])
    .map((words) => ({ ...reader.read(words, follows), clauses }))
    .find(({ label, confidence }) => label.intent === "human" && confidence >= needed);
}

/** The requests of a message, the main one first. */
export function selectParts(whole: Part, follows: Antecedent[], reader: Reader): Part[] {
  const { clauses } = whole;
  // However it tells of the fix, a message that ends in "please close it" asks for that.
  const ending = readPart(clauses.slice(-1), follows, reader);
  const isStory = ["detail", "solved"].includes(whole.label.topic) || whole.confidence < LIKELY;
  const mayBeStory = whole.label.topic === "again" && ending.confidence >= CONFIDENT_DESPITE_OVERLAP;
  if ((isStory || mayBeStory) && ending.label.topic === "close" && ending.confidence >= CONFIDENT)
    return [{ ...ending, clauses }];
  const isMain = ({ label }: Part): number => Number(label.group === whole.label.group);
  const parts = split(whole, follows, reader, MOST_REQUESTS).sort((a, b) => isMain(b) - isMain(a));
  const person = parts.some(({ label }) => label.intent === "human")
    ? undefined
    : personWanted(whole, clauses, follows, reader);
  if (!person) return parts;
  return parts.every(({ label, confidence }) => isRequest(label) && confidence >= LIKELY)
    ? [...parts, person]
    : [person];
}
