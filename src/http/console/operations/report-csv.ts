import { stringify } from "csv-stringify/sync";
import type { RanReport } from "../../../../graphs/analytics/built-in/report.ts";
import { columnInWords } from "../../../../graphs/analytics/built-in/words.ts";
import { guardFormula } from "../../../domain/formulas.ts";
import { type InWords, rankedValues } from "./figures.ts";

/** With its byte order mark, a spreadsheet reads accents rightly. A last line says if anything is left out. */
export function reportCsv(report: RanReport, mostGroups: number | undefined, inWords: InWords): string {
  const { columns, data, truncated } = report.result;
  const group = report.keys.at(-1) ?? "";
  const groups = rankedValues(report, group);
  const kept = new Set(groups.slice(0, mostGroups));
  const rows = data
    .filter((row) => kept.has(String(row[group])))
    .map((row) =>
      columns.map((name) => (report.keys.includes(name) ? inWords(name, String(row[name])) : row[name])),
    );
  const cuts = [
    ...(kept.size < groups.length
      ? [[`Only the largest ${kept.size} are listed. Choose “Whole period” for them all.`]]
      : []),
    ...(truncated
      ? [[`Only the first ${data.length} rows are listed. Choose a shorter period for the rest.`]]
      : []),
  ];
  return stringify([columns.map(columnInWords), ...rows, ...cuts], {
    bom: true,
    record_delimiter: "windows",
    // A spreadsheet may split a line at a semicolon or a tab too, and a bare line break would begin a row.
    quoted_match: /[;\t\r\n]/,
    cast: { string: guardFormula },
  });
}
