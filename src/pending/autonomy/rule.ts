import { plural } from "../../domain/text.ts";
import { DAY_MS, HOUR_MS } from "../../infra/time.ts";

/** The policy may count no more drafts than this, and retention keeps as many of each topic. */
export const MOST_DRAFTS_COUNTED = 200;

/** The policy's `autonomy`. */
export interface AutonomyRule {
  propose: boolean;
  drafts: number;
  unchanged_percent: number;
  unhappy_customers: number;
  unhappy_percent: number;
  corrections: number;
  /** In milliseconds. */
  within: number;
}

export interface TopicRecord {
  /** These three are of its latest drafts since the last decision, as many as the rule counts. */
  unchanged: number;
  edited: number;
  discarded: number;
  /** These three are of the rule's period, since the last grant. Each customer counts once. */
  customers: number;
  unhappy: number;
  corrections: number;
}

export type Verdict = "earned" | "not yet" | "turned";

function draftsIn({ unchanged, edited, discarded }: TopicRecord): number {
  return unchanged + edited + discarded;
}

function unchangedNeeded({ drafts, unchanged_percent }: AutonomyRule): number {
  return Math.ceil((drafts * unchanged_percent) / 100);
}

export function judge(record: TopicRecord, rule: AutonomyRule): Verdict {
  const { unchanged, customers, unhappy, corrections } = record;
  const isDisliked = unhappy >= rule.unhappy_customers && unhappy * 100 >= rule.unhappy_percent * customers;
  if (isDisliked || corrections >= rule.corrections) return "turned";
  return draftsIn(record) >= rule.drafts && unchanged >= unchangedNeeded(rule) ? "earned" : "not yet";
}

function periodOf({ within }: AutonomyRule): string {
  return within % DAY_MS === 0 ? plural(within / DAY_MS, "day") : plural(Math.ceil(within / HOUR_MS), "hour");
}

function describeDrafts(record: TopicRecord): string {
  const { unchanged, edited, discarded } = record;
  if (draftsIn(record) === 0) return "No draft counts yet.";
  return `Of its last ${plural(draftsIn(record), "draft")}, staff sent ${unchanged} unchanged, edited ${edited} and discarded ${discarded}.`;
}

function describeComplaints({ customers, unhappy, corrections }: TopicRecord, rule: AutonomyRule): string {
  const complaints = [
    unhappy > 0 && `${unhappy} of ${plural(customers, "customer")} said “not helpful” or gave a bad rating`,
    corrections > 0 && `leads corrected ${plural(corrections, "answer")}`,
  ].filter(Boolean);
  return `Within ${periodOf(rule)}, ${complaints.join(", and ") || "no complaint or correction counts against it"}.`;
}

/** The figures that a verdict rests on. A topic that answers by itself has no drafts to count. */
export function describeRecord(record: TopicRecord, isAutomatic: boolean, rule: AutonomyRule): string {
  const complaints = describeComplaints(record, rule);
  return isAutomatic ? complaints : `${describeDrafts(record)} ${complaints}`;
}

export function describeRule(rule: AutonomyRule): string {
  const proposing = rule.propose
    ? `A topic is proposed to the leads when staff have sent ${unchangedNeeded(rule)} of its last ${plural(rule.drafts, "draft")} unchanged.`
    : "No topic is proposed, but a lead can let any answer by itself.";
  return (
    `${proposing} It goes back to drafts after ${plural(rule.corrections, "correction")} within ${periodOf(rule)}, ` +
    `or when ${rule.unhappy_customers} customers are unhappy and they are at least ${rule.unhappy_percent}% of those it answered.`
  );
}
