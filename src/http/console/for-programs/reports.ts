import { DateTime } from "luxon";
import type { Listing } from "../../../../adapters/web/page-types.ts";
import { chartsOfReport } from "../../../../graphs/analytics/built-in/charts.ts";
import { runReport } from "../../../../graphs/analytics/built-in/report.ts";
import { readRequest } from "../../../../graphs/analytics/built-in/request.ts";
import { cellText } from "../../../../graphs/analytics/cells.ts";
import type { Inquiry } from "../../../../graphs/analytics/state.ts";
import type { Person } from "../../../domain/people.ts";
import { outsideCall } from "../../../domain/tools.ts";
import type { Gateway } from "../../../tools/gateway.ts";
import { Refusal } from "../../browser-rules.ts";

const CHART_WIDTH = 600;

/** Asked in the same words as in chat, so that both give the same figures. */
const QUESTIONS = [
  "tickets per week by priority",
  "backlog by priority and status",
  "resolution time per week",
  "top customers",
  "tickets by topic",
  "tickets by tag",
  "response time per week",
  "response time by account",
  "missed deadlines by priority",
  "ratings",
  "how conversations ended",
];

export async function reportListings(
  gateway: Pick<Gateway, "call">,
  timeZone: string,
  person: Person,
  isDark: boolean,
): Promise<Listing[]> {
  const { drawSvg } = await import("../../../../graphs/analytics/charts/draw.ts");
  const context = outsideCall(person);
  const tools = { call: (tool, args) => gateway.call(tool, args, context) } as Pick<Inquiry["tools"], "call">;
  const today = DateTime.now().setZone(timeZone);
  const listings: Listing[] = [];
  for (const { request } of QUESTIONS.flatMap((question) => readRequest(question, null, today) ?? [])) {
    const report = await runReport(request, tools);
    if (typeof report === "string") throw new Refusal(429, report);
    const { title, columns } = report.result;
    // A report over time has a row for each step, also when nothing has happened at all.
    const isEmpty = report.result.data.every((row) =>
      columns.every((name) => typeof row[name] !== "number" || row[name] === 0),
    );
    const data = isEmpty ? [] : report.result.data;
    const [chart] = isEmpty ? [] : chartsOfReport(report.charts, report.result);
    listings.push({
      title,
      columns,
      rows: data.map((row) => ({ cells: columns.map((name) => cellText(row[name])) })),
      ...(chart && {
        chart: `data:image/svg+xml;base64,${Buffer.from(drawSvg({ ...chart, title: "" }, isDark ? "dark" : "light", CHART_WIDTH)).toString("base64")}`,
      }),
    });
  }
  return listings;
}
