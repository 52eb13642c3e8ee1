import type { ReportRequest } from "../../src/domain/analytics.ts";
import { Refused } from "../../src/domain/errors.ts";

type Group = NonNullable<ReportRequest["by"]>[number];

interface Source {
  view: string;
  time: string;
  groups: Partial<Record<Group, string>>;
}

interface Report extends Source {
  where?: string;
  /** By name. The first is the one to chart and to sort by. */
  measures: Record<string, string>;
  /** A column that it is always grouped by. */
  subject?: string;
}

const OF_A_CASE = {
  priority: "priority",
  status: "status",
  assignee: "assignee",
  tier: "customer_tier",
  customer: "customer_name",
};
const TICKETS: Source = { view: "tickets", time: "created_at", groups: OF_A_CASE };
const ESCALATIONS: Source = {
  view: "escalations",
  time: "opened_at",
  groups: { ...OF_A_CASE, reason: "reason" },
};
/** An old ticket that staff take up counts from then. */
const WITH_CLOCKS: Source = { ...TICKETS, time: "clock_started_at" };
const COUNT = "count(*)";
const MISSED = {
  missed_response: "count(*) filter (where missed_response)",
  missed_resolution: "count(*) filter (where missed_resolution)",
};

function typical(column: string, unit: string): Report["measures"] {
  return {
    [`median_${unit}`]: `round(percentile_cont(0.5) within group (order by ${column})::numeric, 1)`,
    [`mean_${unit}`]: `round(avg(${column}), 1)`,
  };
}

const REPORTS: Record<ReportRequest["report"], Report> = {
  volume: { ...TICKETS, measures: { tickets: COUNT } },
  resolved: {
    ...TICKETS,
    time: "resolved_at",
    where: "status = 'resolved'",
    measures: { resolved: COUNT, closed_with_no_answer: "count(*) filter (where closed_with_no_answer)" },
  },
  backlog: { ...TICKETS, where: "status <> 'resolved'", measures: { unresolved: COUNT } },
  resolution_time: {
    ...TICKETS,
    time: "resolved_at",
    where: "resolution_hours is not null",
    measures: { ...typical("resolution_hours", "hours"), tickets: COUNT },
  },
  top_customers: {
    ...TICKETS,
    where: "customer_id is not null",
    subject: "customer_name || ' (' || customer_id || ')' as customer",
    measures: { tickets: COUNT },
  },
  ticket_response_time: {
    ...WITH_CLOCKS,
    where: "response_minutes is not null",
    measures: { ...typical("response_minutes", "minutes"), tickets: COUNT },
  },
  ticket_missed_deadlines: {
    ...WITH_CLOCKS,
    where: "clock_started_at is not null",
    measures: { ...MISSED, tickets: COUNT },
  },
  // A row for each deadline, so that it counts in the period in which it passed.
  customers_with_missed_deadlines: {
    ...TICKETS,
    view: "tickets, lateral (values (respond_by, missed_response), (resolve_by, missed_resolution)) deadline (due, is_missed)",
    time: "due",
    where: "is_missed",
    subject: "coalesce(customer_name || ' (' || customer_id || ')', 'no account') as customer",
    measures: { missed_deadlines: COUNT, tickets: "count(distinct id)" },
  },
  ticket_ratings: {
    ...TICKETS,
    where: "rating is not null",
    subject: "rating",
    measures: { ratings: COUNT },
  },
  escalations: { ...ESCALATIONS, measures: { escalations: COUNT } },
  response_time: {
    ...ESCALATIONS,
    where: "response_minutes is not null",
    measures: { ...typical("response_minutes", "minutes"), escalations: COUNT },
  },
  missed_deadlines: {
    ...ESCALATIONS,
    measures: { ...MISSED, escalations: COUNT },
  },
  ratings: { ...ESCALATIONS, where: "rating is not null", subject: "rating", measures: { ratings: COUNT } },
  outcomes: {
    view: "conversations",
    time: "started_at",
    groups: { platform: "platform" },
    subject: "outcome",
    measures: { conversations: COUNT },
  },
  customers: {
    view: "customers",
    time: "created_at",
    groups: { tier: "tier", status: "status" },
    measures: { customers: COUNT },
  },
  model_use: {
    view: "model_use",
    time: "day",
    groups: {},
    subject: "model",
    measures: { tokens: "sum(tokens)", calls: "sum(calls)" },
  },
};

