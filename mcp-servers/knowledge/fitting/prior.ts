type Prior = Record<"page" | "passage", Record<string, number>>;

export interface Restraint {
  prior: Prior;
  /** How firmly the weights are held to it. */
  pull: number;
}

/**
 * Fixed values that a fit starts from and is drawn back to. They hold the weights steady for long pages and long
 * questions, of which the examples have few. A feature that is not listed starts from zero.
 */
const PRIOR: Prior = {
  page: {
    base: -1.18,
    standing: 0.8,
    lead: 0.91,
    margin: 0.56,
    titleNamed: 1.05,
    headingNamed: 0.86,
    onlyInPassing: -0.86,
    allInOneSentence: 2.41,
    sharedWords: 0.53,
    missingWords: -0.6,
    shortAndPartial: -0.95,
    story: 0.85,
    pageSize: -0.93,
    cited: 4.72,
    citedAndLeans: 2.21,
    citedAndLong: -2,
    citedButMissing: -1.25,
    citedButUnknown: -1.17,
    keepsSubject: 0.99,
    problem: -2.46,
    fix: 1.09,
    faultExplained: 1.68,
    sameFault: 1.21,
    shortReport: -4.36,
    fixNotAsked: -1.23,
  },
  passage: {
    saidInPassage: 2.95,
    saidInSentence: 3.28,
    headingNamed: 1.87,
    foundByWords: 0.69,
    subjectInPassage: 0.81,
    subjectInHeading: 1.03,
    opening: 0.87,
    stepsAsked: 2.17,
    depth: -0.27,
  },
};

/** Its example help centres are all small, and real ones are not. */
export const FOR_WORDS: Restraint = { prior: PRIOR, pull: 10 };
/** It has larger ones too, and what holds for words alone would keep meaning from having its say. */
export const FOR_MEANING: Restraint = { prior: { page: {}, passage: {} }, pull: 3 };
