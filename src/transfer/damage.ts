// What spreadsheets, wrong encodings and pasting do to a cell.

/** In any language: #REF!, #NAME?, #¡VALOR!, #N/A. Also a column that was too narrow, and a script's slip. */
const ERROR_VALUE =
  /^(?:#[¡¿]?\p{Lu}[\p{Lu}\d/_.]{1,20}[!?]|#(?:N\/[ABD]|NV|Н\/Д|GETTING_DATA)|#{3,}|Err:\d{3}|\[object Object\])$/u;
/** It takes a point or a plus sign, since 5E3 may be an id. */
const SCIENTIFIC = /^[+-]?\d{1,3}(?:[.,]\d+e\+?|e\+)\d+$/i;

/** How Windows-1252 or Latin-1 shows a byte that continues a UTF-8 character. */
const CONTINUATION = "[\\u0080-\\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]";
const GARBLED = new RegExp(
  [
    "\\uFFFD|ï¿½|ï»¿",
    // Latin letters and punctuation; Vietnamese; emoji.
    `[ÂÃÄÅ]${CONTINUATION}|â[€‚„\\u0080]${CONTINUATION}|á[º»]${CONTINUATION}|ðŸ`,
    // Other scripts, two characters in a row.
    `(?:[Î-Û]${CONTINUATION}){2}|(?:[à-í]${CONTINUATION}{2}){2}`,
    // UTF-8 as Excel on a Mac reads it.
    "\\p{L}√[^\\p{ASCII}]|‚Ä[^\\p{ASCII}]",
  ].join("|"),
  "u",
);
/** Narrower, since it stops a whole file, and Finnish ”LISÄÄ” looks garbled too. */
const SURELY_UTF8 = /Ã[\u00a1-\u00bf]|â€|\uFFFD/;
/** No Western word has five accented letters in a row. A rule of five dashes is fine. */
const OTHER_ALPHABET = /(?!(.)\1{4})[^\p{ASCII}\s]{5}/u;

/** Zero-width spaces, soft hyphens and marks of direction. Joiners stay, as Persian names and emoji need them. */
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]/g;
const INVISIBLE_IN_CODE = /\p{Default_Ignorable_Code_Point}/gu;

const ADDRESS = /(?<![^\s@<>()[\],;:"|])[^\s@<>()[\],;:"|]+@[^\s@<>()[\],;:"|?]+\.[\p{L}\d-]+/u;

/** Why nothing is left of the cell's value, if that is so. */
export function lossIn(text: string): string | undefined {
  if (ERROR_VALUE.test(text)) return "is a spreadsheet's error";
  return isScientific(text) ? "is a number that a spreadsheet has rounded" : undefined;
}

export function isScientific(text: string): boolean {
  return SCIENTIFIC.test(text);
}

/** Whether the text has been through a wrong encoding. */
export function isGarbled(text: string): boolean {
  return GARBLED.test(text);
}

/** The part that shows that text which was read as Windows-1252 is something else. */
export function notWindows1252(text: string): string | undefined {
  return (SURELY_UTF8.exec(text) ?? OTHER_ALPHABET.exec(text))?.[0];
}

export function withoutInvisible(text: string): string {
  return text.replace(INVISIBLE, "");
}

/** An id, an address or a number, without what is invisible, or was added to make a spreadsheet keep it as text. */
export function bareCode(text: string): string {
  return text
    .replace(INVISIBLE_IN_CODE, "")
    .trim()
    .replace(/^="([^"]*)"$/, "$1")
    .replace(/^'(?=\+?[\d ()./-]+$)/, "");
}

export interface FoundAddress {
  email: string;
  /** What stands before it, such as a name. */
  before: string;
  /** False for "ada berg@example.com", which may be one address with a slip in it. */
  isCertain: boolean;
}

/** The first email address in text such as `Ada <ada@example.com>` or `mailto:ada@example.com`. */
export function findAddress(text: string): FoundAddress | undefined {
  const found = ADDRESS.exec(text);
  if (!found) return undefined;
  const before = text.slice(0, found.index);
  const after = text.slice(found.index + found[0].length);
  return {
    email: found[0].replace(/^['‘’“”«]+/, ""),
    before: before.replace(/[\s(<[]*(?:mailto:)?$/i, "").replace(/^"(.*)"$/, "$1"),
    isCertain: !/[\p{L}\d.]\s$/u.test(before) && !/^(?:@|\s[\p{L}.]+$)/u.test(after),
  };
}

/** Why this cannot be the phone number that was typed, if that is so. */
export function lossInPhone(text: string): string | undefined {
  // +1-555-0100 is a sum to a spreadsheet.
  if (/^-\d+(?:[.,]\d+)?$/.test(text)) return "is a sum that a spreadsheet has worked out";
  if (/^\d{4}-\d\d-\d\d[T ]\d\d:|^\d{1,2}-\p{L}{3}\b/u.test(text))
    return "is a date that a spreadsheet has made of it";
  // From twelve digits on it shows six, and keeps only those once the file is saved and opened again.
  return /^[1-9]\d{5}0{6,}$/.test(text) ? "is a number that a spreadsheet has rounded" : undefined;
}
