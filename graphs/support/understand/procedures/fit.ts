import { isListed } from "../../../../src/models/procedure-words.ts";
import { isAmong, type Subject, type Wording } from "./subject.ts";
import { LIKENESS, likeness, type Term, termsOf } from "./terms.ts";

// How fully some words are on a procedure's subject, whether they ask for it or not.

/** One clause of a message. */
export interface Said {
  words: string[];
  terms: Term[];
}

/** What is left of a fit for each sign that its words belong to something else. */
const BESIDE_STRANGER = 0.75;
/** A synonym among strange words may have another sense, as in "drop my order at the door". */
const WHEN_LOOSE = 0.87;
/** In "cancel 1043" the number may well be the order. */
const LIKENESS_OF_ID = 0.7;
const LEAST_SHARED_WORDS = 0.75;
const VERB_ENDING = /(?:ed|ing|ly)$/;

export function said(words: string[]): Said {
  return { words, terms: termsOf(words) };
}

function isStranger(term: Term, subject: Subject): boolean {
  return !term.isOrdinary && !isAmong(term, subject.terms);
}

function firstPlace({ places }: Term): number {
  return places[0] ?? 0;
}

function termAt({ terms }: Said, place: number): Term | undefined {
  return terms.find(({ places }) => places.includes(place));
}

export function actionIn({ terms }: Said, { action }: Subject): Term | undefined {
  return terms.find((term) => action && likeness(term, action) >= LIKENESS.synonym);
}

/** The words that a verb is done to: "recent laptop order" in "cancel my recent laptop order today". */
function objectOf(verb: Term, clause: Said): Term[] {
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

function hasStrangeObject(clause: Said, subject: Subject): boolean {
  const verb = actionIn(clause, subject);
  const object = verb ? objectOf(verb, clause).filter(({ isOrdinary }) => !isOrdinary) : [];
  return object.length > 0 && object.every((term) => isStranger(term, subject));
}

/** A stranger after it makes another thing of it, as in "order page". So may one before, as in "email address". */
function isInCompound(term: Term, clause: Said, subject: Subject, side: 1 | -1): boolean {
  const place = (side === 1 ? (term.places.at(-1) ?? 0) : firstPlace(term)) + side;
  const neighbour = termAt(clause, place);
  if (!neighbour || !isStranger(neighbour, subject)) return false;
  return side === -1 || ![place, place - 1].some((at) => VERB_ENDING.test(clause.words[at] ?? ""));
}

/** "More" stands for adding in "more seats", and not in "more help". */
function isIdle(term: Term, clause: Said): boolean {
  return term.isOrdinary && term.isAction && objectOf(term, clause).length === 0;
}

/** It names the procedure's thing, and no verb that is not the procedure's. */
export function isNear(clause: Said, subject: Subject): boolean {
  const isThing = (term: Term): boolean =>
    subject.thing !== null &&
    likeness(term, subject.thing) > 0 &&
    !isInCompound(term, clause, subject, 1) &&
    !isInCompound(term, clause, subject, -1);
  return (
    clause.terms.some(isThing) && !clause.terms.some((term) => term.isAction && isStranger(term, subject))
  );
}

function namesId({ words }: Said, verb: Term | undefined): boolean {
  return verb !== undefined && words[firstPlace(verb) + 1] === "<number>";
}

/** One term says too little, so all the words must be much the same. */
function fitOfShort({ words }: Wording, clauses: Said[]): number {
  const [own, written] = [words, clauses.flatMap((clause) => clause.words)].map(
    (all) => new Set(all.filter((word) => word !== "?" && word !== "please")),
  ) as [Set<string>, Set<string>];
  const shared = (2 * [...own].filter((word) => written.has(word)).length) / (own.size + written.size);
  return shared >= LEAST_SHARED_WORDS ? shared : 0;
}

/** From 0 to 1: how much of one way to ask for a procedure these clauses have. */
export function fitOf(wording: Wording, clauses: Said[], subject: Subject): number {
  const free = clauses.flatMap((clause) =>
    clause.terms.filter((term) => !isIdle(term, clause)).map((term) => ({ term, clause })),
  );
  const matches = wording.terms.flatMap(({ term: own, weight }) => {
    const [best] = free.toSorted((a, b) => likeness(b.term, own) - likeness(a.term, own));
    if (!best || likeness(best.term, own) === 0) return [];
    free.splice(free.indexOf(best), 1);
    return { ...best, share: weight * likeness(best.term, own), isExact: best.term.key === own.key };
  });
  const [first] = matches;
  if (!first) return 0;
  const whole = wording.terms.reduce((sum, { weight }) => sum + weight, 0);
  const found = matches.reduce((sum, { share }) => sum + share, 0) / whole;
  const isDoneToStranger = clauses.some((clause) => actsOnStranger(clause, subject));
  if (isDoneToStranger && clauses.length > 1) return 0;

  if (matches.length === 1) {
    if (wording.terms.length === 1) return fitOfShort(wording, clauses);
    const verb = actionIn(first.clause, subject);
    if (verb === first.term && namesId(first.clause, verb)) return found + (1 - found) * LIKENESS_OF_ID;
    if (verb === first.term && subject.takesAnything && hasStrangeObject(first.clause, subject))
      return subject.isActionTelling
        ? likeness(verb, subject.action ?? verb)
        : BESIDE_STRANGER * Number(first.isExact);
    // "Need to reschedule" names nothing else that it could be about.
    const isAlone = verb === first.term && free.every(({ term }) => term.isOrdinary);
    return isAlone && first.term.key === subject.action?.key && subject.isActionTelling ? BESIDE_STRANGER : 0;
  }

  const things = matches.filter(({ term, clause }) => term !== actionIn(clause, subject));
  const isWhole = matches.length === wording.terms.length && wording.worth === 1;
  const doubts = [
    isDoneToStranger,
    wording.worth < 1 && free.some(({ term }) => term.isAction && isStranger(term, subject)),
    things.some(({ term, clause }) => isInCompound(term, clause, subject, 1)),
    !isWhole && things.some(({ term, clause }) => isInCompound(term, clause, subject, -1)),
    // "Return my order" has another verb where the missing one would be.
    !matches.some(({ term, clause }) => term === actionIn(clause, subject)) &&
      matches.length < wording.terms.length &&
      free.some(({ term }) => isStranger(term, subject)),
  ];
  const isLoose =
    matches.some(({ isExact }) => !isExact) && free.some(({ term }) => isStranger(term, subject));
  return (
    wording.worth * found * (isLoose ? WHEN_LOOSE : 1) * BESIDE_STRANGER ** doubts.filter(Boolean).length
  );
}
