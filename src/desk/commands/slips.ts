import { distance } from "fastest-levenshtein";

function sorted(letters: string): string {
  return [...letters].sort().join("");
}

/** One letter is wrong, or the letters are in the wrong order. */
export function isSlipFor(meant: string, typed: string): boolean {
  return distance(meant, typed) <= 1 || (meant.length === typed.length && sorted(meant) === sorted(typed));
}
