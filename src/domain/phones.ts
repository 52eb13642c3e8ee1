import { findPhoneNumbersInText } from "libphonenumber-js";

/** A writer's country is not known. German numbers have every length, so any national number can pass for one. */
const ANY_COUNTRY = { defaultCountry: "DE", extended: true } as const;
const FEWEST_DIGITS = 7;
const DATE = /^(?:(?:19|20)\d\d-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:19|20)\d\d)\b/;
/** The library reads a number after a comma as an extension, which in a sentence it is not. */
const NEXT_CLAUSE = /[,;] +\d+$/;
/** With a plus it is meant as a phone number, also where no country has one like it. */
const INTERNATIONAL = /\+\d(?:[ ().-]{0,2}\d){6,14}(?![ ().-]{0,2}\d)/;

function digitsIn(text: string): number {
  return text.match(/\p{Nd}/gu)?.length ?? 0;
}

/** The phone numbers in a text, as typed. Part of a longer run of digits is none. */
export function findPhones(text: string): { written: string; index: number }[] {
  if (digitsIn(text) < FEWEST_DIGITS) return [];
  const known = findPhoneNumbersInText(text, ANY_COUNTRY).flatMap(({ startsAt: index, endsAt }) => {
    const written = text.slice(index, endsAt).replace(NEXT_CLAUSE, "");
    const isPart =
      /(?:[+#]|\d[ ()./-]{1,3})$/.test(text.slice(0, index)) || /^[ ()./-]{1,3}\d/.test(text.slice(endsAt));
    return isPart || DATE.test(written) || digitsIn(written) < FEWEST_DIGITS ? [] : [{ written, index }];
  });
  const other = INTERNATIONAL.exec(text);
  if (!other || known.some(({ index }) => Math.abs(index - other.index) <= 1)) return known;
  return [...known, { written: other[0], index: other.index }].sort((a, b) => a.index - b.index);
}

/** Plain digits of a likely length pass too, since the library may not know a new range. */
export function isPhoneNumber(value: string): boolean {
  const isPlain = /^\+?[\d\s().-]+$/.test(value) && digitsIn(value) >= FEWEST_DIGITS && digitsIn(value) <= 15;
  return isPlain || findPhones(value)[0]?.written === value;
}
