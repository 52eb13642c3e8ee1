// `npm run fit-help -- --meaning` writes these numbers, which take the place of weights.ts where there are embeddings.
// The features of words are explained there.

const PAGE_WEIGHTS = {
  base: 0.37,
  standing: 0.46,
  lead: 0.86,
  margin: 0.75,
  titleNamed: -0.02,
  headingNamed: -0.02,
  onlyInPassing: 0.1,
  allInOneSentence: 1.71,
  sharedWords: -0.43,
  missingWords: -1.1,
  shortAndPartial: -0.38,
  story: -0.14,
  pageSize: -0.17,
  oneWordOnly: -0.01,
  cited: 2.61,
  citedAndLeans: 0.51,
  citedAndLong: 0.4,
  citedButMissing: -0.52,
  citedButUnknown: -1,
  leavesThread: 0.66,
  keepsSubject: -0.2,
  problem: -1.05,
  fix: 1.31,
  faultExplained: 0.61,
  sameFault: 0.4,
  shortReport: -1.13,
  fixNotAsked: -0.76,

  /** The standing of its nearest passage. */
  near: 0.82,
  behindNearest: -0.4,
  /** A follow-up says too little to be near anything. */
  citedAndNear: -0.76,
  /** As in another language than the pages', where missing words prove nothing. */
  allWordsUnknown: 0.26,
};

const PASSAGE_WEIGHTS = {
  saidInPassage: 1.4,
  saidInSentence: 1.72,
  headingNamed: 1.14,
  foundByWords: 0.52,
  subjectInPassage: 0.46,
  subjectInHeading: -0.19,
  opening: 0.74,
  stepsAsked: -0.1,
  depth: -0.15,
  near: 1.02,
};

export const WEIGHTS_WITH_MEANING = { page: PAGE_WEIGHTS, passage: PASSAGE_WEIGHTS };
