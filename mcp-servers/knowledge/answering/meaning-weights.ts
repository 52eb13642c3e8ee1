// `npm run fit-help -- --meaning` writes these numbers, which take the place of weights.ts where there are embeddings.
// The features of words are explained there.

const PAGE_WEIGHTS = {
  base: 0.33,
  standing: 0.47,
  lead: 0.92,
  margin: 0.72,
  titleNamed: 0,
  headingNamed: 0.02,
  onlyInPassing: 0.06,
  allInOneSentence: 1.58,
  sharedWords: -0.34,
  missingWords: -1.22,
  shortAndPartial: -0.18,
  story: -0.22,
  pageSize: -0.17,
  oneWordOnly: -0.05,
  cited: 2.63,
  citedAndLeans: 0.55,
  citedAndLong: 0.36,
  citedButMissing: -0.54,
  citedButUnknown: -1.14,
  leavesThread: 0.75,
  keepsSubject: -0.27,
  problem: -1.03,
  fix: 1.3,
  faultExplained: 0.59,
  sameFault: 0.43,
  shortReport: -1.11,
  fixNotAsked: -0.75,

  /** The standing of its nearest passage. */
  near: 0.79,
  behindNearest: -0.38,
  /** A follow-up says too little to be near anything. */
  citedAndNear: -0.77,
  /** As in another language than the pages', where missing words prove nothing. */
  allWordsUnknown: -1.02,
  /** It makes up for `missingWords`. */
  unknownAndLong: 0.84,
  /** Its lead in meaning over the next page, which is then all there is to go by. */
  unknownAndAhead: 0.27,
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
  depth: -0.17,
  near: 0.97,
};

export const WEIGHTS_WITH_MEANING = { page: PAGE_WEIGHTS, passage: PASSAGE_WEIGHTS };
