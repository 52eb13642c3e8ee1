import type { Rows } from "../../../src/domain/analytics.ts";
import type { ChartSpec } from "../charts/spec.ts";
import type { Inquiry, Result } from "../state.ts";
import { groupsOf, type ReportRequest, titleOf } from "./request.ts";

export interface RanReport {
  result: Result;
  /** The columns that it is grouped by, and the measures to draw. */
  keys: string[];
  drawn: string[];
  /** Its groups add up to a total. */
  stacks: boolean;
  /** One for each measure that is drawn, unless it has too many keys for a chart. */
  charts: ChartSpec[];
}

/** A built-in report, or why it failed. */
export async function runReport(
  request: ReportRequest,
  tools: Pick<Inquiry["tools"], "call">,
): Promise<RanReport | string> {
  const { inBusinessHours, charted, ...args } = request;
  const rows = await tools.call<Rows & { sql: string; keys: string[] }>("run_report", {
    ...args,
    by: groupsOf(request),
    names: true,
  });
  if (!rows.success) return rows.error;
  const title = titleOf(request);
  const [x, series = null, ...further] = rows.keys;
  const business = inBusinessHours ? rows.columns.find((name) => name.includes("_business_")) : undefined;
  // A list of incidents has each one's own time, in place of the median.
  const time = rows.columns.find((name) => name === charted || `median_${name}` === charted);
  const first = business ?? time ?? rows.columns[rows.keys.length] ?? "";
  const drawn = rows.columns.includes("missed_resolution") ? [first, "missed_resolution"] : [first];
  const isTime = request.report.endsWith("_time") || time !== undefined;
  // Times do not add up, as counts do. Nor do tags, of which a ticket can have several.
  const stacks = !isTime && series !== "tag";
  const type = request.per && isTime ? "line" : request.report === "outcomes" && !series ? "pie" : "bar";
  const charts =
    x && further.length === 0
      ? drawn.map((y): ChartSpec => ({ query: 1, type, title, x, y, series, stacks }))
      : [];
  return { result: { ...rows, title }, keys: rows.keys, drawn, stacks, charts };
}