function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A step in which nothing happened still gets a row, or a chart would hide it. */
function withEveryStep(
  grouped: string,
  { per, period }: ReportRequest,
  keys: string[],
  { measures }: Report,
): string {
  const values = Object.entries(measures).map(([name, sql]) =>
    /^(?:count|sum)/.test(sql) ? `coalesce(${name}, 0) as ${name}` : name,
  );
  const step = per === "quarter" ? "3 months" : `1 ${per}`;
  return [
    `with counted as (\n${grouped.replace(/^/gm, "  ")}\n)`,
    `select ${[per, ...keys, ...values].join(", ")}`,
    `from (select generate_series(date_trunc('${per}', date '${period?.from}'), date '${period?.to}', '${step}')::date as ${per}) steps`,
    ...(keys.length > 0 ? [`cross join (select distinct ${keys.join(", ")} from counted) kinds`] : []),
    `left join counted using (${[per, ...keys].join(", ")})`,
    `order by ${[per, ...keys].join(", ")}`,
  ].join("\n");
}

/** The SQL of a built-in report, with its values in place so that it can be shown and run by hand. */
export function reportSql(request: ReportRequest): { sql: string; keys: string[] } {
  const { period, per, by = [], only = {}, top } = request;
  const report = REPORTS[request.report];
  const { view, time, measures, subject } = report;
  const columnOf = (group: string): string => {
    const column = report.groups[group as Group];
    if (!column) throw new Refused(`That report has no ${group} to go by.`);
    return column;
  };
  const conditions = [
    report.where,
    period && `${time} >= date '${period.from}' and ${time} < date '${period.to}' + 1`,
    ...Object.entries(only).map(
      ([group, value]) =>
        value &&
        `${columnOf(group)} ${value === "unresolved" ? "not in ('resolved', 'handed_back')" : `= ${literal(value)}`}`,
    ),
  ].filter(Boolean);
  const groups = [
    ...(subject ? [subject] : []),
    ...by.map((group) => `coalesce(${columnOf(group)}, 'none') as ${group}`),
  ];
  const names = groups.map((group) => group.split(" ").at(-1) ?? "");
  const from = `from reporting.${view}${conditions.length > 0 ? `\nwhere ${conditions.join("\n  and ")}` : ""}`;
  const columns = [...(per ? [`date_trunc('${per}', ${time})::date as ${per}`] : []), ...groups];
  const [first] = Object.keys(measures);
  // Over time, the top few are those of the whole period.
  const leaders =
    per && top && request.report === "top_customers"
      ? `\n  and customer_id in (select customer_id ${from.replaceAll(/\n */g, " ")} group by 1 order by count(*) desc, 1 limit ${top})`
      : "";
  const grouped = [
    `select ${[...columns, ...Object.entries(measures).map(([name, sql]) => `${sql} as ${name}`)].join(", ")}`,
    from + leaders,
    ...(columns.length > 0 ? [`group by ${columns.map((_, index) => index + 1).join(", ")}`] : []),
  ].join("\n");

  const keys = per ? [per, ...names] : names;
  if (per)
    return {
      keys,
      sql: period
        ? withEveryStep(grouped, request, names, report)
        : `${grouped}\norder by ${keys.join(", ")}`,
    };
  return {
    keys,
    sql: names.length > 0 ? `${grouped}\norder by ${first} desc, 1${top ? `\nlimit ${top}` : ""}` : grouped,
  };
}
