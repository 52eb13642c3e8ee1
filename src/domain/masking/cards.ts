import cardValidator from "card-validator";
import type { Rule } from "./rule.ts";

const DIGIT = "[0-9０-９]";
const SPACES = String.raw`\t \u00A0\u1680\u2000-\u200D\u202F\u205F\u2060\u3000\uFEFF`;
/** 96 and 97 are the dashes of a Windows-1252 file that is read byte for byte. */
const DASHES = String.raw`\-\x96\x97\u00AD\u058A\u2010-\u2015\u2043\u2212\u2E3A\u2E3B\u30FC\uFE58\uFE63\uFF0D`;
const DOTS = ".·•・．";
const MARKUP = String.raw`*_~\x60\\`;
const GAP = String.raw`[${SPACES}${DASHES}${DOTS}${MARKUP}\r\n]{1,12}`;
const GAP_IN_LINE = `[${SPACES}${DASHES}${DOTS}${MARKUP}]{1,12}`;
const GAP_OF_SPACES = `[${SPACES}${MARKUP}]{1,12}`;

/** Digits that belong to something else. These are matched first, and left as they are. */
const NOT_CARDS = [
  // A link's host and path. Its query may well carry a card.
  String.raw`(?::\/\/|\.[a-z]{2,12}\/)[^\s<>"'|,;?#=\u3000-\uFFFF]{0,2000}`,
  // An IBAN of a country whose account numbers are digits.
  String.raw`\b(?:AT|CH|CZ|DE|DK|ES|FI|FR|GB|HU|IE|LU|PL|PT|SE)\d\d(?: [A-Z]{4})?(?: \d{4}){3,6}`,
].join("|");

/** Unbroken, or in the groups that cards are printed in. Such a number may have others beside it. */
const PRINTED_FORMS = [
  `${DIGIT}{14,19}`,
  `${DIGIT}{4}${GAP}${DIGIT}{6}${GAP}${DIGIT}{4,5}`,
  `(?:${DIGIT}{4}${GAP}){3}${DIGIT}{2,4}`,
  `(?:${DIGIT}{4}(?:${GAP_IN_LINE})?){3}${DIGIT}{4}`,
].join("|");
const NINETEEN_IN_GROUPS = `(?:${DIGIT}{4}${GAP}){4}${DIGIT}{3}|${DIGIT}{6}${GAP_OF_SPACES}${DIGIT}{13}`;
/** Also what parts the items of a list, the cells of a table, or words in HTML and in a link's query. */
const WIDE_GAP = String.raw`(?:[${SPACES}${DASHES}${MARKUP}\r\n/,|()>+"]|%20|&nbsp;|<\/?[a-z]{1,6}(?: [^<>\d]{1,60})?(?=>)){1,24}`;
/** With one more group beside them, they are a list of numbers. */
const GROUPS_ALONE = [
  `(?<!${DIGIT}{4}\\]?${WIDE_GAP})`,
  `(?:(?:${DIGIT}{4}${WIDE_GAP}){3}${DIGIT}{4}|${DIGIT}{4}${WIDE_GAP}${DIGIT}{6}${WIDE_GAP}${DIGIT}{5})`,
  String.raw`(?!${WIDE_GAP}(?:${DIGIT}{4}|\[card))`,
].join("");
/** Spaced in any other way. A card that is already masked counts as a number beside it. */
const ALONE_WITH_ANY_SPACES = [
  String.raw`(?<!${DIGIT}\]?${GAP_IN_LINE})`,
  `${DIGIT}{1,12}(?:${GAP_OF_SPACES}${DIGIT}{1,12}){1,15}`,
  String.raw`(?!${GAP_IN_LINE}(?:${DIGIT}|\[card))`,
].join("");

/** A word for a card, or an escaped mark such as the "%3D" in a link. */
const INTRODUCES_CARD = /(?:visa|card|amex|%[\dA-F]{2})$/i;
const CONTEXT_LENGTH = 40;
const CARD_LENGTHS = [14, 15, 16, 19];

/** Issuers allow other lengths too, but nearly all such numbers are IMEIs, barcodes and ids. */
function isUsualLength(issuer: string, length: number): boolean {
  if (length === 14) return issuer === "diners-club";
  return length !== 15 || issuer === "american-express";
}

/** By a number's first four digits and its length. The library is too slow to ask about every number in a large file. */
const knownKinds = new Map<string, boolean>();

function isIssued(digits: string): boolean {
  const kind = digits.slice(0, 4).padEnd(digits.length, "0");
  if (!knownKinds.has(kind)) {
    const { card, isValid } = cardValidator.number(kind, { skipLuhnValidation: true });
    knownKinds.set(kind, card !== null && isValid && isUsualLength(card.type, kind.length));
  }
  return knownKinds.get(kind) === true;
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits[digits.length - 1 - place]) * (place % 2 === 1 ? 2 : 1);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

function isCardNumber(digits: string): boolean {
  // Timestamps start with 1, and no card in use does, though the library still lists JCB's old 1800.
  return (
    !digits.startsWith("1") && CARD_LENGTHS.includes(digits.length) && isIssued(digits) && passesLuhn(digits)
  );
}

/** Whether what stands around a number, or between its groups, shows it to be something else. */
function readsAsOtherNumber({ 0: written, index, input }: RegExpExecArray): boolean {
  const before = input.slice(Math.max(index - CONTEXT_LENGTH, 0), index);
  const after = input.slice(index + written.length, index + written.length + CONTEXT_LENGTH);
  const gaps: string[] = written.match(/[^0-9０-９]+/g) ?? [];

  const isPhoneOrImei = /(?:(?<![a-z])\+|\bIMEI(?:SV)?[ :#=]{1,3})$/i.test(before);
  const isInIdentifier =
    !/\s/.test(written) &&
    !INTRODUCES_CARD.test(before) &&
    (/[a-z][\d_-]*$/i.test(before) || /^_?[a-z]/i.test(after));
  const isFraction = gaps.length === 0 && /[0-9０-９]\]?\.$/.test(before) && !/\/\d+\.$/.test(before);
  const isDecimals = gaps.includes(".") && !gaps.every((gap) => gap.includes("."));
  const isInColumn =
    gaps.length > 0 &&
    gaps.every((gap) => gap.includes("\n")) &&
    (/\d{4}\]?\s+$/.test(before) || /^\s+(?:\d{4}|\[card)/.test(after));
  return isPhoneOrImei || isInIdentifier || isFraction || isDecimals || isInColumn;
}

function maskCard(match: RegExpExecArray): string | null {
  const [whole, number] = match;
  if (number === undefined) return whole;
  const digits = number.normalize("NFKC").replace(/%20|\D/g, "");
  return isCardNumber(digits) && !readsAsOtherNumber(match) ? `[card ending ${digits.slice(-4)}]` : null;
}

function cardsWritten(forms: string): Rule {
  const pattern = new RegExp(`${NOT_CARDS}|(?=${DIGIT})(?<!${DIGIT})(${forms})(?!${DIGIT})`, "g");
  return { pattern, mask: maskCard };
}

/** Sixteen digits go before nineteen, since three more after a card are usually its security code. */
export const CARD_RULES: Rule[] = [
  PRINTED_FORMS,
  NINETEEN_IN_GROUPS,
  GROUPS_ALONE,
  ALONE_WITH_ANY_SPACES,
].map(cardsWritten);
