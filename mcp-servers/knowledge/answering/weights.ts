// `npm run fit-help` writes these numbers. It fits them to the model-written examples/conversations/*/questions.jsonl,
// but keeps them near fitting/prior.ts, an earlier fit that cannot be repeated and that still decides most of them.
// They are log odds, and depend on each other: after changing a feature or the thesaurus, fit them again.

const PAGE_WEIGHTS = {
  /** The threshold: a page answers when the sum is above zero. */
  base: -1.15,
  /** Its place in the search by words, which is trusted more for a longer question. */
  standing: 0.68,
  lead: 0.74,
  /** How much more of the question it holds than the next page. */
  margin: 0.61,
  titleNamed: 0.97,
  headingNamed: 0.82,
  /** No title, heading or keyword has what is asked about. */
  onlyInPassing: -0.75,
  allInOneSentence: 2.07,
  sharedWords: 0.8,
  /** Only those of the clauses that ask. */
  missingWords: -0.75,
  /** Every word of a short question matters. */
  shortAndPartial: -0.83,
  /** Part of the message is a story, which no page need have. */
  story: 1.22,
  /** A long page shares words by chance. */
  pageSize: -0.84,

  /** It has one weighty word of the question at most, and lacks another. */
  oneWordOnly: -0.28,

  cited: 4.81,
  citedAndLeans: 1.67,
  /** A long question tends to have a subject of its own. */
  citedAndLong: -6.8,
  citedButMissing: -1.56,
  /** It asks about several things that no page has. */
  citedButUnknown: -1.22,
  /** Another page than the cited one, for a question that leans on the thread. */
  leavesThread: -0.67,
  /** Such a page, which also speaks of the thread's subject. */
  keepsSubject: 0.91,

  /** A wrong fix costs more than a wrong answer. */
  problem: -2.48,
  /** Its title or a heading names some fault. */
  fix: 1.26,
  /** A sentence such as "If the button is greyed out…". */
  faultExplained: 1.72,
  sameFault: 1.17,
  /** The share of a short report that it lacks. */
  shortReport: -4.34,
  fixNotAsked: -1.18,
};

const PASSAGE_WEIGHTS = {
  saidInPassage: 3.01,
  saidInSentence: 3.34,
  headingNamed: 2.2,
  foundByWords: 0.69,
  subjectInPassage: 0.89,
  subjectInHeading: 1.22,
  /** Who asks for no more than the title is best served from the top. */
  opening: 0.98,
  stepsAsked: 2.17,
  depth: -0.25,
};

export type PageFeatures = typeof PAGE_WEIGHTS;
export type PassageFeatures = typeof PASSAGE_WEIGHTS;

export interface Weights {
  page: PageFeatures;
  passage: PassageFeatures;
}

export const WEIGHTS: Weights = { page: PAGE_WEIGHTS, passage: PASSAGE_WEIGHTS };

export interface Scored<Item> {
  item: Item;
  score: number;
}

/** Best first, by the weighted sum of each item's features. */
export function rank<Item, Name extends string>(
  items: Item[],
  weights: Record<Name, number>,
  featuresOf: (item: Item) => Record<Name, number>,
): Scored<Item>[] {
  const names = Object.keys(weights) as Name[];
  const scored = items.map((item) => {
    const features = featuresOf(item);
    return { item, score: names.reduce((sum, name) => sum + weights[name] * features[name], 0) };
  });
  return scored.sort((a, b) => b.score - a.score);
}
