import { termOf } from "../terms.ts";
import type { CandidatePage } from "./candidates.ts";
import {
  asksWhy,
  type Concept,
  coverage,
  credit,
  type Library,
  naming,
  telling,
  topics,
  WEIGHTY,
  weightOf,
} from "./concepts.ts";
import { pageNearness } from "./nearness.ts";
import type { Question } from "./question.ts";
import { BROKEN, beforePointers, isAction, isConditional, OUTAGE } from "./thesaurus.ts";
import { type PageFeatures, rank } from "./weights.ts";

/** In informative words. */
const SHORT_QUESTION = 3;
const SHORT_REPORT = 4;
/** "Is the site down?" asks about an outage, and "how do I scroll down?" does not. */
const ASKS_IF_DOWN = /\b(?:is|are)(?: \S+){0,3} (?:down|back up)(?: again| now| yet)?[\s?!.]*$/i;
/** In log odds. */
const CAUTION = 0.7;
const CAUTION_WITH_SIZE = 0.08;
const PAGES_IN_EXAMPLES = 12;
/** Those weights lean to declining already, since they are also fitted on questions whose pages were taken away. */
const CAUTION_WITH_MEANING = { least: -0.5, withSize: 0.6, fewestPages: 50, mostPages: 200 };
const FIGURE = /^\d+$/;

const most = (values: number[]): number => Math.max(0, ...values);

function inBestSentence(concepts: Concept[], { passages }: CandidatePage): number {
  return most(
    passages.map(({ sentences, labels }) =>
      most(sentences.map(({ terms }) => coverage(concepts, terms, ...labels))),
    ),
  );
}

function inBestPassage(concepts: Concept[], { passages }: CandidatePage): number {
  return most(passages.map(({ terms, labels }) => coverage(concepts, terms, ...labels)));
}

function missingFrom({ passages }: CandidatePage, concepts: Concept[]): Concept[] {
  const sets = passages.flatMap(({ terms, labels }) => [terms, ...labels]);
  return concepts.filter((concept) => credit(concept, ...sets) === 0);
}

/** The weight of the question that a page holds, with its title and keywords counted twice. */
function evidenceOf(said: Concept[], page: CandidatePage): number {
  return weightOf(said) * (coverage(said, page.title.terms, page.keywords.terms) + inBestPassage(said, page));
}

function wordFeatures({ concepts, said, asked }: Question, page: CandidatePage, others: CandidatePage[]) {
  const { passages, title, standing, lead } = page;
  const shared = passages.map(({ terms, labels }) => said.filter((one) => credit(one, terms, ...labels) > 0));
  const weighty = said.filter(({ weight }) => weight > WEIGHTY);
  const lacking = missingFrom(page, weighty).length;
  return {
    standing: standing * Math.log(1 + said.length),
    lead,
    margin: Math.tanh(evidenceOf(said, page) - most(others.map((other) => evidenceOf(said, other)))),
    titleNamed: naming(said, title),
    headingNamed: most(passages.map(({ heading }) => naming(said, heading))),
    onlyInPassing: Number(passages.every(({ labels }) => coverage(topics(said), ...labels) === 0)),
    allInOneSentence: inBestSentence(concepts, page) ** 4,
    sharedWords: Math.log(1 + most(shared.map(({ length }) => length))),
    missingWords: Math.sqrt(weightOf(missingFrom(page, asked))),
    shortAndPartial: said.length <= SHORT_QUESTION ? 1 - inBestSentence(said, page) : 0,
    oneWordOnly: Number(lacking > 0 && weighty.length - lacking < 2),
    story: Number(weightOf(said) - weightOf(asked) > WEIGHTY),
    pageSize: Math.log(1 + passages.length),
  };
}

/** "How do I return it?" points back, but what it wants done is the title of another page on the same things. */
function movesOn({ text, asked, subject, thread }: Question, pages: CandidatePage[]): boolean {
  const cited = pages.find(({ page }) => page === thread.cited);
  if (!cited) return false;
  const verbs = beforePointers(text);
  const wanted = asked.filter(
    (one) => verbs.includes(one.word) && !isAction(one.word) && credit(one, cited.title.terms) === 0,
  );
  return pages.some(
    (other) =>
      wanted.some(({ term }) => term === other.title.telling[0]) && inBestPassage(topics(subject), other) > 0,
  );
}

