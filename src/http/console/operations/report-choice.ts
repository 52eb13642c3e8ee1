import { DateTime } from "luxon";
import { z } from "zod";
import {
  type Period,
  REPORT_GROUPS,
  REPORT_STEPS,
  type ReportGroup,
  type ReportStep,
  type ReportView,
} from "../../../../adapters/web/operations-types.ts";
import type { ReportRequest } from "../../../../graphs/analytics/built-in/request.ts";
import { read } from "../input.ts";
import { readPeriod } from "./period.ts";

// Which built-in reports the console shows, and what it asks each for.

export interface ShownReport {
  name: string;
  title: string;
  report: ReportRequest["report"];
  /** What it can go by, if that is not `TICKET_GROUPS`. */
  groups?: ReportGroup[];
  /** It can be drawn day by day. */
  isOverTime?: true;
  /** It goes by this whatever is chosen. */
  always?: ReportGroup | "incident";
  /** The measures that the page shows, where the others are text or can be missing. The download has them all. */
  onPage?: string[];
  /** Its first column is a few kinds, such as good and bad, into which a chosen grouping is split. */
  hasKinds?: true;
}

const TICKET_GROUPS: ReportGroup[] = ["priority", "status", "assignee", "account", "tier", "topic", "tag"];

export const SHOWN_REPORTS: ShownReport[] = [
  { name: "opened", title: "Tickets opened", report: "volume", isOverTime: true },
  { name: "resolved", title: "Tickets resolved", report: "resolved", isOverTime: true },
  {
    name: "first-response",
    title: "Time to a first response",
    report: "ticket_response_time",
    isOverTime: true,
  },
  { name: "resolution", title: "Time to resolution", report: "resolution_time", isOverTime: true },
  { name: "deadlines", title: "Deadlines missed", report: "ticket_missed_deadlines", isOverTime: true },
  {
    name: "escalations",
    title: "Escalations",
    report: "escalations",
    groups: [...TICKET_GROUPS, "reason"],
    isOverTime: true,
  },
  { name: "backlog", title: "Unresolved tickets", report: "backlog", always: "status", hasKinds: true },
  { name: "ratings", title: "Ratings", report: "ticket_ratings", hasKinds: true },
  { name: "accounts", title: "Accounts with the most tickets", report: "top_customers", always: "account" },
  { name: "topics", title: "What tickets are about", report: "volume", always: "topic" },
  {
    name: "outcomes",
    title: "How conversations ended",
    report: "outcomes",
    groups: ["platform"],
    hasKinds: true,
  },
  { name: "incidents", title: "Incidents opened", report: "incidents", groups: ["status"], isOverTime: true },
  {
    name: "largest-incidents",
    title: "Incidents with the most tickets",
    report: "incidents",
    groups: ["status"],
    always: "incident",
    onPage: ["tickets", "accounts"],
  },
];

/** These keep a view small, and its bars wide enough to see. */
const MOST_STEPS = 400;
const MOST_GROUPED_STEPS = 62;
const MOST_STEPS_UNASKED = 45;
const STEPS = ["day", "week", "month"] as const;

const choiceQuery = z.object({
  per: z
    .enum(Object.keys(REPORT_STEPS) as ReportStep[], "There is no such step. Choose one from the list.")
    .optional(),
  by: z
    .enum(Object.keys(REPORT_GROUPS) as ReportGroup[], "There is no such grouping. Choose one from the list.")
    .optional(),
});

export interface Choice extends Omit<ReportView, "reports"> {
  by: ReportGroup | undefined;
}

function countSteps({ from, to }: Period, step: (typeof STEPS)[number]): number {
  const [first, last] = [DateTime.fromISO(from, { zone: "utc" }), DateTime.fromISO(to, { zone: "utc" })];
  return last.startOf(step).diff(first.startOf(step), step).get(step) + 1;
}

export function readChoice(query: unknown, now: DateTime): Choice {
  const period = readPeriod(query, now);
  const { per: asked, by } = read(choiceQuery, query);
  const most = by ? MOST_GROUPED_STEPS : MOST_STEPS;
  const finest = (limit: number): ReportStep =>
    STEPS.find((step) => countSteps(period, step) <= limit) ?? "period";
  if (!asked)
    return { period, by, per: period.from === period.to ? "period" : finest(MOST_STEPS_UNASKED), note: null };
  if (asked === "period" || countSteps(period, asked) <= most) return { period, by, per: asked, note: null };
  const per = finest(most);
  const shown = per === "period" ? "as a whole" : `by ${per}`;
  return { period, by, per, note: `The period has too many ${asked}s to draw, so it is shown ${shown}.` };
}

/** The backlog is of now, as it is in chat. */
export function totalRequest({ report }: ShownReport, { from, to }: Period): ReportRequest {
  return { report, period: report === "backlog" ? undefined : { from, to } };
}

/** With `notes` on what of the choice does not apply. */
export function requestFor(shown: ShownReport, choice: Choice): { request: ReportRequest; notes: string[] } {
  const { report, isOverTime, always, groups = TICKET_GROUPS } = shown;
  const whole = totalRequest(shown, choice.period);
  const per = isOverTime && choice.per !== "period" ? choice.per : undefined;
  const chosen = choice.by && groups.includes(choice.by) ? choice.by : undefined;
  const needsGroup = report === "backlog" || (isOverTime && !per);
  const by = [always, chosen ?? (needsGroup ? groups[0] : undefined)].filter((group) => group !== undefined);
  const notes = [
    ...(whole.period ? [] : ["These are the tickets that are unresolved now, whatever the period."]),
    ...(report === "ticket_missed_deadlines"
      ? ["A ticket counts under the day on which its deadlines began to run."]
      : []),
    ...(choice.by && !chosen
      ? [`This report cannot be grouped by ${REPORT_GROUPS[choice.by].toLowerCase()}.`]
      : []),
  ];
  return { request: { ...whole, per, by: [...new Set(by)] }, notes };
}
