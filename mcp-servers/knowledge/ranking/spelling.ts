/** Shorter words are one slip away from too many others. */
const CORRECTABLE = /^[a-z]{5,20}$/;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

/**
 * What a word may have been, had a letter inside it been doubled, swapped or left out.
 * A replaced letter is not tried: that mostly turns one real word into another.
 */
export function respellings(word: string): string[] {
  if (!CORRECTABLE.test(word)) return [];
  const found: string[] = [];
  for (let at = 1; at < word.length; at++) {
    const [before, after] = [word.slice(0, at), word.slice(at)];
    if (before.endsWith(after.charAt(0))) found.push(before + after.slice(1));
    found.push(before + after.charAt(1) + after.charAt(0) + after.slice(2));
    if (at > 1) for (const letter of LETTERS) found.push(before + letter + after);
  }
  return found;
}
