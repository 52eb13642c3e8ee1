import { toWords } from "../../../../src/models/classifier/words.ts";
import { COURTESIES, isListed } from "../../../../src/models/procedure-words.ts";
import { clausesOf } from "./said.ts";
import { stancesOf } from "./stance.ts";
import type { Subject } from "./subject.ts";

// Whether a request is the writer's own, and meant now. After a start, an "ok" may be all that a write needs.

const QUOTATION = /["“][^"“”]+["”]/g;
const SENTENCE_END = /(?<=[.!?])\s/;
const LONGEST_NAME_WORDS = 2;
const TAKES_BACK = 0.6;

/** A short quotation is a name, as in: cancel the "desk lamp" order. */
export function withoutQuotations(text: string): string {
  const own = text.replace(QUOTATION, (quoted) =>
    toWords(quoted).length > LONGEST_NAME_WORDS ? "" : quoted,
  );
  return toWords(own).length > 0 ? own : text;
}

function hasCondition(sentence: string): boolean {
  const written = toWords(sentence).join(" ");
  const plain = COURTESIES.reduce((rest, courtesy) => rest.replaceAll(`${courtesy} `, ""), `${written} `);
  return plain.split(" ").some((word) => isListed(word, "conditions"));
}

function isReported(sentence: string): boolean {
  const words = toWords(sentence);
  return words.some((word, at) => isListed(word, "reporting") && !isListed(words[at - 1], "writer"));
}

/** `part` is where the text asks for the procedure. */
export function isOwnWish(text: string, part: string, subject: Subject): boolean {
  const at = text.indexOf(part);
  const before = text.slice(0, at).split(SENTENCE_END).at(-1) ?? "";
  const after = text.slice(at + part.length);
  const [tail = ""] = `${part.slice(-1)}${after}`.split(SENTENCE_END);
  const isTakenBack = clausesOf(after, subject).some(
    ({ words }) => stancesOf(subject, words).refuses >= TAKES_BACK,
  );
  return !hasCondition(before + part + tail.slice(1)) && !isReported(before + part) && !isTakenBack;
}
