import type { Rows } from "../../../src/domain/analytics.ts";
import type { ChartSpec } from "../charts/spec.ts";
import type { Inquiry, Result } from "../state.ts";
import { groupsOf, type ReportRequest, titleOf } from "./request.ts";

/** A built-in report with the chart that suits it, if one does, or why it failed. */
export async function runReport(
  request: ReportRequest,
  tools: Pick<Inquiry["tools"], "call">,
): Promise<{ result: Result; charts: ChartSpec[] } | string> {
  const { inBusinessHours, ...args } = request;
  const rows = await tools.call<Rows & { sql: string; keys: string[] }>("run_report", {
    ...args,
    by: groupsOf(request),
  });
  if (!rows.success) return rows.error;
  const title = titleOf(request);
  const [x, series = null, ...further] = rows.keys;
  const business = inBusinessHours ? rows.columns.find((name) => name.includes("_business_")) : undefined;
  const y = business ?? rows.columns[rows.keys.length] ?? "";
  const isTime = request.report.endsWith("_time");
  // Times do not add up, as counts do. Nor do tags, of which a ticket can have several.
  const stacks = !isTime && series !== "tag";
  const type = request.per && isTime ? "line" : request.report === "outcomes" && !series ? "pie" : "bar";
  return {
    result: { ...rows, title },
    charts: x && further.length === 0 ? [{ query: 1, type, title, x, y, series, stacks }] : [],
  };
}
