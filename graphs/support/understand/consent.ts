import { termOf, wordsOf } from "../../../src/domain/words.ts";
import { toWords } from "../../../src/models/classifier/words.ts";
import {
  AGREEING_WORDS,
  type Clause,
  clausesOf,
  HARMLESS,
  type Label,
  readClause,
  STRUCK_OR_QUOTED,
  WORDS_BY_LABEL,
} from "./clauses.ts";

// Reads a yes or a no, clause by clause. The classifier is never believed alone: each word must also be accounted
// for, by the examples or by the question, so that one "but" or "later" leaves a clause in doubt.

export interface YesOrNo {
  /** Praise, such as "great, thanks", is never enough for a change. */
  answer: "yes" | "mild yes" | "praise" | "no";
  /** A yes that cannot be meant as a mere "understood", as "sure" and a thumb can. */
  isFirm: boolean;
  /** What follows the answer, as in "yes, and show my tickets". */
  rest: string;
}

/** The answer that a message opens with, and the clauses after it. */
export interface Opening extends Omit<YesOrNo, "rest"> {
  others: Clause[];
}

/** What each label of the examples answers, strongest first. A no outweighs all else, as in "yeah, no". */
const ANSWERS = [
  { label: "no", answer: "no", isFirm: false },
  { label: "yes", answer: "yes", isFirm: true },
  { label: "go ahead", answer: "yes", isFirm: true },
  { label: "idiom", answer: "yes", isFirm: true },
  { label: "casual yes", answer: "yes", isFirm: false },
  { label: "mild yes", answer: "mild yes", isFirm: false },
  { label: "praise", answer: "praise", isFirm: false },
  { label: "no trouble", answer: "praise", isFirm: false },
] as const;

/** Of the words of a courtesy, so that "Boston please" is none. */
const MOST_UNKNOWN_SHARE = 0.3;

/** The words in which the contact fields are spoken of. */
export const FIELD_WORDS = {
  email: "new e-mail email address",
  phone: "new mobile phone number",
  name: "new name",
};

export function termsIn(text: string): string[] {
  return wordsOf(text.replaceAll("_", " ")).map(termOf);
}

export function openingOf(clauses: Clause[]): Opening | null {
  const end = clauses.findIndex(
    ({ label, isSure }) => !isSure || !(label === "no" || HARMLESS.includes(label)),
  );
  const opening = end === -1 ? clauses : clauses.slice(0, end);
  const strongest = ANSWERS.find(({ label }) => opening.some((one) => one.label === label));
  if (!strongest) return null;
  // Two agreeable words can be sarcasm together, as in "yeah, right".
  const together = readClause(opening.map(({ text }) => text).join(" "));
  if (strongest.answer !== "no" && together.isSure && ["no", "doubt"].includes(together.label)) return null;
  return { answer: strongest.answer, isFirm: strongest.isFirm, others: clauses.slice(opening.length) };
}

/** Whether it has a word that the examples know from hedges, and not from clauses of this label. */
export function hedges(text: string, label: Label): boolean {
  return toWords(text).some(
    (word) => WORDS_BY_LABEL.doubt.has(word) && !WORDS_BY_LABEL[label].has(word) && !AGREEING_WORDS.has(word),
  );
}

/** Relief has all sorts of words, which says nothing of them. */
function labelsOf(word: string): string[] {
  return Object.entries(WORDS_BY_LABEL).flatMap(([label, words]) =>
    label !== "relief" && words.has(word) ? label : [],
  );
}

function isKnown(word: string): boolean {
  return labelsOf(word).length > 0;
}

function isCourtesy(clause: Clause, asked: Set<string>): boolean {
  if (clause.label !== "courtesy" || clause.isDoubtful || hedges(clause.text, "courtesy")) return false;
  const words = toWords(clause.text);
  const strange = words.filter((word) => !WORDS_BY_LABEL.courtesy.has(word) && !AGREEING_WORDS.has(word));
  return (
    strange.length <= words.length * MOST_UNKNOWN_SHARE &&
    strange.every((word) => asked.has(termOf(word)) || !isKnown(word))
  );
}

/** A remark on one of the things that were asked about may be a second thought. */
export function isRelief({ label, text }: Clause, asked: Set<string>): boolean {
  if (label !== "relief" || hedges(text, "relief") || /\d/.test(text)) return false;
  const isThing = (word: string): boolean => asked.has(termOf(word)) && !WORDS_BY_LABEL.relief.has(word);
  return !wordsOf(text).some(isThing);
}

/** The examples cannot know the names of things, so they call each "item". "Pending order" is one if the question says it. */
function withItems(text: string, asked: Set<string>): string {
  const chunks = text.split(/\s+/);
  const isName = (chunk: string, at: number): boolean =>
    toWords(chunk).some((word) => labelsOf(word).every((label) => label === "request")) ||
    (hedges(chunk, "restatement") && asked.has(`${termsIn(chunk)[0]} ${termsIn(chunks[at + 1] ?? "")[0]}`));
  return chunks.map((chunk, at) => (isName(chunk, at) ? "item" : chunk)).join(" ");
}

function isRestatement({ text }: Clause, asked: Set<string>): boolean {
  const isGeneral = (word: string): boolean => WORDS_BY_LABEL["go ahead"].has(word);
  const grammar = toWords(text).filter((word) => wordsOf(word).length === 0);
  const telling = wordsOf(text.replaceAll("_", " ")).filter((word) => !isGeneral(word));
  const isAccountedFor =
    grammar.every((word) => isGeneral(word) || WORDS_BY_LABEL.restatement.has(word)) &&
    telling.every((word) => asked.has(termOf(word)));
  if (!isAccountedFor || STRUCK_OR_QUOTED.test(text)) return false;
  const general = withItems(text, asked);
  const { label, isDoubtful } = readClause(general);
  const isOtherwise = label === "request" || (label === "other" && telling.length === 0);
  return !isDoubtful && !isOtherwise && !hedges(general, "restatement");
}

/** Whether a clause only agrees, thanks, or says again what was asked, given as its terms and their pairs. */
export function addsNothing(clause: Clause, asked: Set<string>): boolean {
  if (clause.isSure && HARMLESS.includes(clause.label)) return true;
  return isCourtesy(clause, asked) || isRestatement(clause, asked);
}

const ANY_FIELD = new Set(termsIn(Object.values(FIELD_WORDS).join(" ")));

/** Null unless the message opens with an answer. A no or a plain yes may go on, but a yes not with a hedge. */
export function readConsent(text: string): YesOrNo | null {
  const opening = openingOf(clausesOf(text));
  if (!opening) return null;
  const { answer, isFirm, others } = opening;
  const more = others.filter((clause) => answer === "no" || !addsNothing(clause, ANY_FIELD));
  const mayGoOn =
    answer === "no" || (answer === "yes" && !more.some(({ isDoubtful, isRunOn }) => isDoubtful || isRunOn));
  return more.length === 0 || mayGoOn ? { answer, isFirm, rest: more[0]?.onwards ?? "" } : null;
}
