import type { Act } from "../../../src/domain/acts.ts";
import { termOf, wordsOf } from "../../../src/domain/words.ts";
import { skimmed } from "../skimmed.ts";
import type { TurnContext } from "../state.ts";
import type { Reading } from "../understand/read.ts";
import { type Reference, SENTENCE_END } from "./reference.ts";

// A message that refers back may also ask for something else.

const CLAUSE_END = /,? (?=and (?:also|please|can|could|how|where)\b)/i;
const MOST_PARTS = 6;
const MATTERS = ["ask", "report", "suggest", "dispute", "sensitive"];

export interface Parted {
  reference: Reference;
  /** The words that refer back, with all that only says more about them. */
  words: string;
  /** Those of the other requests. */
  others: Act[];
}

/** More words about a problem that is back tend to describe it, so a second problem must be announced. */
function standsApart({ acts, changesSubject, request }: Reading, { wants, subject }: Reference): boolean {
  if (
    acts.some(({ type, intent }) => type === "change" || (type === "look_up" && intent !== "ticket_status"))
  )
    return true;
  if (!acts.some(({ type }) => MATTERS.includes(type))) return false;
  const hasOwnSubject =
    subject.length > 0 && !wordsOf(request).some((word) => subject.includes(termOf(word)));
  return changesSubject === true || (wants === "answer" && hasOwnSubject);
}

/** Null when the message does not refer back. */
export function partRequests(
  text: string,
  read: (words: string) => Reference | null,
  turn: TurnContext,
): Parted | null {
  const parts = text.split(SENTENCE_END).flatMap((sentence) => sentence.split(CLAUSE_END));
  const references = parts.length > 1 && parts.length <= MOST_PARTS ? parts.map(read) : [];
  const first = references.find((one) => one !== null);
  const others = parts.map((part, at): Act[] => {
    if (!first || references[at]) return [];
    const reading = skimmed(part, turn);
    return reading.isSure && standsApart(reading, first) ? reading.acts : [];
  });
  const hasOthers = others.flat().length > 0;
  const words = hasOthers ? parts.filter((_, at) => others[at]?.length === 0).join(" ") : text;
  const reference = read(words);
  return reference && { reference, words, others: others.flat() };
}
