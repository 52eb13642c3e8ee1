import { DateTime } from "luxon";
import type { Rows } from "../../../src/domain/analytics.ts";
import { readRequest, titleOf } from "../built-in/request.ts";
import type { ChartSpec } from "../charts/spec.ts";
import type { AnalyticsNode } from "../state.ts";

const WHAT_THERE_IS =
  "I can report ticket volume, the backlog, response and resolution times, missed deadlines, ratings, top customers, " +
  "and how conversations ended. Try “tickets per week by priority”. Other questions need a model.";

/** Answers the common questions with no model, and names any words that it could not apply. */
export const builtIn: AnalyticsNode = async ({ notes }, { question, previous, tools, timeZone }) => {
  const read = readRequest(question, previous?.report ?? null, DateTime.now().setZone(timeZone));
  if (!read) return { notes: [WHAT_THERE_IS, ...notes], decision: "no report fits" };
  const { request, ignored } = read;
  const result = await tools.call<Rows & { sql: string; keys: string[] }>("run_report", { ...request });
  if (!result.success)
    return { notes: [result.error, ...notes], last: previous, decision: "the report failed" };

  const title = titleOf(request);
  const [x, series = null, ...further] = result.keys;
  const y = result.columns[result.keys.length] ?? "";
  const type =
    request.per && request.report.endsWith("_time")
      ? "line"
      : request.report === "outcomes" && !series
        ? "pie"
        : "bar";
  const charts: ChartSpec[] =
    x && further.length === 0
      ? [{ query: 1, type, title, x, y, series, stacks: !request.report.endsWith("_time") }]
      : [];
  const remarks = [
    ...(ignored.length > 0
      ? [`I couldn't take “${ignored.join(" ")}” into account, so this may not be what you asked.`]
      : []),
    ...(request.report === "outcomes"
      ? ["“No feedback” means that the asker fell silent. It is not counted as resolved."]
      : []),
  ];
  return {
    results: [{ ...result, title }],
    analysis: { finding: "", charts, sources: [] },
    problem: null,
    notes: [...remarks, ...notes],
    last: { question: title, sql: [result.sql], report: request },
    decision: request.report,
  };
};
