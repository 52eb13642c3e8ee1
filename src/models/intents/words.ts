const LONGEST_WORD = 24;

const WORD = /[\p{L}\p{N}]+|\?/gu;
const EMAIL = /[^@]@[^@.]+\.\p{L}/u;
const URL = /https?:\/\/|^www\./;
const PHONE = /\+?\(?\d(?:[ ().-]{0,2}\d){6,14}/g;
const DATE = /\b\d{4}-\d\d-\d\d\b/g;
const MONEY = /[$€£] ?\d[\d.,]*/g;
const DIGIT = /\d/;

/**
 * Lower-case words, with values replaced by placeholders such as `<email>`: that a message holds
 * an address says something about its intent, while the address itself does not.
 */
export function toWords(text: string): string[] {
  const plain = text
    .normalize("NFD")
    .toLowerCase()
    .replace(/[\p{M}'’`]/gu, "")
    .replace(DATE, " 0 ")
    .replace(MONEY, " $ ")
    .replace(PHONE, " ☎ ");
  return plain.split(/\s+/).flatMap(wordsOfChunk);
}

function wordsOfChunk(chunk: string): string[] {
  if (chunk === "$") return ["<money>"];
  if (chunk === "☎") return ["<phone>"];
  if (URL.test(chunk)) return ["<url>"];
  if (EMAIL.test(chunk)) return ["<email>"];
  return (chunk.match(WORD) ?? []).map((word) =>
    DIGIT.test(word) ? "<number>" : word.slice(0, LONGEST_WORD),
  );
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
