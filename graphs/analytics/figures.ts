import type { Rows } from "../../src/domain/analytics.ts";

const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;
const NUMBER_AND_UNIT = new RegExp(`(${NUMBER.source})( ?(?:%|per ?cent))?`, "g");
const DATE = /(\d{4})-(\d\d)(?:-(\d\d))?/g;
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\\.?";
const DAY_IN_WORDS = new RegExp(
  `\\b\\d\\d?(?:st|nd|rd|th)? (?:of )?${MONTH}|${MONTH} \\d\\d?(?:st|nd|rd|th)?\\b`,
  "g",
);
const LINK = /(?:https?:\/\/|www\.)\S+[^\s.,;)]/g;
/** "One" is left out, being as often no figure at all. */
const NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve".split(" ");

function numbersIn(text: string): string[] {
  const spelt = text
    .toLowerCase()
    .split(/\P{L}+/u)
    .flatMap((word) => (NUMBER_WORDS.includes(word) ? [String(NUMBER_WORDS.indexOf(word) + 2)] : []));
  return [...(text.match(NUMBER) ?? []).map((written) => written.replaceAll(",", "")), ...spelt];
}

/** Each cell, and for a whole result its count of rows and each column's total. */
function figuresIn({ columns, data, truncated }: Rows): number[] {
  return columns.flatMap((name) => {
    const numbers = data.flatMap((row) => (typeof row[name] === "number" ? [row[name]] : []));
    return truncated
      ? numbers
      : [...numbers, data.length, numbers.reduce((total, value) => total + value, 0)];
  });
}

function hasNear(sorted: number[], value: number, tolerance: number): boolean {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if ((sorted[middle] ?? 0) < value - tolerance) low = middle + 1;
    else high = middle;
  }
  return Math.abs((sorted[low] ?? Number.NaN) - value) <= tolerance;
}

/**
 * Drops each sentence with a figure, a date or a link that is in neither the rows nor the `known` texts. A figure may be
 * rounded, and a share may be given as a percentage. It does not check that a figure is said of the right row.
 */
export function checkFigures(
  prose: string,
  results: Rows[],
  known: string[],
): { text: string; dropped: number } {
  const cells = results.flatMap(({ data }) =>
    data.flatMap((row) => Object.values(row).filter((cell) => typeof cell === "string")),
  );
  const words = [...known, ...new Set(cells)].join("\n");
  // The parts of a date or a time would excuse any small count.
  const undated = words.replace(DATE, "$1").replace(/\d\d:\d\d:[\d.]+(?:[+-][\d:]+)?/g, "");
  const figures = [
    ...new Set([...results.flatMap(figuresIn), ...numbersIn(undated).map(Number)].map(Math.abs)),
  ].sort((a, b) => a - b);
  const percentages = figures.filter((figure) => !Number.isInteger(figure)).map((share) => share * 100);
  const days = new Set([...words.matchAll(DATE)].map(([, , , day]) => Number(day)));

  function isSupported(sentence: string): boolean {
    const quoted = [...(sentence.match(LINK) ?? []), ...(sentence.match(DATE) ?? [])];
    const daysNamed = (sentence.match(DAY_IN_WORDS) ?? [])
      .filter((day) => !words.includes(day))
      .map((day) => Number(/\d+/.exec(day)));
    const rest = sentence.replace(LINK, "").replace(DATE, "").replace(DAY_IN_WORDS, "");
    const asPercentages = new Set(
      [...rest.matchAll(NUMBER_AND_UNIT)].flatMap(([, number, unit]) => (unit ? [number] : [])),
    );
    const isFigure = (written: string): boolean => {
      const tolerance = 0.5 * 10 ** -(written.split(".")[1]?.length ?? 0) + 1e-9;
      return (
        hasNear(figures, Number(written), tolerance) ||
        (asPercentages.has(written) && hasNear(percentages, Number(written), tolerance))
      );
    };
    return (
      quoted.every((text) => words.includes(text)) &&
      daysNamed.every((day) => days.has(day)) &&
      numbersIn(rest).every(isFigure)
    );
  }

  const sentences = prose.split(/(?<=[.!?]\s|[。！？\n])/);
  const kept = sentences.filter(isSupported);
  return { text: kept.join("").trim(), dropped: sentences.length - kept.length };
}
