import { termOf } from "../domain/words.ts";
import { isStopWord, SUBJECT_NAMES } from "../models/vocabulary.ts";

function patternFor(word: string): string {
  const names = SUBJECT_NAMES.find((one) => one.includes(word));
  if (names) return `\\m(?:${names.join("|").replaceAll(" ", "[ -]")})`;
  if (!/^[a-z\d]+$/.test(word)) return word;
  // The stem of "delivery" is "deliveri".
  return word.length <= 3 || /\d/.test(word) ? `\\m${word}s?\\M` : `\\m${termOf(word).replace(/i$/, "")}`;
}

/** Postgres patterns that the issue of a ticket on this subject matches, all of them. */
export function subjectPatterns(subject: string): string[] {
  let text = subject.toLowerCase().replaceAll("-", " ");
  for (const [first = "", ...others] of SUBJECT_NAMES)
    text = text.replace(new RegExp(`\\b(?:${others.join("|")})\\b`), first);
  const words: string[] = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const telling = words.filter((word) => !isStopWord(word));
  return (telling.length > 0 ? telling : words).map(patternFor);
}
