import { splitClauses } from "../../../../src/models/intents/clauses.ts";
import { isListed } from "../../../../src/models/procedure-words.ts";
import { isAmong, type Subject, wordsAbout } from "./subject.ts";
import { LIKENESS, likeness, type Term, termsOf } from "./terms.ts";

// What stands where in a clause. A stranger is a term that is none of the procedure's.

/** One clause of a message. */
export interface Said {
  words: string[];
  terms: Term[];
}

/** With where it stands in the text. */
interface SaidAt extends Said {
  start: number;
  end: number;
}

const MOST_CLAUSES = 40;
/** The letters of "CH-702" are no word. */
const ID_PREFIX = /\b[a-z]{1,4}[-_](?=\d)/gi;
const VERB_ENDING = /(?:ed|ing|ly)$/;

export function said(words: string[]): Said {
  return { words, terms: termsOf(words) };
}

export function clausesOf(text: string, subject: Subject): SaidAt[] {
  return splitClauses(text)
    .slice(0, MOST_CLAUSES)
    .map(({ start, end }) => {
      const words = wordsAbout(subject, text.slice(start, end).replace(ID_PREFIX, ""));
      return { start, end, ...said(words) };
    });
}

export function isOnSubject({ terms }: Said, subject: Subject): boolean {
  return terms.some((term) => isAmong(term, subject.terms));
}

export function isStranger(term: Term, subject: Subject): boolean {
  return !term.isOrdinary && !isAmong(term, subject.terms);
}

export function firstPlace({ places }: Term): number {
  return places[0] ?? 0;
}

function termAt({ terms }: Said, place: number): Term | undefined {
  return terms.find(({ places }) => places.includes(place));
}

export function actionIn({ terms }: Said, { action }: Subject): Term | undefined {
  return terms.find((term) => action && likeness(term, action) >= LIKENESS.synonym);
}

/** The words that a verb is done to: "recent laptop order" in "cancel my recent laptop order today". */
export function objectOf(verb: Term, clause: Said): Term[] {
  let at = firstPlace(verb) + 1;
  while (verb.places.includes(at) || isListed(clause.words[at], "determiners")) at++;
  const object: Term[] = [];
  for (; termAt(clause, at) || isListed(clause.words[at], "filler"); at++)
    object.push(...[termAt(clause, at) ?? []].flat());
  return object;
}

/** As in "cancel my subscription", where the procedure cancels orders. */
export function actsOnStranger(clause: Said, subject: Subject): boolean {
  return !subject.takesAnything && hasStrangeObject(clause, subject);
}

export function hasStrangeObject(clause: Said, subject: Subject): boolean {
  const verb = actionIn(clause, subject);
  const object = verb ? objectOf(verb, clause).filter(({ isOrdinary }) => !isOrdinary) : [];
  return object.length > 0 && object.every((term) => isStranger(term, subject));
}

/** A stranger after it makes another thing of it, as in "order page". So may one before, as in "email address". */
export function isInCompound(term: Term, clause: Said, subject: Subject, side: 1 | -1): boolean {
  const place = (side === 1 ? (term.places.at(-1) ?? 0) : firstPlace(term)) + side;
  const neighbour = termAt(clause, place);
  if (!neighbour || !isStranger(neighbour, subject)) return false;
  // "Invoice INV-12" is still the invoice.
  if (side === 1 && clause.words[place + 1] === "<number>") return false;
  return side === -1 || ![place, place - 1].some((at) => VERB_ENDING.test(clause.words[at] ?? ""));
}

/** "More" stands for adding in "more seats", and not in "more help". */
export function isIdle(term: Term, clause: Said): boolean {
  return term.isOrdinary && term.isAction && objectOf(term, clause).length === 0;
}

/** A number follows the term. */
export function namesId({ words }: Said, term: Term | undefined): boolean {
  return term !== undefined && words[firstPlace(term) + 1] === "<number>";
}
