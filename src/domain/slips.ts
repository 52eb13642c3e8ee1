import { closest, distance } from "fastest-levenshtein";

function sorted(letters: string): string {
  return [...letters].sort().join("");
}

/** Up to `most` letters are wrong, or the letters are in the wrong order. */
export function isSlipFor(meant: string, typed: string, most = 1): boolean {
  return distance(meant, typed) <= most || (meant.length === typed.length && sorted(meant) === sorted(typed));
}

/** Words that follow a sentence about an unknown name: the known one that is near it, or else `fallback`. */
export function suggest(written: string, known: readonly string[], fallback: string): string {
  if (known.length === 0) return fallback;
  const plain = written.toLowerCase();
  const near = closest(plain, known);
  return isSlipFor(near, plain, plain.length <= 4 ? 1 : 2) ? `Did you mean ${near}?` : fallback;
}
