// `npm run fit-help` writes these numbers. It fits them to the model-written examples/conversations/*/questions.jsonl,
// but keeps them near fitting/prior.ts, an earlier fit that cannot be repeated and that still decides most of them.
// They are log odds, and depend on each other: after changing a feature or the thesaurus, fit them again.

const PAGE_WEIGHTS = {
  /** The threshold: a page answers when the sum is above zero. */
  base: -1.17,
  /** Its place in the search by words, which is trusted more for a longer question. */
  standing: 0.71,
  lead: 0.66,
  /** How much more of the question it holds than the next page. */
  margin: 0.65,
  titleNamed: 1,
  headingNamed: 0.82,
  /** No title, heading or keyword has what is asked about. */
  onlyInPassing: -0.71,
  allInOneSentence: 2.01,
  sharedWords: 0.91,
  /** Only those of the clauses that ask. */
  missingWords: -0.74,
  /** Every word of a short question matters. */
  shortAndPartial: -0.86,
  /** Part of the message is a story, which no page need have. */
  story: 1.22,
  /** A long page shares words by chance. */
  pageSize: -0.85,

  /** It has one weighty word of the question at most, and lacks another. */
  oneWordOnly: -0.32,

  cited: 4.91,
  citedAndLeans: 1.58,
  /** A long question tends to have a subject of its own. */
  citedAndLong: -1.96,
  citedButMissing: -1.51,
  /** It asks about several things that no page has. */
  citedButUnknown: -1.23,
  /** Another page than the cited one, for a question that leans on the thread. */
  leavesThread: -0.67,
  /** Such a page, which also speaks of the thread's subject. */
  keepsSubject: 0.89,

  /** A wrong fix costs more than a wrong answer. */
  problem: -2.53,
  /** Its title or a heading names some fault. */
  fix: 1.24,
  /** A sentence such as "If the button is greyed out…". */
  faultExplained: 1.72,
  sameFault: 1.15,
  /** The share of a short report that it lacks. */
  shortReport: -4.35,
  fixNotAsked: -1.15,
};

const PASSAGE_WEIGHTS = {
  saidInPassage: 3.02,
  saidInSentence: 3.35,
  headingNamed: 2.08,
  foundByWords: 0.7,
  subjectInPassage: 1.01,
  subjectInHeading: 1.24,
  /** Who asks for no more than the title is best served from the top. */
  opening: 0.98,
  stepsAsked: 2.17,
  depth: -0.32,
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
