import { DateTime } from "luxon";
import type { ReportRequest as BasicRequest } from "../../../src/domain/analytics.ts";
import { head } from "../../../src/domain/text.ts";
import { isFiller, isIn, mendSlips, takeFilters } from "../../../src/models/vocabulary.ts";
import { type IncidentWishes, isAboutIncidents, readIncidentWishes } from "./incidents.ts";
import { takePeriod, toPeriod } from "./period.ts";
import { takeTag } from "./tag.ts";

type Report = BasicRequest["report"];
/** Whoever says "by customer" is given accounts, which keep two of one name apart. */
type Group = Exclude<NonNullable<BasicRequest["by"]>[number], "customer">;

export interface ReportRequest extends Omit<BasicRequest, "by"> {
  by?: Group[] | undefined;

  /** The table has both kinds of time. This chooses the one to chart. */
  inBusinessHours?: boolean | undefined;
  charted?: IncidentWishes["charted"];
}

/** What any question may say, whichever report it asks for. */
type Choices = Pick<ReportRequest, "period" | "per"> & {
  by: Group[];
  only: NonNullable<ReportRequest["only"]>;
};

/** Some patterns below look back over the whole question from each of its words. */
const READ_LENGTH = 1000;

const ESCALATION_WORDS = /\b(?:escalat\w+|hand-?offs?)\b/g;
const DEADLINE_WORDS = /\b(?:deadlines?|slas?|breach\w*|overdue|miss(?:ed)?)\b/g;
const WHICH_CUSTOMERS = /\b(?:whose|who|(?<!\b(?:by|per|each) )(?:customers|accounts|clients|companies))\b/;
const MODEL = "(?:tokens?|models?|llms?|ai|bot)";
const MONEY = "(?:costs?|spen[dt]|spending)";
/** Money, and the bot, count only beside each other. */
const MODEL_WORDS = new RegExp(
  `\\b(?:${MONEY} (?:on|of|for) (?:the )?${MODEL}|${MODEL} ${MONEY}|tokens?|models?|usage)\\b`,
  "g",
);

/** The first that matches is the one meant, so the more particular come first. */
const REPORTS: [Report, title: string, words: RegExp][] = [
  [
    "customers_with_missed_deadlines",
    "Customers with missed deadlines",
    new RegExp(`(?<=${WHICH_CUSTOMERS.source}.*)${DEADLINE_WORDS.source}`, "g"),
  ],
  ["ticket_missed_deadlines", "Deadlines missed, of tickets opened", DEADLINE_WORDS],
  [
    "ticket_response_time",
    "Time to a first response",
    /\b(?:first )?(?:respon\w+|repl(?:y|ies))(?: times?)?\b/g,
  ],
  [
    "resolution_time",
    "Time to resolution",
    /\bresolution(?: times?)?\b|\b(?:time|long|fast|quickly|hours)\b(?=.*\b(?:resolv|clos|solv|fix))|(?<=\b(?:time|long|fast|quickly|hours)\b.*)\b(?:resolv|clos|solv|fix)\w*/g,
  ],
  ["ticket_ratings", "Ratings", /\b(?:ratings?|rated|satisf\w+|csat|feedback)\b/g],
  ["outcomes", "How conversations ended", /\b(?:conversations?|chats?|outcomes?|end(?:ed)?|deflect\w*)\b/g],
  ["model_use", "Model use", MODEL_WORDS],
  [
    "top_customers",
    "Customers with the most tickets",
    /\b(?:top|noisiest|busiest)(?= (?:\w+ ){0,2}(?:customer|account|client))|(?<=\b(?:who|customers?|accounts?|clients?)\b.*)\bmost\b/g,
  ],
  ["escalations", "Escalations", ESCALATION_WORDS],
  [
    "backlog",
    "Unresolved tickets",
    /\b(?:backlog|unresolved|outstanding|workload|(?<!\b(?:did|do|they)\b.{0,30})open)\b/g,
  ],
  ["resolved", "Tickets resolved", /\b(?:resolved?|closed?|solved?)\b/g],
  ["volume", "Tickets opened", /\b(?:tickets?|volume|cases|stats|metrics)\b/g],
  ["customers", "Customers", /\b(?:customers?|accounts?|clients?|sign-?ups?)\b/g],
];

