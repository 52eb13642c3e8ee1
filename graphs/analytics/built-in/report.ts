import type { ReportRequest, Rows } from "../../../src/domain/analytics.ts";
import type { ChartSpec } from "../charts/spec.ts";
import type { Inquiry, Result } from "../state.ts";
import { titleOf } from "./request.ts";

/** A built-in report with the chart that suits it, if one does, or why it failed. */
export async function runReport(
  request: ReportRequest,
  tools: Pick<Inquiry["tools"], "call">,
): Promise<{ result: Result; charts: ChartSpec[] } | string> {
  const rows = await tools.call<Rows & { sql: string; keys: string[] }>("run_report", { ...request });
  if (!rows.success) return rows.error;
  const title = titleOf(request);
  const [x, series = null, ...further] = rows.keys;
  const y = rows.columns[rows.keys.length] ?? "";
  // Times do not add up, as counts do.
  const stacks = !request.report.endsWith("_time");
  const type = request.per && !stacks ? "line" : request.report === "outcomes" && !series ? "pie" : "bar";
  return {
    result: { ...rows, title },
    charts: x && further.length === 0 ? [{ query: 1, type, title, x, y, series, stacks }] : [],
  };
}
