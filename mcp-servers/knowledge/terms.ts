import { termOf as stemOf } from "../../src/domain/words.ts";

/** The stemmer would take each of these for another word: "customer" for "custom", "important" for "import". */
const KEPT_WHOLE = new Set(
  `accountant accounting animal author business community container customer department experiment general important
  internal invitation organ positive production provider university`.split(/\s+/),
);

/** What a word is indexed and looked up as. */
export function termOf(word: string): string {
  const singular = word.replace(/ies$/, "y").replace(/(?<=ss)es$|(?<!s)s$/, "");
  return KEPT_WHOLE.has(singular) ? singular : stemOf(word);
}
