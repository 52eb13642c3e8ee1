import type { Mode } from "../../src/domain/modes.ts";
import type { Named } from "./inbox-types.ts";
import type { Paged } from "./paged.ts";

// What the server sends to the console's pages about the desk itself. Times are ISO 8601, and days are YYYY-MM-DD.

/** `GET desk` */
export interface DeskState {
  /** `by` is null for the command line. */
  pause: { since: string; by: string | null } | null;
  parts: ServicePart[];
}

export interface ServicePart {
  name: string;
  state: "working" | "failing" | "unused";
  /** What it does, or while it fails, what that means for people. */
  text: string;
  /** Both are null unless it fails. */
  cause: string | null;
  remedy: string | null;
}

/** `GET desk/work` */
export interface WaitingWork {
  messages: { count: number; since: string | null };
  posts: { count: number; since: string | null };
  /** Customers' messages with no answer and no ticket yet. */
  unanswered: number;
  /** The few that have waited longest. */
  oldest: { id: string; what: string; reason: string; at: string }[];
}

/** A row of `GET failures/list?page=N`. */
export interface Failure {
  /** What `POST failures` takes. */
  id: string;
  what: string;
  reason: string;
  at: string;
  mayRetry: boolean;
  conversationId: string | null;
  ticketId: number | null;
}

/** `GET failures/states?ids=m1,p2` gives one for each that is still on record. */
export interface FailureState extends Pick<Failure, "id" | "reason" | "at"> {
  status: "failed" | "pending" | "sent" | "answered" | "ended";
}

export interface TeamMember extends Named {
  platform: string;
  isAway: boolean;
  backAt: string | null;
  isOnCall: boolean;
  openTickets: number;
}

/** `GET team` */
export interface Team {
  members: TeamMember[];
  hasRota: boolean;
  zone: string;
  tomorrow: string;
}

export interface ChannelRow extends Named {
  platform: string;
  mode: Mode;
  isForStaff: boolean;
  account: { id: number; name: string } | null;
  /** The account whose name it bears. */
  proposed: { id: number; name: string } | null;
}

/** `GET channels/list?q=WORDS&page=N`. `unreachable` names the platforms that did not list theirs. */
export type ChannelPage = Paged<ChannelRow> & { unreachable: string[] };

export const PERIODS = {
  today: "Today",
  "7-days": "Last 7 days",
  "30-days": "Last 30 days",
  "this-month": "This month",
  "last-month": "Last month",
  "this-year": "This year",
};
export const USUAL_PERIOD = "30-days";

/** What `period`, or `from` and `to`, come to. Both days are part of it. */
export interface Period {
  from: string;
  to: string;
  zone: string;
}

/** `GET unanswered?period=…&page=N` */
export interface UnansweredPage
  extends Paged<{ id: string; question: string; variants: string[]; unanswered: number; unhelpful: number }> {
  period: Period;
  note: string | null;
}

export const REPORT_STEPS = { day: "By day", week: "By week", month: "By month", period: "Whole period" };
export const REPORT_GROUPS = {
  priority: "Priority",
  status: "Status",
  assignee: "Assignee",
  account: "Account",
  tier: "Tier",
  topic: "Topic",
  tag: "Tag",
  reason: "Reason for escalating",
  platform: "Platform",
};

export type ReportStep = keyof typeof REPORT_STEPS;
export type ReportGroup = keyof typeof REPORT_GROUPS;

/** `GET reports/view?period=…&per=…&by=…`. `note` says why `per` is not the one asked for. */
export interface ReportView {
  period: Period;
  per: ReportStep;
  note: string | null;
  reports: { name: string; title: string; fileName: string }[];
}

/** `GET reports/NAME`, with the same query. */
export interface Figures {
  /** How it is grouped, such as "By week and priority". */
  grouping: string;
  /** With a `step`, the labels are the days on which the steps begin. */
  across: { name: string; labels: string[]; step: Exclude<ReportStep, "period"> | null };
  split: { name: string; labels: string[] } | null;
  /** `values` has a list for each label of `split`, or just one, with a figure for each label of `across`. */
  measures: { name: string; isDrawn: boolean; values: (number | null)[][] }[];
  shape: "stacked" | "beside" | "lines";
  notes: string[];
}

/** `GET reports/NAME/total?period=…`: what the report draws, for the whole period. Null when there is nothing to measure. */
export interface ReportTotal {
  total: number | null;
}
