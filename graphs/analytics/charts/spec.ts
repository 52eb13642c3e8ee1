import { z } from "zod";
import type { Rows } from "../../../src/domain/analytics.ts";
import { PRIORITIES } from "../../../src/domain/records.ts";
import { cellText } from "../cells.ts";

const MOST_SERIES = 10;
const MOST_SLICES = 8;
const MOST_CATEGORIES = 50;
const MOST_DATES = 400;

/** It names columns and holds no values, so a chart can show only what the rows do. */
export const chartSpec = z.object({
  query: z.number(),
  type: z.enum(["bar", "line", "pie"]),
  title: z.string(),
  x: z.string(),
  y: z.string(),
  series: z.string().nullable(),
  stacks: z.boolean().describe("The series add up to a total"),
});

export type ChartSpec = z.infer<typeof chartSpec>;

export interface Chart extends Pick<ChartSpec, "type" | "title" | "stacks"> {
  /** Says what was left out. */
  note: string;
  measure: string;
  labels: string[];
  isOverTime: boolean;
  series: { name: string; values: (number | null)[] }[];
}

/** Highest first, where the alphabet would put low before medium. Other words keep their order. */
function byPriority(a: string, b: string): number {
  const ranks: readonly string[] = PRIORITIES;
  return ranks.indexOf(b) - ranks.indexOf(a);
}

/** Null when there is nothing to draw, or the description does not fit the rows. */
export function toChart(
  { type, title, x, y, series, stacks }: ChartSpec,
  result: Rows | undefined,
): Chart | null {
  if (!result || ![x, y, series ?? x].every((name) => result.columns.includes(name))) return null;
  const points = result.data.map((row) => ({
    label: cellText(row[x]) || "none",
    kind: series ? cellText(row[series]) || "none" : y,
    value: row[y],
  }));
  const values = new Map(points.map(({ label, kind, value }) => [`${label}\n${kind}`, value]));
  const isNumeric =
    points.some(({ value }) => typeof value === "number") &&
    points.every(({ value }) => value === null || typeof value === "number");
  // Two rows for one point would hide one of them.
  if (!isNumeric || values.size < points.length) return null;

  const allLabels = [...new Set(points.map(({ label }) => label))];
  const allKinds = [...new Set(points.map(({ kind }) => kind))].sort(byPriority);
  const isOverTime = allLabels.every((label) => /^\d{4}-\d\d/.test(label));
  const labels = isOverTime ? allLabels.sort().slice(-MOST_DATES) : allLabels.slice(0, MOST_CATEGORIES);
  const kinds = allKinds.slice(0, MOST_SERIES);
  const isWhole = labels.length === allLabels.length && kinds.length === allKinds.length && !result.truncated;
  const suitsPie =
    isWhole &&
    kinds.length === 1 &&
    labels.length <= MOST_SLICES &&
    points.every(({ value }) => Number(value) >= 0);
  return {
    type: type === "pie" && !suitsPie ? "bar" : type,
    title,
    stacks,
    note: isWhole ? "" : "Only part of the result is drawn.",
    measure: y.replaceAll("_", " "),
    labels,
    isOverTime,
    series: kinds.map((name) => ({
      name,
      values: labels.map((label) => (values.get(`${label}\n${name}`) ?? null) as number | null),
    })),
  };
}