/** The same reports, over escalations alone. */
const OF_ESCALATIONS: [general: Report, narrowed: Report, title: string][] = [
  ["ticket_missed_deadlines", "missed_deadlines", "Deadlines missed, of escalations opened"],
  ["ticket_response_time", "response_time", "Time to a first response to escalations"],
  ["ticket_ratings", "ratings", "Ratings of escalations"],
];

const GROUP_WORDS: Record<Exclude<Group, "incident">, string> = {
  priority: "priorit(?:y|ies)",
  status: "status(?:es)?",
  assignee: "assignees?|agents?|owners?",
  tier: "(?:customer |account )?(?:tiers?|plans?)",
  account: "(?:customers?|accounts?|clients?|compan(?:y|ies)|organi[sz]ations?|orgs?)\\b(?! tier| plan)",
  topic: "topics?|categor(?:y|ies)",
  tag: "tags?|labels?",
  reason: "reasons?",
  platform: "platforms?",
};
const PER_ACCOUNT: Report[] = ["top_customers", "customers_with_missed_deadlines"];
const BUSINESS_HOURS = /\b(?:business|working|office|opening)[ -](?:hours?|minutes|time)\b/g;
const WHICH_KINDS = /\b(?:which|what|top|most common) (topics|tags|categories)\b/;
const STEP =
  /\b(?:(?:per|by|each|a|every|which|busiest) (day|week|month|quarter|year)|(dai|week|month|quarter|year)ly)\b/;
const OVER_TIME = /\b(?:trend\w*|over time|going up|why|chart|graph|plot)\b/;
const IS_OPEN = /\b(?:unresolved|outstanding|(?<!\b(?:did|do|they)\b.{0,30})open)\b/g;

/** Takes what it understands out of a text, so that what is left is what it does not. */
class Reader {
  rest: string;

  constructor(text: string) {
    this.rest = text;
  }

  take(pattern: RegExp): RegExpExecArray | null {
    const found = new RegExp(pattern.source).exec(this.rest);
    this.rest = this.rest.replace(pattern, " ");
    return found;
  }
}

function readGroups(reader: Reader): Group[] {
  const any = Object.values(GROUP_WORDS).join("|");
  const [listed = ""] =
    reader.take(new RegExp(`\\b(?:by|per|each|and) +(?:${any})(?:(?:,| and| by|, and)+ (?:${any}))*\\b`)) ??
    [];
  const groups = Object.entries(GROUP_WORDS).map(([group, words]) => ({
    group: group as Group,
    at: listed.search(words),
  }));
  return groups
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)
    .map(({ group }) => group);
}

function readFilters(reader: Reader): NonNullable<ReportRequest["only"]> {
  const { values, rest } = takeFilters(reader.rest, ["priority", "tier"]);
  reader.rest = rest;
  // A report takes one value of each. Any other is left to be named as unread.
  const [priority, ...morePriorities] = values.priority ?? [];
  const [tier, ...moreTiers] = values.tier ?? [];
  reader.rest += ` ${[...morePriorities, ...moreTiers].join(" ")}`;
  const status = reader.take(/\b(in[ -]progress)\b/) ? "in_progress" : undefined;
  return { ...(priority && { priority }), ...(tier && { tier }), ...(status && { status }) };
}

/** Only an escalation has a reason, so going by it asks for them too. */
function narrowToEscalations(report: Report, reader: Reader, by: Group[]): Report {
  const narrowed = OF_ESCALATIONS.find(([general]) => general === report)?.[1];
  return narrowed && (reader.take(ESCALATION_WORDS) || by.includes("reason")) ? narrowed : report;
}

function isUnread(word: string): boolean {
  return isIn(word, "negation", "condition") || !(isFiller(word) || isIn(word, "report"));
}

