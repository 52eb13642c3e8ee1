import type { GROUPS, ReportRequest } from "../../src/domain/analytics.ts";
import { Refused } from "../../src/domain/errors.ts";
import { asTag } from "../../src/tickets/tags.ts";

type Group = (typeof GROUPS)[number];

interface Source {
  view: string;
  time: string;
  /** Which of its rows count at all. */
  counted?: string;
  groups: Partial<Record<Group, string>>;
}

interface Report extends Source {
  where?: string;
  /** By name. The first is the one to chart and to sort by. */
  measures: Record<string, string>;
  /** A column that it is always grouped by. */
  subject?: string;
  /** Its subject is the customer, so going by account takes that column's place. */
  isPerCustomer?: boolean;
  /** In place of `measures` when it goes by incident, since one incident has no typical figures. */
  ofEachIncident?: Record<string, string>;
}

const OF_A_CASE = {
  priority: "priority",
  status: "case when merged_into is null then status else 'merged' end",
  assignee: "assignee",
  tier: "customer_tier",
  customer: "customer_name",
  account: "account",
  topic: "topic_name",
  tag: "tag",
};
/** What a row with no value is listed under, where "none" will not do. No tag has a space. */
const WITHOUT: Partial<Record<Group, string>> = { account: "no account", topic: "no topic", tag: "no tag" };
const REQUESTS = "not dismissed";
/** A duplicate was opened, but its outcome and its times are those of the ticket that it went into. */
const UNMERGED = "not dismissed and merged_into is null";
const TICKETS: Source = { view: "tickets", time: "created_at", counted: REQUESTS, groups: OF_A_CASE };
const ESCALATIONS: Source = {
  view: "escalations\njoin (select id as ticket_id, account, topic_name, tags, merged_into, dismissed from reporting.tickets) ticket using (ticket_id)",
  counted: REQUESTS,
  time: "opened_at",
  groups: { ...OF_A_CASE, reason: "reason" },
};
/** An old ticket that staff take up counts from then. */
const WITH_CLOCKS: Source = { ...TICKETS, time: "clock_started_at", counted: UNMERGED };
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

/** A join would repeat an incident and bend the medians, and a sum would count an account once for each incident. */
function countLinked(column: string): string {
  return `(select count(distinct ${column}) from reporting.incident_tickets join reporting.tickets ticket on ticket.id = ticket_id where ${REQUESTS} and incident_id = any(array_agg(incidents.id)))`;
}

const REPORTS: Record<ReportRequest["report"], Report> = {
  volume: { ...TICKETS, measures: { tickets: COUNT } },
  resolved: {
    ...TICKETS,
    time: "resolved_at",
    counted: UNMERGED,
    where: "status = 'resolved'",
    measures: { resolved: COUNT, closed_with_no_answer: "count(*) filter (where closed_with_no_answer)" },
  },
  backlog: { ...TICKETS, where: "status <> 'resolved'", measures: { unresolved: COUNT } },
  resolution_time: {
    ...TICKETS,
    time: "resolved_at",
    counted: UNMERGED,
    where: "resolution_hours is not null",
    measures: {
      ...typical("resolution_hours", "hours"),
      tickets: COUNT,
      ...typical("resolution_business_hours", "business_hours"),
    },
  },
  top_customers: {
    ...TICKETS,
    where: "customer_id is not null",
    subject: "customer_name || ' (' || customer_id || ')' as customer",
    isPerCustomer: true,
    measures: { tickets: COUNT },
  },
  ticket_response_time: {
    ...WITH_CLOCKS,
    where: "response_minutes is not null",
    measures: {
      ...typical("response_minutes", "minutes"),
      tickets: COUNT,
      ...typical("response_business_minutes", "business_minutes"),
    },
  },
  ticket_missed_deadlines: {
    ...WITH_CLOCKS,
    where: "clock_started_at is not null",
    measures: { ...MISSED, tickets: COUNT },
  },
  // A row for each deadline, so that it counts in the period in which it passed.
  customers_with_missed_deadlines: {
    ...TICKETS,
    view: "tickets cross join lateral (values (respond_by, missed_response), (resolve_by, missed_resolution)) deadline (due, is_missed)",
    time: "due",
    counted: UNMERGED,
    where: "is_missed",
    subject: "coalesce(customer_name || ' (' || customer_id || ')', 'no account') as customer",
    isPerCustomer: true,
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
    counted: UNMERGED,
    where: "response_minutes is not null",
    measures: {
      ...typical("response_minutes", "minutes"),
      escalations: COUNT,
      ...typical("reporting.business_minutes(opened_at, responded_at)", "business_minutes"),
    },
  },
  missed_deadlines: {
    ...ESCALATIONS,
    counted: UNMERGED,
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
    measures: {
      tokens: "sum(tokens)",
      calls: "sum(calls)",
      cost: "round(sum(cost), 6)",
      currency: "max(currency)",
      unpriced_tokens: "sum(unpriced_tokens)",
    },
  },
  incidents: {
    view: "incidents",
    time: "opened_at",
    groups: { status: "status", incident: "title || ' (' || id || ')'" },
    measures: {
      incidents: COUNT,
      tickets: countLinked("ticket_id"),
      accounts: countLinked("customer_id"),
      ...typical("case when status = 'resolved' then duration_minutes end", "duration_minutes"),
      ...typical("first_update_minutes", "first_update_minutes"),
    },
    ofEachIncident: {
      tickets: "sum(tickets)",
      accounts: "sum(accounts)",
      status: "min(status)",
      opened: "min(opened_at)::date",
      duration_minutes: "min(duration_minutes)",
      first_update_minutes: "min(first_update_minutes)",
    },
  },
};

