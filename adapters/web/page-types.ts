import type { WaitingOn } from "../../src/domain/records.ts";
import type { ReplyPart } from "../../src/domain/reply.ts";
import type { Entry } from "../../src/domain/web.ts";

// What the server sends to the pages in `browser/`.

export type Markup = string | { tag: string; href?: string; children: Markup[] };
export type PagePart = Exclude<ReplyPart, { type: "markdown" }> | { type: "markup"; markup: Markup };

export type { FileLink } from "../../src/domain/files.ts";

/** What an upload is answered with. A message then names it by its id. */
export interface Upload {
  id: string;
  name: string;
  bytes: number;
}

export interface PageEntry extends Omit<Entry, "body"> {
  /** For staff. */
  senderName?: string | undefined;
  body: PagePart[];
}

export interface QueueRecipient {
  /** What a reply to them names. */
  id: string;
  name: string;
  /** Who can read it there. */
  where: string;
  conversationId: string;
  /** Says that the last reply has not arrived. */
  problem: string | null;
  hasFailed: boolean;
}

export interface QueueItem {
  /** The escalation's number while it is escalated. Only `ticketId` stays the same. */
  id: string;
  title: string;
  asker: string;
  standing: string;
  isGuest: boolean;
  reason: string;
  ticketId: number;
  customerId: number | null;
  request: string;
  priority: string;
  owner: string | null;
  isMine: boolean;
  isClaimed: boolean;
  isEscalated: boolean;
  isResolved: boolean;
  mayHandBack: boolean;
  waitingOn: WaitingOn;
  snoozedUntil: string | null;
  recipients: QueueRecipient[];
  tier: string | null;
  /** What the asker wrote last, if staff have not replied since. */
  unanswered: string | null;
  /** The deadline that comes next. It rests while the customer has the turn. Null only for a ticket outside the queue. */
  due: { what: string; at: string; isResting: boolean } | null;
  brief: { summary: string; suggestedReply: string } | null;
  conversationId: string | null;
}

/** What waits in the queue beside tickets. */
export interface Decisions {
  /** `begun` is a decision that was cut short. It can be finished, but not changed. */
  approvals: { id: string; text: string; begun: "approve" | "decline" | null }[];
  drafts: { id: string; asker: string; request: string; answer: string }[];
}

/** A table in the console. */
export interface Listing {
  title: string;
  columns: string[];
  /** `opens` is the page that a row leads to, and `id` is what its control acts on. */
  rows: { cells: string[]; opens?: string; id?: string }[];
  /** Where a chart of it is. */
  chart?: string;
}

export interface DemoSetUp {
  model: string | null;
  people: { as: string; label: string; examples: string[] }[];
}
