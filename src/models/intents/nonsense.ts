import { seededRandom } from "../../domain/random.ts";

const COUNT = 250;
/** Rows of keyboards, and a whole alphabet. */
const KEYS = ["qwertyuiop", "asdfghjkl", "zxcvbnm", "abcdefghijklmnopqrstuvwxyz", "фывапролджйцукен"];

/** An encoder gives gibberish a vector like any other, so it has to be shown some. */
export function nonsense(): string[] {
  const random = seededRandom();
  return Array.from({ length: COUNT }, (_, at) => {
    const keys = KEYS[at % KEYS.length] ?? "";
    const word = (): string =>
      Array.from({ length: 2 + random(7) }, () => keys[random(keys.length)]).join("");
    return Array.from({ length: 1 + random(4) }, word).join(" ");
  });
}