function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

function condition(group: string, column: string, value: string): string {
  if (group === "tag") {
    const tag = asTag(value);
    if (!tag) throw new Refused("A tag is up to 40 letters, digits or hyphens.");
    return `tags @> array[${literal(tag)}]`;
  }
  return value === "unresolved"
    ? `${column} not in ('resolved', 'handed_back', 'merged')`
    : `${column} = ${literal(value)}`;
}

/** A step in which nothing happened still gets a row, or a chart would hide it. */
function withEveryStep(
  grouped: string,
  { per, period, top }: ReportRequest,
  keys: string[],
  { measures, subject }: Report,
): string {
  const counts = Object.entries(measures).flatMap(([name, sql]) =>
    /^(?:\(select )?(?:count|sum)/.test(sql) ? name : [],
  );
  const values = Object.keys(measures).map((name) =>
    counts.includes(name) ? `coalesce(${name}, 0) as ${name}` : name,
  );
  const size = "missed_response" in measures ? Object.keys(MISSED).join(" + ") : counts[0];
  const largestFirst = [`sum(${size}) desc`, ...keys].join(", ");
  const kinds =
    top && !subject
      ? `select ${keys.join(", ")} from counted group by ${keys.join(", ")} order by ${largestFirst} limit ${top}`
      : `select distinct ${keys.join(", ")} from counted`;
  const step = per === "quarter" ? "3 months" : `1 ${per}`;
  return [
    `with counted as (\n${grouped.replace(/^/gm, "  ")}\n)`,
    `select ${[per, ...keys, ...values].join(", ")}`,
    `from (select generate_series(date_trunc('${per}', date '${period?.from}'), date '${period?.to}', '${step}')::date as ${per}) steps`,
    ...(keys.length > 0 ? [`cross join (${kinds}) kinds`] : []),
    `left join counted using (${[per, ...keys].join(", ")})`,
    `order by ${[per, ...keys].join(", ")}`,
  ].join("\n");
}

function reportFor(name: ReportRequest["report"], by: Group[]): Report {
  const report = REPORTS[name];
  if (!report.ofEachIncident || !by.includes("incident")) return report;
  // A column that it is grouped by is there already.
  const measures = Object.entries(report.ofEachIncident).filter(([column]) => !by.includes(column as Group));
  return { ...report, measures: Object.fromEntries(measures) };
}

/** The SQL of a built-in report, with its values in place so that it can be shown and run by hand. */
export function reportSql(request: ReportRequest & { names?: boolean | undefined }): {
  sql: string;
  keys: string[];
} {
  const { period, per, only = {}, top } = request;
  const by = [...new Set(request.by)];
  const report = reportFor(request.report, by);
  const { view, time, measures } = report;
  const subject = report.isPerCustomer && by.includes("account") ? undefined : report.subject;
  const columnOf = (group: string): string => {
    const column = report.groups[group as Group];
    if (!column) throw new Refused(`That report has no ${group} to go by.`);
    return group === "assignee" && request.names ? "assignee_name" : column;
  };
  const conditions = [
    report.counted,
    report.where,
    period && `${time} >= date '${period.from}' and ${time} < date '${period.to}' + 1`,
    ...Object.entries(only).map(([group, value]) => value && condition(group, columnOf(group), value)),
  ].filter(Boolean);
  const groups = [
    ...(subject ? [subject] : []),
    ...by.map((group) => `coalesce(${columnOf(group)}, ${literal(WITHOUT[group] ?? "none")}) as ${group}`),
  ];
  const names = groups.map((group) => group.split(" ").at(-1) ?? "");
  const where = conditions.length > 0 ? `\nwhere ${conditions.join("\n  and ")}` : "";
  const byName =
    request.names && by.includes("assignee") ? "\nleft join reporting.assignees using (assignee)" : "";
  const eachTag = by.includes("tag") ? "\nleft join unnest(tags) tag on true" : "";
  const columns = [...(per ? [`date_trunc('${per}', ${time})::date as ${per}`] : []), ...groups];
  const [first] = Object.keys(measures);
  // Over time, the top few are those of the whole period.
  const leaders =
    per && top && request.report === "top_customers"
      ? `\n  and customer_id in (select customer_id from reporting.${view}${where.replaceAll(/\n */g, " ")} group by 1 order by count(*) desc, 1 limit ${top})`
      : "";
  const grouped = [
    `select ${[...columns, ...Object.entries(measures).map(([name, sql]) => `${sql} as ${name}`)].join(", ")}`,
    `from reporting.${view}${byName}${eachTag}${where}${leaders}`,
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
