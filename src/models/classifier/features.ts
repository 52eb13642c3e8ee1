import { groupOf } from "./word-groups.ts";
import { isNegated, isPlainWord, stemOf } from "./words.ts";

/** Hashes of what a text contains, each with how much it counts. */
export type Features = Map<number, number>;

const WORD_WEIGHT = 1;
const PAIR_WEIGHT = 0.8;
const LOOSE_PAIR_WEIGHT = 0.45;
const ASKING_WEIGHT = 1.5;
const GROUP_WEIGHT = 1;
// A word has many fragments, which together should not drown the word itself.
const FRAGMENT_WEIGHT = 0.25;
const SHORTEST_FRAGMENT = 3;
const LONGEST_FRAGMENT = 4;
const NEGATION_REACH = 5;

const SEED = {
  word: 101,
  pair: 2003,
  loosePair: 30011,
  negated: 400009,
  fragment: 5000011,
  group: 700000001,
  form: 80000023,
  pastTense: 60000011,
};
const TEXT_START = 1;
const TEXT_END = 2;

/** Words and pairs of words carry the meaning; fragments of words survive misspelling. */
export function extractFeatures(words: string[]): Features {
  const features: Features = new Map();
  // In pairs a word is replaced by its group, so that "speak to" and "talk to" are one feature.
  const terms = words.map((word) => {
    const stem = stemOf(word);
    const own = hashText(SEED.word, stem);
    features.set(own, WORD_WEIGHT);
    const group = groupOf(stem);
    if (group === undefined) return own;
    const shared = mix(SEED.group, group);
    features.set(shared, GROUP_WEIGHT);
    return shared;
  });
  terms.forEach((term, position) => {
    features.set(mix(mix(SEED.pair, terms[position - 1] ?? TEXT_START), term), PAIR_WEIGHT);
    for (const earlier of terms.slice(Math.max(0, position - 3), Math.max(0, position - 1))) {
      features.set(mix(mix(SEED.loosePair, earlier), term), LOOSE_PAIR_WEIGHT);
    }
    if (isNegated(words, position, NEGATION_REACH)) features.set(mix(SEED.negated, term), PAIR_WEIGHT);
  });
  features.set(mix(mix(SEED.pair, terms.at(-1) ?? TEXT_START), TEXT_END), LOOSE_PAIR_WEIGHT);
  for (const word of words.filter(isPlainWord)) {
    addFragments(features, ` ${word} `);
    // The stem hides the tense, and "I cancelled" tells a story where "cancel" asks for something.
    if (word.endsWith("ed")) features.set(hashText(SEED.pastTense, word), WORD_WEIGHT);
  }
  return features;
}

/** How a text opens, how long it is and whether it asks say much of what it does, whatever its subject. */
export function addForm(features: Features, words: string[]): Features {
  const [first, second] = words;
  const length = Math.round(1.5 * Math.log2(words.length + 1));
  for (const form of [`${first}`, `${first} ${second}`, `${length}`])
    features.set(hashText(SEED.form, form), WORD_WEIGHT);
  return features.set(hashText(SEED.form, `asks: ${words.includes("?")}`), ASKING_WEIGHT);
}

function hashText(seed: number, text: string): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

function addFragments(features: Features, word: string): void {
  for (let start = 0; start + SHORTEST_FRAGMENT <= word.length; start++) {
    let hash = SEED.fragment;
    for (let length = 1; length <= LONGEST_FRAGMENT && start + length <= word.length; length++) {
      hash = mix(hash, word.charCodeAt(start + length - 1));
      if (length >= SHORTEST_FRAGMENT) features.set(hash, FRAGMENT_WEIGHT);
    }
  }
}

/** Thirty bits, because V8 keeps such integers unboxed and looks them up fastest. */
function mix(hash: number, value: number): number {
  const product = Math.imul(Math.imul(hash, 0x01000193) ^ value, 0x9e3779b1);
  return (product ^ (product >>> 15)) & 0x3fffffff;
}
