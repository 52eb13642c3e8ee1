import { isListed } from "../../../../src/models/procedure-words.ts";
import {
  actionIn,
  actsOnStranger,
  firstPlace,
  hasStrangeObject,
  isIdle,
  isInCompound,
  isStranger,
  namesId,
  objectOf,
  type Said,
} from "./said.ts";
import type { Phrasing, Subject } from "./subject.ts";
import { isWish, likeness, type Term } from "./terms.ts";

// How fully some words are on a procedure's subject, whether they ask for it or not.

interface Placed {
  term: Term;
  clause: Said;
}

/** A term of a message that stands for one of a phrasing. */
interface Paired extends Placed {
  weight: number;
  like: number;
}

/** What is left of a fit for each sign that its words belong to something else. */
const BESIDE_STRANGER = 0.75;
/** A synonym among strange words may have another sense, as in "drop my order at the door". */
const WHEN_LOOSE = 0.87;
/** So many terms of one phrasing settle each other's sense. */
const BEYOND_CHANCE = 3;
/** In "cancel 1043" the number may well be the order. */
const WITH_ID = 0.85;
const LEAST_SHARED_WORDS = 0.75;

/** One term says too little, so all the words must be much the same. */
function fitOfShort({ words }: Phrasing, clauses: Said[]): number {
  const setOf = (all: string[]): Set<string> =>
    new Set(all.filter((word) => word !== "?" && word !== "please"));
  const own = setOf(words);
  const written = setOf(clauses.flatMap((clause) => clause.words));
  const shared = (2 * [...own].filter((word) => written.has(word)).length) / (own.size + written.size);
  return shared >= LEAST_SHARED_WORDS ? shared : 0;
}

/** Where a clause has only one term of a phrasing, what stands around it must make up for the rest. */
function fitOfOne(term: Term, clause: Said, subject: Subject): number {
  const { action, takesAnything, isActionTelling } = subject;
  if (!action || term !== actionIn(clause, subject)) return 0;
  if (namesId(clause, term)) return WITH_ID * likeness(term, action);
  const hasObject =
    hasStrangeObject(clause, subject) || isListed(clause.words[firstPlace(term) + 1], "pointers");
  if (takesAnything && isActionTelling && hasObject) return likeness(term, action);
  // "I need to reschedule" leaves little doubt, where "I need to change" leaves much.
  return term.key === action.key && (isActionTelling || (takesAnything && hasObject)) ? BESIDE_STRANGER : 0;
}

function pairUp(phrasing: Phrasing, clauses: Said[]): { paired: Paired[]; others: Placed[] } {
  const others = clauses.flatMap((clause) =>
    clause.terms.filter((term) => !isIdle(term, clause)).map((term) => ({ term, clause })),
  );
  const paired = phrasing.terms.flatMap(({ term: own, weight }) => {
    const [best] = others.toSorted((a, b) => likeness(b.term, own) - likeness(a.term, own));
    if (!best || likeness(best.term, own) === 0) return [];
    others.splice(others.indexOf(best), 1);
    return { ...best, weight, like: likeness(best.term, own) };
  });
  return { paired, others };
}

/** What is left of a fit after each sign that the words are about something else. */
function trustIn(phrasing: Phrasing, paired: Paired[], others: Placed[], subject: Subject): number {
  const strangers = others.filter(({ term }) => isStranger(term, subject));
  const things = paired.filter(({ term, clause }) => term !== actionIn(clause, subject));
  const synonyms = paired.filter(({ like }) => like < 1);
  const isPair = phrasing.worth < 1;
  const isPart = paired.length < phrasing.terms.length;
  const actsOnThing = ({ term, clause }: Placed): boolean =>
    term.isAction &&
    !isWish(term) &&
    !phrasing.words.includes(clause.words[firstPlace(term)] ?? "") &&
    !actionIn(clause, subject) &&
    objectOf(term, clause).some((object) => things.some((thing) => thing.term === object));
  const doubts = [
    // "Delete my project" has the terms of "I deleted my project", and asks for the opposite.
    things.length === paired.length && [...paired, ...others].some(actsOnThing),
    paired.some(({ clause }) => actsOnStranger(clause, subject)),
    // Two synonyms can each be in another sense.
    synonyms.length === paired.length && strangers.length > 0,
    isPair && strangers.some(({ term }) => term.isAction),
    things.some(({ term, clause }) => isInCompound(term, clause, subject, 1)),
    (isPart || isPair) && things.some(({ term, clause }) => isInCompound(term, clause, subject, -1)),
    // "Return my order" has another verb where the missing one would be.
    isPart && things.length === paired.length && strangers.length > 0,
  ];
  // "Card" and "taxi" are only part of one example's story.
  const isThin = isPart && paired.filter(({ weight }) => weight > 1).length < 2;
  const isLoose =
    isThin || (synonyms.length > 0 && strangers.length > 0 && (isPart || paired.length < BEYOND_CHANCE));
  return (isLoose ? WHEN_LOOSE : 1) * BESIDE_STRANGER ** doubts.filter(Boolean).length;
}

/** "Refund the duplicate CH-702" lacks only its thing, and has a number in that place. */
function isThingNumbered({ terms }: Phrasing, paired: Paired[], subject: Subject): boolean {
  const { thing } = subject;
  const isThing = ({ term }: { term: Term }): boolean => thing !== null && likeness(term, thing) > 0;
  if (paired.length !== terms.length - 1 || !terms.some(isThing) || paired.some(isThing)) return false;
  const verb = paired.find(({ term, clause }) => term === actionIn(clause, subject));
  return verb !== undefined && namesId(verb.clause, objectOf(verb.term, verb.clause).at(-1));
}

/** From 0 to 1: how much of one way to ask for a procedure these clauses have. */
export function fitOf(phrasing: Phrasing, clauses: Said[], subject: Subject): number {
  const { paired, others } = pairUp(phrasing, clauses);
  const [first] = paired;
  if (!first || (clauses.length > 1 && clauses.some((clause) => actsOnStranger(clause, subject)))) return 0;
  if (phrasing.terms.length === 1) return fitOfShort(phrasing, clauses);
  if (paired.length === 1) return fitOfOne(first.term, first.clause, subject);

  const whole = phrasing.terms.reduce((sum, { weight }) => sum + weight, 0);
  const found = paired.reduce((sum, { weight, like }) => sum + weight * like, 0);
  const share = isThingNumbered(phrasing, paired, subject) ? WITH_ID : found / whole;
  return phrasing.worth * share * trustIn(phrasing, paired, others, subject);
}
