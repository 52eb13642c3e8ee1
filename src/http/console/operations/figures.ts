import type { Figures } from "../../../../adapters/web/operations-types.ts";
import type { RanReport } from "../../../../graphs/analytics/built-in/report.ts";
import { columnInWords } from "../../../../graphs/analytics/built-in/words.ts";
import type { Row } from "../../../domain/analytics.ts";
import { PRIORITIES } from "../../../domain/records.ts";
import { truncate } from "../../../domain/text.ts";

// A report's rows as a grid, which is far smaller to send and is what a chart needs.

const MOST_BARS = 12;
export const MOST_COLOURS = 6;
const LABEL_LENGTH = 80;
const STEPS = ["day", "week", "month"] as const;
/** These have an order of their own, which size does not change. */
const FIXED_ORDERS: Record<string, string[]> = {
  priority: PRIORITIES.toReversed(),
  status: ["open", "in_progress", "resolved"],
  rating: ["good", "bad"],
};

export type InWords = (column: string, value: string) => string;

/** A column's values, those with the most tickets first. */
export function rankedValues({ result, keys, drawn }: RanReport, column: string): string[] {
  const counts = result.columns.filter((name) => !keys.includes(name) && !isAverage(name));
  const weighed = drawn.some(isAverage) ? counts : drawn;
  const sizes = new Map<string, number>();
  for (const row of result.data) {
    const value = String(row[column]);
    sizes.set(
      value,
      weighed.reduce((sum, name) => sum + Number(row[name]), sizes.get(value) ?? 0),
    );
  }
  const order = FIXED_ORDERS[column] ?? [];
  const place = (value: string): number => (order.includes(value) ? order.indexOf(value) : order.length);
  return [...sizes]
    .sort(([a, sizeA], [b, sizeB]) => place(a) - place(b) || sizeB - sizeA)
    .map(([value]) => value);
}

function isAverage(measure: string): boolean {
  return /^(?:median|mean)_/.test(measure);
}

/** No tickets make a count of 0, but no average. */
function figureIn(row: Row | undefined, measure: string): number | null {
  const figure = row?.[measure];
  if (typeof figure === "number") return figure;
  return isAverage(measure) ? null : 0;
}

export function figuresOf(report: RanReport, hasKinds: boolean, inWords: InWords): Figures {
  const { result, keys, drawn } = report;
  const [across = "", split] = hasKinds ? keys.toReversed() : keys;
  const step = STEPS.find((one) => one === across) ?? null;
  // A single count comes largest first, so the rows that are cut off would not have been shown.
  const isUnharmed = keys.length === 1 && drawn.length === 1 && !drawn.some(isAverage);
  const notes =
    result.truncated && !isUnharmed
      ? ["There are too many rows to count them all. Choose a shorter period."]
      : [];
  function largest(column: string, most: number): string[] {
    const values = rankedValues(report, column);
    if (values.length > most)
      notes.push(
        `By ${columnInWords(column).toLowerCase()}, only the largest ${most} are shown. The download has more.`,
      );
    return values.slice(0, most);
  }
  const worded = (column: string, values: string[]): { name: string; labels: string[] } => ({
    name: columnInWords(column),
    labels: values.map((value) => truncate(inWords(column, value), LABEL_LENGTH)),
  });

  const labels = step
    ? [...new Set(result.data.map((row) => String(row[across])))]
    : largest(across, MOST_BARS);
  const kinds = split ? largest(split, MOST_COLOURS) : [""];
  const rows = new Map(result.data.map((row) => [`${row[across]}\n${split ? row[split] : ""}`, row]));
  const isLines = step !== null && drawn.some(isAverage);
  return {
    grouping: `By ${[across, ...(split ? [split] : [])].map((key) => columnInWords(key).toLowerCase()).join(" and ")}`,
    across: { ...worded(across, labels), step },
    split: split ? worded(split, kinds) : null,
    measures: result.columns.slice(keys.length).map((measure) => ({
      name: columnInWords(measure),
      isDrawn: drawn.includes(measure),
      values: kinds.map((kind) => labels.map((label) => figureIn(rows.get(`${label}\n${kind}`), measure))),
    })),
    shape: isLines ? "lines" : split && (hasKinds || report.stacks) ? "stacked" : "beside",
    notes,
  };
}
