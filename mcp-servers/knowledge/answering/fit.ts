import type { Candidate } from "./candidates.ts";
import { type Concept, coverage, credit, highest, telling, topics } from "./concepts.ts";
import type { Label } from "./reading.ts";
import { BROKEN, isAction, isConditional, OUTAGE } from "./thesaurus.ts";

/** Above what a page reaches with one of a question's two words, or two of its three. */
const CONVINCING = 0.8;
const ALL_BUT_A_SYNONYM = 0.93;
/** Less will do for a fix whose title or heading is the very fault. */
const CONVINCING_FOR_NAMED_FAULT = 0.65;
const NAMING_WEIGHT = 0.3;
/** No page has all the words of a long question, so each shared word beyond two makes up for some. */
const SHARED_WORD_WEIGHT = 0.06;
/** About the weight of a word that only one page has. */
const RARE = 0.95;
/** In informative words. */
const SHORT_QUESTION = 3;
/** By the length of the question. A page further down the ranking shares its words by chance. */
const LEAST_STANDING = { short: 0.5, long: 0.75 };
/** More keywords than this are a summary in prose, which says much besides its subject. */
const MOST_KEYWORDS = 8;
/** A sentence longer than this is a table or a list of uses, and shares words by chance. */
const LONGEST_SENTENCE = 300;

/** The share of a label's words that the question has. */
function naming(concepts: Concept[], { telling: terms }: Label): number {
  const named = terms.filter((term) => concepts.some((concept) => credit(concept, new Set([term])) > 0));
  return named.length / (terms.length || 1);
}

/** Whether the page says that it is about any of this. */
export function isAbout(concepts: Concept[], { labels }: Candidate): boolean {
  return coverage(topics(concepts), ...labels) > 0;
}

/** How well a passage fits, from about 0 to 1.5. Words count most where they stand together. */
function fitOf(concepts: Concept[], candidate: Candidate): number {
  const { labels, sentences, terms, title, heading } = candidate;
  const asked = telling(concepts).length > 0 ? telling(concepts) : concepts;
  const inSentence = Math.max(0, ...sentences.map((sentence) => coverage(asked, sentence.terms, ...labels)));
  const shared = asked.filter((concept) => credit(concept, terms, ...labels) > 0).length;
  const named = shared > 1 || asked.length === 1 ? Math.max(naming(asked, title), naming(asked, heading)) : 0;
  const covered = (inSentence + coverage(asked, terms, ...labels)) / 2;
  return covered + NAMING_WEIGHT * named + SHARED_WORD_WEIGHT * Math.max(0, shared - 2);
}

/** A page on something else may still answer, if it has all of the question and few other pages do. */
function answersInPassing(asked: Concept[], candidate: Candidate): boolean {
  if (candidate.title.namesFault) return false;
  if (asked.length >= SHORT_QUESTION && fitOf(asked, candidate) >= ALL_BUT_A_SYNONYM) return true;
  const isRare = asked.reduce((sum, { weight }) => sum + weight, 0) >= RARE;
  const sentences = candidate.sentences.filter(({ text }) => text.length <= LONGEST_SENTENCE);
  return isRare && sentences.some(({ terms }) => coverage(asked, terms) >= ALL_BUT_A_SYNONYM);
}

function answersQuestion(concepts: Concept[], candidate: Candidate): boolean {
  const { title, heading, keywords, terms } = candidate;
  const asked = telling(concepts);
  if (asked.length > 0 && asked.every(({ fault }) => fault === BROKEN)) return false;
  if (asked.length === 0) return coverage(concepts, title.terms) >= CONVINCING;
  const isHeaded = (some: Concept[]): boolean => coverage(some, title.terms, heading.terms) > 0;
  // A page may mention an outage or an error without being about one.
  const isOnlyFault = asked.every(({ fault }) => fault !== undefined);
  const faults = asked.filter(({ fault }) => isOnlyFault || fault === OUTAGE);
  if (faults.length > 0 && !isHeaded(faults)) return false;
  const isBySummary = keywords.telling.length > MOST_KEYWORDS && !isHeaded(asked);
  if (isBySummary && coverage(asked, keywords.terms, terms) < ALL_BUT_A_SYNONYM) return false;
  return isAbout(asked, candidate)
    ? fitOf(asked, candidate) >= CONVINCING
    : answersInPassing(asked, candidate);
}

