// `npm run fit-help -- --meaning` writes these numbers, which take the place of weights.ts where there are embeddings.
// The features of words are explained there.

const PAGE_WEIGHTS = {
  base: 0.56,
  standing: 0.38,
  lead: 1.02,
  margin: 0.71,
  titleNamed: 0.27,
  headingNamed: -0.05,
  onlyInPassing: 0.02,
  allInOneSentence: 1.84,
  sharedWords: -0.24,
  missingWords: -1.05,
  shortAndPartial: -0.38,
  story: -0.1,
  pageSize: -0.34,
  oneWordOnly: -0.04,
  cited: 2.29,
  citedAndLeans: 0.55,
  citedAndLong: 0.33,
  citedButMissing: -0.53,
  citedButUnknown: -1.02,
  leavesThread: 0.9,
  keepsSubject: 0,
  problem: -1.04,
  fix: 1.4,
  faultExplained: 0.58,
  sameFault: 0.46,
  shortReport: -1.14,
  fixNotAsked: -0.79,

  /** The standing of its nearest passage. */
  near: 0.85,
  behindNearest: -0.7,
  /** A follow-up says too little to be near anything. */
  citedAndNear: -1.08,
  /** As in another language than the pages', where missing words prove nothing. */
  allWordsUnknown: 0.32,
};

const PASSAGE_WEIGHTS = {
  saidInPassage: 1.4,
  saidInSentence: 1.64,
  headingNamed: 1.22,
  foundByWords: 0.51,
  subjectInPassage: 0.48,
  subjectInHeading: -0.05,
  opening: 0.68,
  stepsAsked: -0.21,
  depth: -0.18,
  near: 0.97,
};

export const WEIGHTS_WITH_MEANING = { page: PAGE_WEIGHTS, passage: PASSAGE_WEIGHTS };