function unreadIn({ rest }: Reader): string[] {
  return (rest.match(/[\p{L}\p{N}']+/gu) ?? []).filter(isUnread);
}

function takeTop(reader: Reader): number | undefined {
  return Number(reader.take(/(?<=\btop )\d{1,2}\b/)?.[0]) || undefined;
}

function stepOfTrend(period: ReportRequest["period"]): ReportRequest["per"] {
  const days = period ? DateTime.fromISO(period.to).diff(DateTime.fromISO(period.from), "days").days : 90;
  return days <= 45 ? "day" : "week";
}

/** Such a report is of how things stand, and needs no period. */
function isOfNow({ report, only }: ReportRequest): boolean {
  return report === "backlog" || report === "customers" || (!!only?.status && only.status !== "resolved");
}

/** Incidents and tickets have other groups and filters, so only the time carries over between them. */
function timeOf({ report, period, per }: ReportRequest): ReportRequest {
  return { report, period, per };
}

function incidentsRequest(reader: Reader, asked: Choices, previous: ReportRequest | null): ReportRequest {
  const top = takeTop(reader);
  const { isListed, status, charted, rest } = readIncidentWishes(reader.rest);
  reader.rest = rest;
  const period = asked.period ?? previous?.period;
  const isTrend = OVER_TIME.test(rest) && asked.by.length === 0;
  const step = asked.per ?? (isTrend ? stepOfTrend(period) : undefined);
  const groups = asked.by.length > 0 ? asked.by : (previous?.by ?? []);
  // A list has no steps, so asking for one ends the other.
  const isList = !step && (isListed || groups.includes("incident"));
  const others = groups.filter((group) => group !== "incident");
  return {
    report: "incidents",
    period,
    per: isList ? undefined : (step ?? previous?.per),
    by: isList ? ["incident", ...others] : others,
    only: { ...previous?.only, ...asked.only, ...(status && { status }) },
    top: top ?? previous?.top,
    charted: charted ?? previous?.charted,
  };
}

function withDefaults(request: ReportRequest, today: DateTime, isAllTime: boolean): ReportRequest {
  const { report, per } = request;
  const isAboutNow = isOfNow(request) && !per;
  // Whole steps, so that the first is not a short one.
  const stepsBack = { day: 29, week: 12, month: 11, quarter: 3, year: 2 };
  const from = per ? today.minus({ [per]: stepsBack[per] }).startOf(per) : today.minus({ days: 89 });
  return {
    ...request,
    period: isAllTime
      ? undefined
      : (request.period ?? (isAboutNow ? undefined : toPeriod([from, today], today))),
    ...(report === "top_customers" && { top: request.top ?? 10 }),
  };
}

/** The report that a question asks for, or `last` as the question changes it. Null when none fits. */
export function readRequest(
  question: string,
  last: ReportRequest | null,
  today: DateTime,
): { request: ReportRequest; ignored: string[] } | null {
  // The tag goes first, since it may be any word, such as "urgent" or "march".
  const { tag, rest: untagged } = takeTag(head(question, READ_LENGTH).toLowerCase().replaceAll("’", "'"));
  const [businessHours] = untagged.match(BUSINESS_HOURS) ?? [];
  const text = mendSlips(untagged.replace(BUSINESS_HOURS, "time").replace(WHICH_KINDS, "tickets by $1"));
  const { period, rest } = takePeriod(text, today);
  const reader = new Reader(rest);
  const isAllTime = reader.take(/\b(?:all[ -]time|ever|overall)\b/) !== null;
  const [, stepNamed, stepAdverb] = reader.take(STEP) ?? [];
  const step = (stepNamed ?? stepAdverb?.replace("dai", "day")) as ReportRequest["per"];
  const by = readGroups(reader);
  const only = { ...readFilters(reader), ...(tag && { tag }) };
  const followsIncidents = last?.report === "incidents";
  if (isAboutIncidents(reader.rest, followsIncidents)) {
    const request = incidentsRequest(
      reader,
      { period, per: step, by, only },
      followsIncidents ? last : last && timeOf(last),
    );
    const staysAllTime = followsIncidents && !request.period && !request.per;
    return {
      request: withDefaults(request, today, isAllTime || staysAllTime),
      ignored: [...(businessHours ? [businessHours] : []), ...unreadIn(reader)].slice(0, 8),
    };
  }

  const previous = followsIncidents ? timeOf(last) : last;
  const match = REPORTS.find(([, , words]) => reader.rest.search(words) >= 0);
  // In a follow-up, "only premium customers" does not ask for another report.
  const isNarrowing =
    OF_ESCALATIONS.some(([general]) => general === previous?.report) && /\b(?:only|just)\b/.test(reader.rest);
  const filters: Report[] =
    previous && !followsIncidents
      ? ["volume", "customers", ...(isNarrowing ? ["escalations" as const] : [])]
      : [];
  const named = match && !filters.includes(match[0]) ? match[0] : undefined;
  const general = named ?? previous?.report;
  if (!general) return null;
  const report = narrowToEscalations(general, reader, by);
  const top = takeTop(reader);
  if (match) reader.take(match[2]);
  if (!["backlog", "customers"].includes(report) && reader.take(IS_OPEN)) only.status = "unresolved";
  // "How many customers opened tickets" does not ask for a count of tickets.
  const miscounted =
    report === "customers"
      ? null
      : /(?<=how many |number of )(?:\w+ )?(customers|accounts|clients)\b/.exec(reader.rest)?.[1];
  reader.take(/(?<=\b(?:did|do|they)\b.{0,30})\bopen\b/);
  const status = report === "customers" ? reader.take(/\b(active|disabled)\b/)?.[1] : undefined;
  const isBare = !previous && by.length === 0 && !/\bhow many|count|number|total/.test(reader.rest);
  const isTrend = OVER_TIME.test(reader.rest) ? by.length === 0 : isBare && report === "volume";
  const isTime = report.endsWith("_time");

  const request = {
    report,
    period: period ?? previous?.period,
    per: step ?? previous?.per ?? (isTrend ? stepOfTrend(period) : undefined),
    by: by.length > 0 ? by : (previous?.by ?? (report === "backlog" && isBare ? ["status" as const] : [])),
    only: { ...previous?.only, ...only, ...(status && { status }) },
    top: top ?? previous?.top,
    ...(isTime && (businessHours || previous?.inBusinessHours) && { inBusinessHours: true }),
  };
  return {
    request: withDefaults(
      request,
      today,
      isAllTime || (previous !== null && !named && !request.period && !request.per),
    ),
    ignored: [
      ...(miscounted ? [`how many ${miscounted}`] : []),
      ...(businessHours && !isTime ? [businessHours] : []),
      ...unreadIn(reader),
    ].slice(0, 8),
  };
}

/** The groups to ask the tool for. A report that lists customers always goes by account. */
export function groupsOf({ report, by = [] }: ReportRequest): Group[] {
  return PER_ACCOUNT.includes(report) ? [...new Set<Group>(["account", ...by])] : by;
}

/** Names the period and every filter, so that a reader can see if one was missed. */
export function titleOf(request: ReportRequest): string {
  const { report, period, per, by: groups = [], only = {} } = request;
  const by = groups.filter((group) => group !== "account" || !PER_ACCOUNT.includes(report));
  const filters = Object.entries(only).flatMap(([group, value]) =>
    value ? `${group} ${group === "status" ? value.replace("_", " ") : value}` : [],
  );
  const name =
    report === "backlog" && period
      ? "Still unresolved, of tickets opened"
      : report === "incidents"
        ? "Incidents opened"
        : (REPORTS.find(([one]) => one === report)?.[1] ??
          OF_ESCALATIONS.find(([, one]) => one === report)?.[2]);
  const subject = [
    name,
    per && `per ${per}`,
    by.length > 0 && `by ${by.join(" and ")}`,
    filters.length > 0 && `(${filters.join(", ")})`,
  ];
  const when = period ? `${period.from} to ${period.to}` : isOfNow(request) ? "now" : "all time";
  return `${subject.filter(Boolean).join(" ")}, ${when}`;
}
