export type Cell = string | number | boolean | null;
export type Row = Record<string, Cell>;

/** The fields of a query's result. Dates and times are text, in `time_zone`. */
export interface Rows {
  columns: string[];
  data: Row[];
  /** The query has more rows than these. */
  truncated: boolean;
  time_zone: string;
}

export interface TableSummary {
  name: string;
  description: string | null;
}

export const REPORTS = [
  "volume",
  "resolved",
  "backlog",
  "resolution_time",
  "top_customers",
  "ticket_response_time",
  "ticket_missed_deadlines",
  "ticket_ratings",
  "customers_with_missed_deadlines",
  // These four count escalations alone.
  "escalations",
  "response_time",
  "missed_deadlines",
  "ratings",
  "outcomes",
  "customers",
  "model_use",
  "incidents",
] as const;
export const STEPS = ["day", "week", "month", "quarter", "year"] as const;
export const GROUPS = [
  "priority",
  "status",
  "assignee",
  "tier",
  "customer",
  "reason",
  "platform",
  "account",
  "topic",
  "tag",
  "incident",
] as const;

/** One of the built-in reports, which need no model. */
export interface ReportRequest {
  report: (typeof REPORTS)[number];
  /** The first and the last day, as YYYY-MM-DD. */
  period?: { from: string; to: string } | undefined;
  per?: (typeof STEPS)[number] | undefined;
  by?: (typeof GROUPS)[number][] | undefined;
  only?: { [Group in "priority" | "status" | "tier" | "tag"]?: string | undefined } | undefined;
  top?: number | undefined;
}

/** Keeps what was worked out for a question until the end of its day, since its SQL may hold dates. */
export interface QueryMemory {
  recall<Plan>(question: string): Promise<Plan | null>;
  remember(question: string, plan: object): Promise<void>;
}

/** What models cost. Each price is for a million tokens. */
export interface Prices {
  currency: string;
  models: Record<string, { input: number; output: number }>;
}