function threadFeatures(question: Question, page: CandidatePage, all: CandidatePage[]) {
  const { concepts, asked, subject, thread } = question;
  const stays = !movesOn(question, all);
  const isRelated = thread.leans || inBestPassage(topics(asked), page) > 0;
  const cited = Number(page.page === thread.cited && isRelated && stays);
  const changesPage = Number(thread.leans && page.page !== thread.cited && stays);
  // A figure in a follow-up is the asker's own example.
  const missing = missingFrom(page, asked).filter(({ word }) => !FIGURE.test(word));
  const unknown = missing.filter(({ isOnPages, weight }) => !isOnPages && weight > WEIGHTY);
  return {
    cited,
    citedAndLeans: cited * Number(thread.leans),
    citedAndLong: cited * Math.log(Math.max(1, concepts.length / SHORT_QUESTION)),
    citedButMissing: cited * weightOf(missing),
    citedButUnknown: cited * Number(unknown.length > 1),
    leavesThread: changesPage,
    keepsSubject: changesPage * inBestPassage(topics(subject), page),
  };
}

function faultFeatures({ concepts, said, isProblem }: Question, page: CandidatePage) {
  const { passages, title, keywords } = page;
  const problem = Number(isProblem);
  const faults = said.filter(({ fault }) => fault !== undefined);
  const kinds = faults.filter(({ fault }) => fault !== BROKEN);
  const things = topics(said.filter(({ fault }) => fault === undefined));
  const labels = [title.terms, keywords.terms, ...passages.map(({ heading }) => heading.terms)];
  const explanations = passages
    .flatMap(({ sentences }) => sentences)
    .filter(({ text, terms }) => problem && coverage(kinds, terms) > 0 && isConditional(text));
  return {
    problem,
    fix: problem * Number(title.namesFault || passages.some(({ heading }) => heading.namesFault)),
    faultExplained: most(explanations.map(({ terms }) => coverage(things, terms))),
    sameFault: problem * coverage(kinds.length > 0 ? kinds : faults, ...labels),
    shortReport: problem * (said.length <= SHORT_REPORT ? 1 - inBestPassage(said, page) : 0),
    fixNotAsked: Number(!isProblem && title.namesFault && faults.length === 0 && !asksWhy(concepts)),
  };
}

export function pageFeatures(question: Question, page: CandidatePage, all: CandidatePage[]): PageFeatures {
  const others = all.filter((other) => other !== page);
  return {
    base: 1,
    ...wordFeatures(question, page, others),
    ...threadFeatures(question, page, all),
    ...faultFeatures(question, page),
    ...pageNearness(question, page),
  };
}

/** Rules out what no score should let through. */
export function mayAnswer({ text, concepts, thread, isProblem }: Question, page: CandidatePage): boolean {
  const said = telling(concepts);
  if (ASKS_IF_DOWN.test(text) && !page.title.terms.has(termOf(OUTAGE))) return false;
  const followsUp = page.page === thread.cited && thread.leans;
  if (said.length === 0) return followsUp || coverage(concepts, page.title.terms) === 1;
  // "It is broken" names no subject.
  if (said.every(({ fault }) => fault === BROKEN)) return false;
  // In a few words each counts: "the invitation email never came" is not fixed by the page on another email.
  const things = said.filter(({ fault, weight, isOnPages }) => !fault && weight > WEIGHTY && isOnPages);
  if (isProblem && said.length <= SHORT_REPORT && missingFrom(page, things).length > 0) return false;
  // A page may mention an outage or an error without being about one.
  const isOnlyFault = said.every(({ fault }) => fault !== undefined);
  const faults = said.filter(
    ({ word, fault }) => isOnlyFault || word === OUTAGE || (isProblem && fault === OUTAGE),
  );
  const headings = page.passages.map(({ heading }) => heading.terms);
  return faults.length === 0 || coverage(faults, page.title.terms, ...headings) > 0;
}

/** A wrong page costs more than none, so even odds are not enough. Among more pages, more share words by chance. */
function leastScore({ meaning }: Question, { pages }: Library): number {
  if (!meaning) return CAUTION + CAUTION_WITH_SIZE * Math.log(Math.max(1, pages.length / PAGES_IN_EXAMPLES));
  const { least, withSize, fewestPages, mostPages } = CAUTION_WITH_MEANING;
  return least + withSize * Math.log(Math.min(Math.max(pages.length, fewestPages), mostPages) / fewestPages);
}

/** The page that answers, if any does. */
export function bestPage(
  question: Question,
  pages: CandidatePage[],
  weights: PageFeatures,
  library: Library,
): CandidatePage | undefined {
  const [best] = rank(pages, weights, (page) => pageFeatures(question, page, pages));
  if (!best || best.score <= leastScore(question, library)) return undefined;
  // "Can I do it from my phone?" is about the cited page, but is not answered there if none of its words are.
  const { said, meaning, thread } = question;
  if (meaning && best.item.page !== thread.cited) return best.item;
  const isUnmet = inBestPassage(said, best.item) === 0 && said.some(({ weight }) => weight > WEIGHTY);
  return isUnmet ? undefined : best.item;
}
