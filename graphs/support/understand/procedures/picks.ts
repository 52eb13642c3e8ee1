import type { ValueOption } from "../../../../src/domain/procedures.ts";
import { isListed, placeNamedBy } from "../../../../src/models/procedure-words.ts";
import { anyOf, isValueWord } from "../../../../src/models/value-words.ts";
import { daysIn } from "./days.ts";
import { overlaps } from "./literals.ts";
import { isLabelWord, isRejectedAt, shownOptions, WORD, wordAfter, wordsBefore } from "./options.ts";
import type { Literal, Mention, Span, Wanted } from "./types.ts";

// Pointing into a list that was shown. `named` are the options that the text names by their labels too.

const BY_AGE = new RegExp(String.raw`(?<=\bthe )${anyOf("later", "latest", "earlier", "earliest")}\b`, "gi");

function mentionOf(text: string, wanted: Wanted, { value }: ValueOption, span: Span): Mention {
  return { name: wanted.spec.name, value, ...span, isRejected: isRejectedAt(text, span.start, wanted) };
}

function isPlaceInList(text: string, { start, end }: Span, wanted: Wanted): boolean {
  const [before, earlier] = wordsBefore(text, start);
  const after = wordAfter(text, end);
  if (after === "one") return true;
  // "The one on the 2nd" has a day, "one second" asks for time, and "my last order" may be listed anywhere.
  if (isValueWord(earlier, "dating") || (before !== undefined && before !== "the")) return false;
  return !after || isListed(after, "listed") || isLabelWord(wanted, after);
}

/** "The second one" and "the last". */
export function byPlace(text: string, literals: Literal[], wanted: Wanted, named: ValueOption[]): Mention[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index: start }) => {
    const span = { start, end: start + word.length };
    const place = placeNamedBy(word.toLowerCase());
    const isInDate = literals.some((literal) => literal.written !== word && overlaps(literal, span));
    if (!place || isInDate || !isPlaceInList(text, span, wanted)) return [];
    const at = place > 0 ? place - 1 : place;
    const listed = shownOptions(wanted).at(at);
    // "The lamp, the second one" counts among the lamps.
    const option = named.length > 1 && !named.some((one) => one === listed) ? named.at(at) : listed;
    return option ? mentionOf(text, wanted, option, span) : [];
  });
}

/** "The later one" and "the oldest", where each label has a day. */
export function byAge(text: string, wanted: Wanted, named: ValueOption[], now: Date): Mention[] {
  return [...text.matchAll(BY_AGE)].flatMap(({ 0: written, index: start }) => {
    const words = written.toLowerCase();
    const among = named.length > 0 ? named : shownOptions(wanted);
    const isOfTwo = isValueWord(words, "later") || isValueWord(words, "earlier");
    if (isOfTwo && among.length !== 2) return [];
    const days = among.map(({ label }) => daysIn(label, now)[0]?.value);
    if (days.includes(undefined)) return [];
    const isLate = isValueWord(words, "later") || isValueWord(words, "latest");
    const day = days.toSorted().at(isLate ? -1 : 0);
    return among
      .filter((_, at) => days[at] === day)
      .map((option) => mentionOf(text, wanted, option, { start, end: start + written.length }));
  });
}
