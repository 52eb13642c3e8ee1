import { toWords } from "../../../../src/models/classifier/words.ts";
import { isStemListed, otherRequests } from "../../../../src/models/procedure-words.ts";
import { isRuledOut, type Lesson, waysOfAsking } from "./lesson.ts";
import {
  actionIn,
  clausesOf,
  firstPlace,
  isIdle,
  isInCompound,
  isOnSubject,
  isStranger,
  objectOf,
  type Said,
} from "./said.ts";
import { isAmong, type Subject } from "./subject.ts";
import { LIKENESS, likeness, type Term, termsOf } from "./terms.ts";

/** The signs of a procedure in a message that has too few of its words to fit an example. */
export interface Hint {
  /** How likely it is to ask for something, from 0 to 1. */
  asks: number;
  /** It has the procedure's verb, and that says much, as in "cancel the desk lamp". */
  hasVerb: boolean;
  /** It names one of the procedure's main things. */
  hasThing: boolean;
  /** How many of the procedure's terms it has. */
  shared: number;
  /** It has another verb for the procedure's thing, denies its fault, or has the words of another common request. */
  isContrary: boolean;
}

const OTHERS = otherRequests()
  .map((text) => termsOf(toWords(text)))
  .filter((terms) => terms.length > 1);

function hasTellingVerb(clause: Said, subject: Subject): boolean {
  const verb = actionIn(clause, subject);
  if (!verb || !subject.action || isStemListed(verb.key, "broad")) return false;
  return likeness(subject.action, verb) >= LIKENESS.synonym && !isIdle(verb, clause);
}

/** As in "book an appointment" and "I need my appointment cancelled", where the procedure moves one. */
function hasOtherVerb(clause: Said, subject: Subject): boolean {
  const actsOnThing = (verb: Term): boolean => {
    const before = clause.terms.filter((term) => firstPlace(term) === firstPlace(verb) - 1);
    return [...before, ...objectOf(verb, clause)].some((term) => isAmong(term, subject.mainTerms));
  };
  return clause.terms.some((term) => term.isAction && isStranger(term, subject) && actsOnThing(term));
}

/** As "it has been emptied" does, where an example is "it wasn't emptied". */
function deniesFault({ terms }: Said, subject: Subject): boolean {
  const keys = subject.terms.map(({ key }) => key);
  return terms.some(({ key }) => keys.includes(`not ${key}`) && !keys.includes(key));
}

/** As "cancel my subscription" is, where the procedure cancels orders. */
function isOtherRequest({ terms }: Said, subject: Subject): boolean {
  return OTHERS.some(
    (other) =>
      other.every((term) => terms.some((own) => likeness(own, term) >= LIKENESS.synonym)) &&
      other.some((term) => !isAmong(term, subject.terms, LIKENESS.synonym)),
  );
}

/** Null where the operator has ruled it out. */
export function hintIn(text: string, lesson: Lesson): Hint | null {
  const { subject } = lesson;
  const all = clausesOf(text, subject);
  if (all.some((clause) => isRuledOut(lesson, [clause]))) return null;
  const clauses = all.filter((clause) => isOnSubject(clause, subject));
  const termsIn = (clause: Said): Term[] =>
    clause.terms.filter((term) => !term.isOrdinary && isAmong(term, subject.terms, LIKENESS.synonym));
  const namesThing = (clause: Said): boolean =>
    termsIn(clause).some(
      (term) =>
        term !== actionIn(clause, subject) &&
        isAmong(term, subject.mainTerms, LIKENESS.synonym) &&
        !isInCompound(term, clause, subject, 1),
    );
  const terms = clauses.flatMap(termsIn);
  return {
    asks: Math.max(...waysOfAsking(lesson, clauses.length > 0 ? clauses : all).map(({ asks }) => asks)),
    hasVerb: clauses.some((clause) => hasTellingVerb(clause, subject)),
    hasThing: clauses.some(namesThing),
    shared: terms.filter((term, at) => !isAmong(term, terms.slice(0, at), LIKENESS.synonym)).length,
    isContrary: clauses.some((clause) =>
      [hasOtherVerb, deniesFault, isOtherRequest].some((sign) => sign(clause, subject)),
    ),
  };
}
