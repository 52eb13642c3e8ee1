import { closest, distance } from "fastest-levenshtein";

/** Words that follow a sentence about an unknown name: the known one that is near it, or else `fallback`. */
export function suggest(written: string, known: readonly string[], fallback: string): string {
  if (known.length === 0) return fallback;
  const plain = written.toLowerCase();
  const near = closest(plain, known);
  const slips = plain.length <= 4 ? 1 : 2;
  const isSwapped = [...plain].sort().join("") === [...near].sort().join("");
  return distance(plain, near) <= slips || isSwapped ? `Did you mean ${near}?` : fallback;
}
