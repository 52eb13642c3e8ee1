// `npm run fit-help` writes these numbers. It fits them to the model-written examples/conversations/*/questions.jsonl,
// but keeps them near fitting/prior.ts, which stands for what long pages do.
// They are log odds, and depend on each other: after changing a feature or the thesaurus, fit them again.

const PAGE_WEIGHTS = {
  /** In a small help centre, a page answers when the sum is above zero. */
  base: -1.52,
  /** Its place in the search by words, which is trusted more for a longer question. */
  standing: 0.57,
  lead: 0.31,
  /** How much more of the question it holds than the next page. */
  margin: 0.68,
  titleNamed: 0.8,
  headingNamed: 0.87,
  /** No title, heading or keyword has what is asked about. */
  onlyInPassing: -0.13,
  allInOneSentence: 1.84,
  sharedWords: 0.21,
  /** Only those of the clauses that ask. */
  missingWords: -0.14,
  /** Every word of a short question matters. */
  shortAndPartial: -0.69,
  /** Part of the message is a story, which no page need have. */
  story: 0.74,
  /** A long page shares words by chance. */
  pageSize: 0,

  /** It has one weighty word of the question at most, and lacks another. */
  oneWordOnly: -0.16,

  cited: 4.12,
  citedAndLeans: -0.06,
  /** A long question tends to have a subject of its own. */
  citedAndLong: -3.28,
  citedButMissing: -0.07,
  /** It asks about several things that no page has. */
  citedButUnknown: -0.55,
  /** Another page than the cited one, for a question that leans on the thread. */
  leavesThread: -1.24,
  /** Such a page, which also speaks of the thread's subject. */
  keepsSubject: 0.8,

  /** A wrong fix costs more than a wrong answer. */
  problem: -1.58,
  /** Its title or a heading names some fault. */
  fix: 1.34,
  /** A sentence such as "If the button is greyed out…". */
  faultExplained: 1.75,
  sameFault: 0.93,
  /** The share of a short report that it lacks. */
  shortReport: -3.67,
  fixNotAsked: -0.68,
};

const PASSAGE_WEIGHTS = {
  saidInPassage: 2.07,
  saidInSentence: 2.41,
  headingNamed: 1.68,
  foundByWords: 0.51,
  subjectInPassage: 1.89,
  subjectInHeading: 1.59,
  /** Who asks for no more than the title is best served from the top. */
  opening: 1.11,
  stepsAsked: 1.73,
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
