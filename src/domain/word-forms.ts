import { stemmer } from "stemmer";

const ENDINGS = ["", "e", "s", "es", "ed", "ing", "y", "ies", "ied"];
const ENDING = new RegExp(`(?:${ENDINGS.join("|")})$`);
const ENGLISH_WORD = /^[a-z]{3,30}$/;

/**
 * An English word with its other simple endings: "invoice" and "invoicing" for "invoices". Some are no words, which
 * does no harm. The stem would not do as the start of a word, since "Jonas" would then find Jonathan.
 */
export function otherFormsOf(word: string): string[] {
  if (!ENGLISH_WORD.test(word)) return [];
  const stem = stemmer(word);
  const root = word.replace(ENDING, "");
  // "Stop" doubles its last letter in "stopped".
  const roots = [word, root, root + root.slice(-1), root.replace(/(.)\1$/, "$1")];
  const forms = new Set(roots.flatMap((one) => ENDINGS.map((ending) => one + ending)));
  return [...forms].filter((form) => !form.startsWith(word) && stemmer(form) === stem);
}
