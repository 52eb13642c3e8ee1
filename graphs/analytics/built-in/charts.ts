import type { Rows } from "../../../src/domain/analytics.ts";
import { type Chart, type ChartSpec, toChart } from "../charts/spec.ts";
import { columnInWords, valueInWords } from "./words.ts";

function chartInWords(spec: ChartSpec, result: Rows | undefined): Chart | null {
  const chart = toChart(spec, result);
  return (
    chart && {
      ...chart,
      measure: columnInWords(spec.y),
      labels: chart.labels.map((label) => valueInWords(spec.x, label)),
      series: chart.series.map(({ name, values }) => ({
        name: spec.series ? valueInWords(spec.series, name) : columnInWords(name),
        values,
      })),
    }
  );
}

/** Both kinds of missed deadline stand side by side in one chart, unless a grouping needs the colours. */
export function chartsOfReport(specs: ChartSpec[], result: Rows | undefined): Chart[] {
  const charts = specs.flatMap((spec) => chartInWords(spec, result) ?? []);
  const [first, second] = charts;
  if (!first || !second || specs.some(({ series }) => series)) return charts;
  return [
    { ...first, measure: "Deadlines missed", stacks: false, series: charts.flatMap(({ series }) => series) },
  ];
}
