/** What a figure may have been worked out from. */
export interface Operands {
  /** Amounts that the answer shows and that are borne out, in its order, before the figure and after it. */
  before: number[];
  after: number[];
  /** The evidence's amounts. */
  amounts: number[];
  counts: number[];
  percents: number[];
}

const MOST_TERMS = 8;
const MOST_PAIRED = 60;
/** A way of reckoning proves nothing if it also gives more than this share of the like figures nearby. */
const MOST_CHANCE = 0.02;
/** So that two or three amounts can always be added. */
const RIVALS_ALWAYS_ALLOWED = 2;

export function cents(amount: number): number {
  return Math.round(Math.abs(amount) * 100 + 1e-6);
}

function runningTotals(terms: number[]): number[] {
  let total = 0;
  return terms.map((term) => (total += term));
}

function pairs(terms: number[]): number[] {
  return terms.flatMap((one, at) => terms.slice(at + 1).flatMap((other) => [one + other, one - other]));
}

function multiples(terms: number[], counts: number[]): number[] {
  return terms.flatMap((term) => counts.map((count) => term * count));
}

function shares(terms: number[], percents: number[]): number[] {
  return multiples(
    terms,
    percents.flatMap((percent) => [percent / 100, 1 - percent / 100, 1 + percent / 100]),
  );
}

/** Each term added, taken away or left out. */
function signedSums(terms: number[]): number[] {
  return terms.reduce((sums, term) => sums.flatMap((sum) => [sum, sum + term, sum - term]), [0]);
}

/** Whether `results` holds the figure, and is so sparse around it that a guess would hardly have hit. */
function singlesOut(results: number[], figure: number): boolean {
  const wanted = cents(figure);
  if (!results.some((result) => cents(result) === wanted)) return false;
  // An invented price tends to be round, so a round figure is set against the round ones only.
  const step = [500, 100].find((round) => wanted % round === 0) ?? 1;
  const rivals = new Set(
    results
      .map(cents)
      .filter((each) => each !== wanted && each % step === 0 && each >= wanted / 2 && each <= wanted * 2),
  );
  const likeFigures = (wanted * 2 - wanted / 2) / step;
  return rivals.size <= Math.max(RIVALS_ALWAYS_ALLOWED, MOST_CHANCE * likeFigures);
}

/** Whether the figure is a sum, a difference, a multiple or a percentage of what is known. The plainest ways come first. */
export function isWorkedOut(figure: number, { before, after, amounts, counts, percents }: Operands): boolean {
  const latest = before.toReversed();
  const near = [...latest.slice(0, MOST_TERMS - Math.min(after.length, 2)), ...after].slice(0, MOST_TERMS);
  const few = amounts.length <= MOST_PAIRED ? amounts : [];
  const ways = [
    () => [...runningTotals(latest), ...runningTotals(after), ...pairs(latest.slice(0, 2))],
    () => pairs(near),
    () => [...multiples(near, counts), ...shares(near, percents)],
    () =>
      multiples(
        near,
        counts.map((count) => 1 / count),
      ),
    () => signedSums(near),
    () => [...pairs(few), ...runningTotals(few).slice(-1)],
    () => multiples(few, counts),
    () => shares(few, percents),
  ];
  return ways.some((way) => singlesOut(way(), figure));
}

/** Whether a percentage is, to the nearest whole, one of two amounts' share of the other, or the change between them. */
export function isRatio(percent: number, terms: number[]): boolean {
  const ratios = terms.flatMap((one) =>
    terms.flatMap((other) => (one < other ? [one / other, 1 - one / other, other / one - 1] : [])),
  );
  return ratios.some((ratio) => Math.abs(ratio * 100 - percent) <= 0.5);
}
