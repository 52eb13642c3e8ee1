const LONGEST_WORD = 24;

const WORD = /<(?:url|email|money|phone)>|[\p{L}\p{N}]+|\?/gu;
const EMAIL = /[^@]@[^@.]+\.\p{L}/u;
const URL = /https?:\/\/|^www\./;
const PHONE = /\+?\(?\d(?:[ ().-]{0,2}\d){6,14}/g;
const DATE = /\b\d{4}-\d\d-\d\d\b/g;
const MONEY = /[$€£] ?\d[\d.,]*|\b\d[\d.,]{0,12} ?(?:[$€£]|(?:dollar|euro|pound|buck)s?\b)/g;
const DIGIT = /\d/;

/**
 * Lower-case words, with values replaced by placeholders such as `<email>`: that a message holds
 * an address says something about its intent, while the address itself does not.
 */
export function toWords(text: string): string[] {
  return (
    text
      .normalize("NFD")
      .toLowerCase()
      .replace(/[\p{M}'’`]/gu, "")
      .replace(/\S+/g, hideAddress)
      .replace(DATE, " 0 ")
      .replace(MONEY, " <money> ")
      .replace(PHONE, " <phone> ")
      .match(WORD)
      ?.map((word) => (DIGIT.test(word) ? "<number>" : word.slice(0, LONGEST_WORD))) ?? []
  );
}

function hideAddress(chunk: string): string {
  if (URL.test(chunk)) return "<url>";
  return EMAIL.test(chunk) ? "<email>" : chunk;
}

export function isPlainWord(word: string): boolean {
  return word !== "?" && !word.startsWith("<");
}

const NEGATIONS = new Set(["no", "not", "dont", "doesnt", "isnt", "arent", "wasnt", "nothing", "never"]);

/** Whether one of the `reach` words before `position` is a negation. */
export function isNegated(words: string[], position: number, reach: number): boolean {
  for (let before = Math.max(0, position - reach); before < position; before++) {
    if (NEGATIONS.has(words[before] ?? "")) return true;
  }
  return false;
}
