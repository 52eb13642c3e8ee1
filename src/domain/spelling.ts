/** Shorter words are one slip away from too many others. */
const CORRECTABLE = /^[a-z]{4,20}$/;
const SHORTEST_WITH_LETTER_MISSING = 5;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

/** A replaced letter is not tried, nor a slip in the first: those mostly turn one real word into another. */
function* respellings(word: string): Generator<string> {
  for (let at = 1; at < word.length; at++) {
    const [before, after] = [word.slice(0, at), word.slice(at)];
    yield before + after.charAt(1) + after.charAt(0) + after.slice(2);
    if (word.length < SHORTEST_WITH_LETTER_MISSING) continue;
    if (before.endsWith(after.charAt(0))) yield before + after.slice(1);
    if (at > 1) for (const letter of LETTERS) yield before + letter + after;
  }
}

/** The known word that this one would be, had a letter inside it not been doubled, swapped or left out. */
export function respell(word: string, known: { has(word: string): boolean }): string {
  if (known.has(word) || !CORRECTABLE.test(word)) return word;
  for (const spelling of respellings(word)) if (known.has(spelling)) return spelling;
  return word;
}
