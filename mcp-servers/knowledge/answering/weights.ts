// `npm run fit-help` writes these numbers. It fits them to the model-written examples/conversations/*/questions.jsonl,
// and keeps them near fitting/prior.ts where those say little.
// They are log odds, and depend on each other: after changing a feature or the thesaurus, fit them again.

const PAGE_WEIGHTS = {
  /** To decline scores zero. */
  base: -1.06,
  /** Its place in the search by words, which is trusted more for a longer question. */
  standing: 1.21,
  lead: 0.77,
  /** How much more of the question it holds than the next page. */
  margin: 0.39,
  titleNamed: 0.64,
  headingNamed: 0.19,
  /** No title, heading or keyword has what is asked about. */
  onlyInPassing: -0.35,
  allInOneSentence: 1.88,
  sharedWords: 0.54,
  /** Only those of the clauses that ask. */
  missingWords: -0.76,
  /** Every word of a short question matters. */
  shortAndPartial: -0.28,
  /** Part of the message is a story, which no page need have. */
  story: 0.9,
  /** A long page shares words by chance. */
  pageSize: -0.37,

  /** It has one weighty word of the question at most, and lacks another. */
  oneWordOnly: -0.45,

  cited: 4.19,
  citedAndLeans: 1.02,
  /** A long question tends to have a subject of its own. */
  citedAndLong: -1.55,
  citedButMissing: -0.77,
  /** It asks about several things that no page has. */
  citedButUnknown: -1.19,
  /** Another page than the cited one, for a question that leans on the thread. */
  leavesThread: -0.33,
  /** Such a page, which also speaks of the thread's subject. */
  keepsSubject: 1.03,

  /** A wrong fix costs more than a wrong answer. */
  problem: -2.44,
  /** Its title or a heading names some fault. */
  fix: 1.41,
  /** A sentence such as "If the button is greyed out…". */
  faultExplained: 1.75,
  sameFault: 1.06,
  /** The share of a short report that it lacks. */
  shortReport: -4.14,
  fixNotAsked: -0.92,
};

const PASSAGE_WEIGHTS = {
  saidInPassage: 2.43,
  saidInSentence: 2.87,
  headingNamed: 1.75,
  foundByWords: 0.76,
  subjectInPassage: 1.34,
  subjectInHeading: 0.9,
  /** Who asks for no more than the title is best served from the top. */
  opening: 1.14,
  stepsAsked: 1.42,
  depth: -0.18,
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
