import { type Response, Router } from "express";
import { DateTime } from "luxon";
import pLimit from "p-limit";
import type { Figures, ReportTotal, ReportView } from "../../../../adapters/web/operations-types.ts";
import { remarksOn } from "../../../../graphs/analytics/built-in/remarks.ts";
import { type RanReport, runReport } from "../../../../graphs/analytics/built-in/report.ts";
import type { ReportRequest } from "../../../../graphs/analytics/built-in/request.ts";
import { valueInWords } from "../../../../graphs/analytics/built-in/words.ts";
import type { Inquiry } from "../../../../graphs/analytics/state.ts";
import { outsideCall } from "../../../domain/tools.ts";
import { namedOwners } from "../../../tickets/owners.ts";
import { Refusal } from "../../browser-rules.ts";
import { Names } from "../names.ts";
import type { ConsoleOptions } from "../options.ts";
import { figuresOf, type InWords, MOST_COLOURS } from "./figures.ts";
import { readPeriod } from "./period.ts";
import { readChoice, requestFor, SHOWN_REPORTS, type ShownReport, totalRequest } from "./report-choice.ts";
import { reportCsv } from "./report-csv.ts";

/** With a row for each step, this many stay within a query's 5,000 rows. */
const MOST_GROUPS_IN_FILE = 75;

function reportNamed(name: string): ShownReport {
  const shown = SHOWN_REPORTS.find((one) => one.name === name);
  if (!shown) throw new Refusal(404, "There is no such report.");
  return shown;
}

/** Over time every group has a row for each step, so only the largest are asked for, and one more to show that there are others. */
function withTop(request: ReportRequest, most: number): ReportRequest {
  return request.per && request.by?.length ? { ...request, top: most + 1 } : request;
}

function forPage(report: RanReport, { onPage }: ShownReport): RanReport {
  return onPage ? { ...report, result: { ...report.result, columns: [...report.keys, ...onPage] } } : report;
}

export function reportRoutes({
  db,
  adapters,
  gateway,
  policy,
}: Pick<ConsoleOptions, "db" | "adapters" | "gateway" | "policy">): Router {
  const now = (): DateTime => DateTime.now().setZone(policy.hours.zone);
  // One at a time, so that open pages never fill the line of queries that chat also waits in.
  const inTurn = pLimit(1);

  async function run(request: ReportRequest, response: Response): Promise<RanReport> {
    const context = outsideCall(response.locals.person);
    const tools = { call: (tool, args) => gateway.call(tool, args, context) } as Pick<
      Inquiry["tools"],
      "call"
    >;
    // Someone who has moved on to another period does not wait for the reports of the last.
    const report = await inTurn(() =>
      response.closed ? "Nobody is waiting for it." : runReport(request, tools),
    );
    if (typeof report === "string") throw new Refusal(409, report);
    return report;
  }

  async function wordsFor({ keys, result }: RanReport): Promise<InWords> {
    if (!keys.includes("assignee")) return valueInWords;
    const assignees = [...new Set(result.data.map(({ assignee }) => String(assignee)))];
    const names = await Names.find({ db, adapters }, assignees, await namedOwners(db, assignees));
    return (column, value) => (column === "assignee" && names.get(value)) || valueInWords(column, value);
  }

  function fileName(title: string, { period }: ReportRequest): string {
    return `${title} ${period ? `${period.from} to ${period.to}` : now().toISODate()}.csv`;
  }

  return Router()
    .get("/reports/view", ({ query }, response) => {
      const choice = readChoice(query, now());
      const { period, per, note } = choice;
      const reports = SHOWN_REPORTS.map((shown) => ({
        name: shown.name,
        title: shown.title,
        fileName: fileName(shown.title, requestFor(shown, choice).request),
      }));
      response.json({ period, per, note, reports } satisfies ReportView);
    })
    .get("/reports/:name", async ({ params, query }, response) => {
      const shown = reportNamed(params.name);
      const { request, notes } = requestFor(shown, readChoice(query, now()));
      const report = await run(withTop(request, MOST_COLOURS), response);
      const figures = figuresOf(forPage(report, shown), shown.hasKinds ?? false, await wordsFor(report));
      const remarks = remarksOn(request, report.result.data);
      response.json({ ...figures, notes: [...notes, ...figures.notes, ...remarks] } satisfies Figures);
    })
    .get("/reports/:name/total", async ({ params, query }, response) => {
      const { result, drawn } = await run(
        totalRequest(reportNamed(params.name), readPeriod(query, now())),
        response,
      );
      const figures = result.data
        .flatMap((row) => drawn.map((name) => row[name]))
        .filter((one) => typeof one === "number");
      const total = figures.length > 0 ? figures.reduce((sum, figure) => sum + figure) : null;
      response.json({ total } satisfies ReportTotal);
    })
    .get("/reports/:name/csv", async ({ params, query }, response) => {
      const shown = reportNamed(params.name);
      const request = withTop(requestFor(shown, readChoice(query, now())).request, MOST_GROUPS_IN_FILE);
      const report = await run(request, response);
      const csv = reportCsv(report, request.top && MOST_GROUPS_IN_FILE, await wordsFor(report));
      response.attachment(fileName(shown.title, request)).send(csv);
    });
}
