import type { Paged } from "./paged.ts";

export interface TopicRow {
  id: number;
  /** What `POST queue` takes, with `grant_topic` or `withdraw_topic`. */
  reference: string;
  name: string;
  isAutomatic: boolean;
  /** What the leads are asked about it. `key` is that of the decision. */
  question: { key: string; kind: "proposal" | "withdrawal" } | null;
  /** The record that counts now, in words. */
  figures: string;
  /** Of all time. */
  totals: { unchanged: number; edited: number; discarded: number; automatic: number };
}

/** `GET autonomy?page=N`: those that wait for a lead, then those that answer by themselves, then the busiest. */
export interface TopicPage extends Paged<TopicRow> {
  /** In words. */
  rule: string;
}
