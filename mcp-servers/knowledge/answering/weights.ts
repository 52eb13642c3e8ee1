// Fitted by logistic regression on model-written questions about the example help centres and one real one.
// They are log odds, and depend on each other: to add or change a feature, fit them all again.

const PAGE_WEIGHTS = {
  /** The threshold: a page answers when the sum is above zero. */
  base: -1.18,
  /** Its place in the search by words, which is trusted more for a longer question. */
  standing: 0.8,
  lead: 0.91,
  /** How much more of the question it holds than the next page. */
  margin: 0.56,
  titleNamed: 1.05,
  headingNamed: 0.86,
  /** No title, heading or keyword has what is asked about. */
  onlyInPassing: -0.86,
  allInOneSentence: 2.41,
  sharedWords: 0.53,
  /** Only those of the clauses that ask. */
  missingWords: -0.6,
  /** Every word of a short question matters. */
  shortAndPartial: -0.95,
  /** Part of the message is a story, which no page need have. */
  story: 0.85,
  /** A long page shares words by chance. */
  pageSize: -0.93,

  cited: 4.72,
  citedAndLeans: 2.21,
  /** A long question tends to have a subject of its own. */
  citedAndLong: -6.82,
  citedButMissing: -1.25,
  /** It asks about several things that no page has. */
  citedButUnknown: -1.17,
  /** Another page than the cited one, which also speaks of the thread's subject. */
  keepsSubject: 0.99,

  /** A wrong fix costs more than a wrong answer. */
  problem: -2.46,
  /** Its title or a heading names some fault. */
  fix: 1.09,
  /** A sentence such as "If the button is greyed out…". */
  faultExplained: 1.68,
  sameFault: 1.21,
  /** The share of a short report that it lacks. */
  shortReport: -4.36,
  fixNotAsked: -1.23,
};

const PASSAGE_WEIGHTS = {
  saidInPassage: 2.95,
  saidInSentence: 3.28,
  headingNamed: 1.87,
  foundByWords: 0.69,
  subjectInPassage: 0.81,
  subjectInHeading: 1.03,
  /** Who asks for no more than the title is best served from the top. */
  opening: 0.87,
  stepsAsked: 2.17,
  depth: -0.27,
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
