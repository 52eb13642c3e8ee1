import type { ToolResult } from "../../../src/domain/tools.ts";
import { cents, isRatio, isWorkedOut } from "./arithmetic.ts";
import { type Field, fieldsIn } from "./evidence.ts";
import { type Figure, figuresIn, splitCodes } from "./numbers.ts";

/** The figures and codes of the evidence. */
export interface Known {
  figures: Figure[];
  /** As `codeKey` writes them, with every run of digits. */
  codes: Set<string>;
  text: string;
}

const NOT_AN_AMOUNT =
  /(?:^|_)(?:id|offset|count|number|zip|code|phone|quantity|qty|score|version|four|last4)s?$|Id$/;
const IN_CENTS = /amount|cents/i;
const PERCENTAGE = /percent|pct|rate|discount/i;
const PERSONAL = /name|mail|phone|mobile|address|street|zip|post|birth|user|iban|token|secret/i;
const HOLDS_A_CODE = /(?:^|_)(?:id|number|code|ref|reference|order|four|last4)s?$|Ids?$/;
/** A short prefix at most, since a longer word may be somebody's name. */
const CODE = /^#?[A-Z]{0,4}-?\d[\dA-Z-]{0,30}$/;
const HOUSE_NUMBER = /(?<!\S)\d{3,4}(?!\S)/g;
const BARE_NUMBER = /^-?\d{1,7}(?:\.\d+)?$/;
const PHONE = /\+?\d(?:[ ().-]{0,2}\d){6,14}/g;
/** "Use the code FREESHIP". */
const CODE_OF_LETTERS = /(?<=\p{Ll}:? ["“]?)[A-Z]{7,}\b/gu;
const MONTHS_IN_YEAR = 12;
/** Up to this, a period may be a manner of speaking: "give it a day or 2". */
const SHORT_PERIOD = 10;
const DAY_MS = 86_400_000;
const MOST_WORKED_OUT = 60;
const MOST_FACTORS = 8;
const MOST_NEIGHBOURS = 40;
const MOST_KEPT = 300;

function codeKey(code: string): string {
  return code.toLowerCase().replace(/[#_-]/g, "");
}

/** A field's number has no sign beside it, so its key must say what it is. */
function figuresOf({ key, value, record }: Field): Figure[] {
  const number = Math.abs(Number(value));
  const as = (kind: Figure["kind"], amount: number): Figure => ({
    kind,
    value: amount,
    unitDays: 0,
    quote: "",
  });
  const isPaging = key === "total" && "truncated" in record;
  if (NOT_AN_AMOUNT.test(key) || isPaging) return [as("count", number)];
  if (/days/i.test(key)) return [{ ...as("period", number), unitDays: 1 }];
  return [
    as("money", number),
    ...(IN_CENTS.test(key) && Number.isInteger(number) && number >= 100 ? [as("money", number / 100)] : []),
    ...(PERCENTAGE.test(key) ? [as("percent", number < 1 ? number * 100 : number)] : []),
  ];
}

function isNumeric({ value }: Field): boolean {
  return typeof value === "number" || BARE_NUMBER.test(value);
}

/** `words` is all that was said and asked. */
export function knownFigures(fields: Field[], words: string): Known {
  const texts = fields.filter((field) => !isNumeric(field)).map(({ value }) => value);
  const text = [words, ...new Set(texts)].join("\n");
  const { codes, rest } = splitCodes(text);
  const numeric = fields.filter(isNumeric);
  const digits = `${text} ${numeric.map(({ value }) => value).join(" ")}`.match(/\d+/g) ?? [];
  const keys = fields.flatMap(({ key }) => (/\d/.test(key) ? key : []));
  return {
    figures: [...figuresIn(rest), ...numeric.flatMap(figuresOf)],
    codes: new Set(
      [...codes, ...codes.flatMap((code) => code.split(/[-_]/)), ...keys, ...digits].map(codeKey),
    ),
    text,
  };
}

export function unknownCodes(text: string, known: Known): string[] {
  const ofLetters = text.match(CODE_OF_LETTERS) ?? [];
  const words = new Set(ofLetters.length > 0 ? known.text.toUpperCase().match(/[A-Z]{7,}/g) : []);
  return [
    ...splitCodes(text).codes.filter((code) => !known.codes.has(codeKey(code))),
    ...ofLetters.filter((code) => !words.has(code)),
  ];
}

function valuesOf(figures: Figure[], ...kinds: Figure["kind"][]): number[] {
  return [...new Set(figures.filter(({ kind }) => kinds.includes(kind)).map(({ value }) => value))];
}

/** A test of whether the evidence states a figure, as the same kind of thing: "14 days" is no source of "$14". */
function statedIn({ figures, codes, text }: Known): (figure: Figure) => boolean {
  const year = new Date().getFullYear();
  // The model is told the date, which is no price.
  const numbers = valuesOf(figures, "number").filter((value) => value !== year);
  const amounts = new Set([...valuesOf(figures, "money"), ...numbers].map(cents));
  const any = new Set(figures.map(({ value }) => cents(value)));
  const percents = new Set(valuesOf(figures, "percent").map(cents));
  const periods = figures.filter(({ kind }) => kind === "period");
  const lengths = new Set(periods.map(({ value, unitDays }) => cents(value * unitDays)));
  const unitsStated = new Set(periods.map(({ unitDays }) => unitDays));
  const ages = [...new Set(text.match(/\b\d{4}-\d\d-\d\d/g))].map(
    (date) => Math.abs(Date.now() - Date.parse(date)) / DAY_MS,
  );
  const phones = (text.match(PHONE) ?? []).map((phone) => phone.replace(/\D/g, "")).join(" ");
  return ({ kind, value, unitDays, quote }) => {
    if (kind === "money") return value === 0 || amounts.has(cents(value));
    if (kind === "percent") return value === 100 || percents.has(cents(value));
    if (kind === "period")
      return (
        lengths.has(cents(value * unitDays)) ||
        (value <= SHORT_PERIOD && !unitsStated.has(unitDays)) ||
        ages.some((age) => Math.abs(age / unitDays - value) <= 1)
      );
    const digits = quote.replace(/\D/g, "");
    return (
      kind === "count" ||
      any.has(cents(value)) ||
      codes.has(digits) ||
      Math.abs(value - year) <= 1 ||
      phones.includes(digits)
    );
  };
}

/** The figures of an answer that the evidence neither states nor gives by plain arithmetic. */
export function unknownFigures(text: string, asked: string, known: Known): string[] {
  const figures = figuresIn(splitCodes(text).rest);
  if (figures.every(({ kind }) => kind === "count")) return [];
  const isStated = statedIn(known);
  const open = new Set(figures.filter((figure) => !isStated(figure)));
  const sound = (some: Figure[]): Figure[] => some.filter((figure) => !open.has(figure));
  const shown = (some: Figure[]): number[] =>
    sound(some)
      .filter(({ kind }) => kind === "money" || kind === "number")
      .map(({ value }) => value);
  const amounts = valuesOf(known.figures, "money");
  const askedFigures = figuresIn(asked).toReversed();

  // Twice, since a total may stand before the subtotals that it rests on.
  const doubted = [...open].slice(0, MOST_WORKED_OUT);
  for (const figure of [...doubted, ...doubted]) {
    if (!open.has(figure) || figure.kind === "period") continue;
    const at = figures.indexOf(figure);
    const before = figures.slice(Math.max(0, at - MOST_NEIGHBOURS), at);
    const after = figures.slice(at + 1, at + MOST_NEIGHBOURS);
    const around = [...sound([...before.toReversed(), ...after]), ...askedFigures];
    const counts = valuesOf(around, "count", "period")
      .filter((count) => count > 1)
      .slice(0, MOST_FACTORS);
    const percents = valuesOf([...around, ...known.figures], "percent").slice(0, MOST_FACTORS);
    const operands = {
      before: shown(before),
      after: shown(after),
      amounts,
      counts: [...counts, MONTHS_IN_YEAR],
      percents,
    };
    const follows =
      figure.kind === "percent"
        ? isRatio(figure.value, [...operands.before.slice(-2), ...operands.after.slice(0, 2)])
        : isWorkedOut(figure.value, operands);
    if (follows) open.delete(figure);
  }
  return [...open].map(({ quote }) => quote);
}

/**
 * The amounts and codes of a turn's results, and then those kept before, for later turns' `Evidence.figures`.
 * Free text is left out, and so is any field that names or reaches a person, but for a house number alone.
 */
export function figuresToKeep(results: ToolResult[], earlier: string[] = []): string[] {
  const kept = fieldsIn(results).flatMap((field) => {
    const value = String(field.value);
    if (/address|street/i.test(field.key)) return value.match(HOUSE_NUMBER) ?? [];
    if (PERSONAL.test(field.path)) return [];
    if (HOLDS_A_CODE.test(field.key)) return CODE.test(value) ? value : [];
    const amounts = isNumeric(field) ? valuesOf(figuresOf(field), "money") : [];
    // The sign of any currency, so that it is read back as an amount.
    return amounts.map((amount) => `¤${amount}`);
  });
  return [...new Set([...kept, ...earlier])].slice(0, MOST_KEPT);
}
