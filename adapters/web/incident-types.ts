import type { TicketRow } from "./inbox-types.ts";
import type { PagePart } from "./page-types.ts";
import type { Paged } from "./paged.ts";

// What the console's pages about incidents and the server say to each other. Times are ISO 8601.

/** `GET incidents/counts` */
export interface IncidentCounts {
  open: number;
  proposed: number;
}

export interface IncidentRow {
  id: number;
  title: string;
  openedAt: string;
  resolvedAt: string | null;
  ticketCount: number;
}

export interface IncidentProposal {
  id: number;
  /** Such as "3 customers reported what looks like one problem." */
  text: string;
  at: string;
  /** The first few of `ticketCount`. */
  tickets: TicketRow[];
  ticketCount: number;
}

/** An update or an announcement that a lead has sent. */
export interface SentWords {
  id: string;
  kind: "update" | "resolution" | "announcement";
  /** Whom an announcement was for, as the lead wrote it. */
  audience: string | null;
  body: PagePart[];
  sentBy: string;
  sentAt: string;
  /** The next three are among these. */
  recipients: number;
  reached: number;
  waiting: number;
  failed: number;
}

/** `GET incidents?past=N&announcements=N`, with a page of each. */
export interface IncidentOverview {
  proposals: IncidentProposal[];
  open: IncidentRow[];
  past: Paged<IncidentRow>;
  announcements: Paged<SentWords>;
}

/** `GET incidents/ID?page=N`, with that page of its tickets. */
export interface IncidentDetail extends IncidentRow {
  openedBy: string;
  tickets: Paged<TicketRow>;
  /** The latest first. */
  updates: SentWords[];
}

/** What `POST incidents/previews` is given, beside its `key` and the `text`. */
export type BroadcastTarget =
  { kind: "update" | "resolution"; incidentId: number } | { kind: "announcement"; audience: string };

/** Its answer. Nothing is sent until `POST incidents` names the `id` with `send_broadcast`. */
export interface BroadcastPreview {
  id: string;
  summary: string;
  body: PagePart[];
  recipients: string[];
  warnings: string[];
  /** For the button that goes ahead. */
  label: string;
}

/** The answer of `POST incidents`. */
export interface IncidentReceipt {
  text: string;
  /** Of the incident that was opened. */
  incidentId?: number;
}