/** The passage names the same kind of fault, together with the thing that has it. */
function fixesFault(concepts: Concept[], candidate: Candidate): boolean {
  const { title, keywords, heading, labels, sentences } = candidate;
  const kinds = concepts.filter(({ fault }) => fault !== undefined && fault !== BROKEN);
  // Any fix says "add" or "change" somewhere, which does not make it one for invitations or updates.
  const things = telling(concepts)
    .filter(({ fault }) => fault === undefined)
    .map((thing) => ({ ...thing, synonyms: thing.synonyms.filter((synonym) => !isAction(synonym)) }));
  if (!concepts.some(({ fault }) => fault)) return false;
  const namesKind = (...sets: Set<string>[]): boolean =>
    kinds.length > 0 ? coverage(kinds, ...sets) >= 0.4 : sets.some((terms) => terms.has(BROKEN));
  const ownLabels = title.namesFault ? [title.terms, keywords.terms, heading.terms] : [heading.terms];
  if (namesKind(...ownLabels) && coverage(topics(things), ...ownLabels) > 0) {
    const isNamed = [title, heading].some((label) => label.namesFault && naming(things, label) >= 0.5);
    return (
      fitOf([...kinds, ...things], candidate) >= (isNamed ? CONVINCING_FOR_NAMED_FAULT : ALL_BUT_A_SYNONYM)
    );
  }
  return (
    kinds.length > 0 &&
    isAbout(things, candidate) &&
    sentences.some(
      ({ text, terms }) =>
        text.length <= LONGEST_SENTENCE &&
        isConditional(text) &&
        namesKind(terms) &&
        coverage(things, terms, ...labels) >= CONVINCING,
    )
  );
}

/** Orders passages that all would do. The weights were set by hand, on model-written questions. */
function preference(concepts: Concept[], candidate: Candidate): number {
  const { title, keywords, heading, terms, labels, standing, passage } = candidate;
  const beyondTitle = { ...heading, telling: heading.telling.filter((term) => !title.terms.has(term)) };
  const headingNotAsked =
    heading.terms.size > 0 ? 1 - naming(concepts, beyondTitle.telling.length > 0 ? beyondTitle : heading) : 0;
  // Who asks for no more than the title is best served from the top.
  const openingBonus = coverage(topics(concepts), title.terms) >= CONVINCING ? 0.15 : 0.03;
  const isFixNotAsked = title.namesFault && !concepts.some(({ fault }) => fault);
  return (
    fitOf(concepts, candidate) +
    // The longer the question, the more the search by words is to be trusted.
    0.2 * telling(concepts).length * standing +
    0.3 * coverage(concepts, terms, ...labels) +
    0.25 * coverage(topics(concepts), title.terms) +
    0.2 * coverage(concepts, title.terms, heading.terms) +
    0.2 * coverage(concepts, title.terms, keywords.terms) +
    0.15 * naming(concepts, title) +
    (passage === 0 ? openingBonus : 0) -
    0.1 * headingNotAsked -
    (isFixNotAsked ? 0.3 : 0)
  );
}

/** The passage that answers a question which stands alone, if any does. */
export function bestFit(
  concepts: Concept[],
  candidates: Candidate[],
  isProblem: boolean,
): Candidate | undefined {
  const leader = Math.max(...candidates.map(({ standing }) => standing));
  const least = telling(concepts).length <= SHORT_QUESTION ? LEAST_STANDING.short : LEAST_STANDING.long;
  const fitting = candidates
    .filter(({ standing }) => standing >= least * leader)
    .filter((one) => (isProblem ? fixesFault(concepts, one) : answersQuestion(concepts, one)));
  return highest(fitting, (one) => preference(concepts, one));
}
