import { DateTime } from "luxon";
import { remarksOn } from "../built-in/remarks.ts";
import { runReport } from "../built-in/report.ts";
import { readRequest } from "../built-in/request.ts";
import type { AnalyticsNode } from "../state.ts";

const WHAT_THERE_IS =
  "I can report ticket volume, the backlog, response and resolution times, missed deadlines, ratings, top customers, " +
  "incidents, and how conversations ended. Try “tickets per week by priority”, or by account, topic or tag. Other questions need a model.";

/** Answers the common questions with no model, and names any words that it could not apply. */
export const builtIn: AnalyticsNode = async ({ notes }, { question, previous, tools, timeZone }) => {
  const read = readRequest(question, previous?.report ?? null, DateTime.now().setZone(timeZone));
  if (!read) return { notes: [WHAT_THERE_IS, ...notes], decision: "no report fits" };
  const { request, ignored } = read;
  const report = await runReport(request, tools);
  if (typeof report === "string")
    return { notes: [report, ...notes], last: previous, decision: "the report failed" };
  const { result, charts } = report;
  const remarks = [
    ...(ignored.length > 0
      ? [`I couldn't take “${ignored.join(" ")}” into account, so this may not be what you asked.`]
      : []),
    ...remarksOn(request, result.data),
  ];
  return {
    results: [result],
    analysis: { finding: "", charts, sources: [] },
    problem: null,
    notes: [...remarks, ...notes],
    last: { question: result.title, sql: [result.sql], report: request },
    decision: request.report,
  };
};
