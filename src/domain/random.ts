import { crc32 } from "node:zlib";

/** Gives a whole number from 0 up to, but not including, `limit`. */
export type Random = (limit: number) => number;

/** The same sequence on every run, so that the same input always gives the same output. */
export function seededRandom(seed = 1): Random {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** A sequence of these words' own. Draws that come from it stay the same when other examples are added or removed. */
export function randomFor(words: string[]): Random {
  return seededRandom(crc32(words.join(" ")));
}
