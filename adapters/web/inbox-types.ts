import type { Priority, WaitingOn } from "../../src/domain/records.ts";
import type { TraceStep } from "../../src/domain/turn.ts";
import type { TicketIssues } from "./issue-types.ts";
import type { FileLink, PageEntry, PagePart } from "./page-types.ts";

// What the console's inbox and the server say to each other. Times are ISO 8601, and names are as people say them.

export const VIEWS = ["mine", "unassigned", "waiting", "due", "snoozed", "all"] as const;
export const SORTS = ["pressing", "newest", "oldest", "updated", "priority"] as const;
export const STATUSES = ["open", "resolved", "any"] as const;

export type View = (typeof VIEWS)[number];

export interface Named {
  id: string;
  name: string;
}

/** The query of `GET inbox`. `assignee` is a colleague's id, or `nobody`. Pages count from 1. */
export interface InboxQuery {
  view: View;
  status: (typeof STATUSES)[number];
  sort: (typeof SORTS)[number];
  page: number;
  account?: number | undefined;
  tag?: string | undefined;
  priority?: Priority | undefined;
  assignee?: string | undefined;
}

export interface TicketRow {
  id: number;
  /** An action names the version that its sender saw. */
  version: string;
  /** The start of the request, on one line. */
  subject: string;
  asker: string | null;
  account: { id: number; name: string; company: string | null; tier: string } | null;
  priority: Priority;
  owner: Named | null;
  isClaimed: boolean;
  isEscalated: boolean;
  isResolved: boolean;
  waitingOn: WaitingOn;
  snoozedUntil: string | null;
  /** The deadline that comes next. Null while none runs. */
  due: { what: "Respond" | "Resolve"; at: string } | null;
  tags: string[];
  /** An asker has written, and no reply has reached them since. */
  awaitsReply: boolean;
  /** The start of the asker's latest message, on one line, if no reply has followed it. It may be the request. Null once resolved. */
  unanswered: { text: string; at: string } | null;
  hasFailedReply: boolean;
  openedAt: string;
  updatedAt: string;
}

/** `GET inbox` */
export interface InboxPage {
  rows: TicketRow[];
  total: number;
  /** The last page, if the one asked for is past it. */
  page: number;
  pageSize: number;
  /** The name of the account that the query is narrowed to. */
  accountName: string | null;
}

/** `GET inbox/counts`: each view's open tickets, the approvals and drafts, and how many of all those need someone now. */
export type InboxCounts = Record<View | "decisions" | "needSomeone", number>;

/** `GET inbox/choices`: what the filters and a ticket's fields offer. */
export interface InboxChoices {
  colleagues: (Named & { isAway: boolean })[];
  /** For the filter: the colleagues, and anyone else who owns an open ticket. */
  assignees: Named[];
  tags: string[];
}

/** `GET inbox/tickets/ID` */
export interface TicketDetail extends TicketRow {
  /** Why it was escalated. */
  reason: string | null;
  mergedInto: number | null;
  mayHandBack: boolean;
  mayDismiss: boolean;
  /** Those who can be linked to an account, each once, by the id of their part in the ticket. */
  guests: Named[];
  rating: "good" | "bad" | null;
  /** The model's. `suggestedReply` is empty once it no longer fits. */
  brief: { summary: string; suggestedReply: string } | null;
  /** Whom a reply can go to. `where` says who can read it there. */
  recipients: (Named & { where: string })[];
  conversationIds: string[];
  /** Null for a ticket of no account. */
  customer: AccountSummary | null;
  /** Its open incident, or else the last that it was in. */
  incident: { id: number; title: string; isResolved: boolean } | null;
  openIncidents: { id: number; title: string }[];
  issues: TicketIssues;
  /** The latest other tickets of the account, or of the guest. */
  others: {
    rows: Pick<TicketRow, "id" | "version" | "subject" | "isResolved" | "openedAt">[];
    total: number;
  };
}

export interface AccountSummary {
  id: number;
  name: string;
  company: string | null;
  email: string | null;
  phone: string | null;
  tier: string;
  isDisabled: boolean;
  owner: string | null;
  /** The first few. */
  contacts: { name: string; email: string | null }[];
  contactCount: number;
}

export interface Delivery {
  to: string;
  state: "sending" | "delivered" | "failed";
  problem: string | null;
  /** What `POST failures` takes to try it again. */
  retryIds: string[];
}

export type TimelineEntry = { id: string; at: string } & (
  | { kind: "message"; author: string; body: PagePart[]; files: FileLink[] }
  | { kind: "bot"; body: PagePart[]; file: PageEntry["file"]; trace: TraceStep[] | null }
  | {
      kind: "reply";
      author: string;
      body: PagePart[];
      files: FileLink[];
      deliveries: Delivery[];
      isIncidentUpdate?: true;
    }
  | { kind: "note"; author: string; body: PagePart[]; files: FileLink[]; isInternal: boolean }
  /** `text` is a whole sentence, such as "Ada set the priority to high". `until` is a time that ends it. */
  | { kind: "event"; text: string; until: string | null }
);

/** `GET inbox/tickets/ID/timeline?before=CURSOR`: what was said and done, oldest first. */
export interface Timeline {
  entries: TimelineEntry[];
  /** The cursor for the entries before these. */
  earlier: string | null;
}

export type InboxAction =
  | { name: "claim" | "resolve" | "reopen" | "dismiss" | "hand_back" | "escalate" | "unsnooze" }
  /** `to` is a recipient's id, or `all`. `files` are the ids of uploads. */
  | { name: "reply"; text: string; to: string; files: string[] }
  | { name: "note"; text: string; files: string[] }
  | { name: "assign"; to: string | null }
  | { name: "priority"; priority: Priority }
  | { name: "tag" | "untag"; tags: string }
  | { name: "waiting"; waitingOn: Exclude<WaitingOn, "snoozed"> }
  /** A time, or words such as "2d" and "Tuesday". */
  | { name: "snooze"; until: string }
  | { name: "merge"; into: number }
  /** `guest` is an id from the ticket's `guests`. It is needed when there are several. */
  | { name: "link_customer"; customerId: number; guest?: string | undefined };

/** `POST inbox/actions`. A request that is sent again with its key does nothing again. */
export interface ActionRequest {
  key: string;
  /** A reply or a note takes one. */
  tickets: Pick<TicketRow, "id" | "version">[];
  action: InboxAction;
  /** The sender has been asked, and means to act on a ticket that a colleague has claimed. */
  isConfirmed?: boolean | undefined;
}

/** One for each ticket. With `changed`, the text says what someone else did. With `unconfirmed`, it is the question to ask. */
export interface ActionResult {
  id: number;
  status: "done" | "refused" | "changed" | "unconfirmed";
  text: string;
  /** The ticket's version afterwards. */
  version: string;
}

/** `GET inbox/decisions/KEY`. One that has been decided has an `outcome`. */
export type Decision = {
  /** `approval-7`, `draft-12` or `topic-3` */
  key: string;
  /** What `POST queue` takes. */
  id: string;
  asker: string;
  askedAt: string;
  conversationId: string | null;
  outcome: string | null;
} & (
  | {
      kind: "approval";
      /** Such as "Disable the account of Gil Novak". */
      title: string;
      /** The lines of the question that the asker was shown, if it was put in words. */
      words: string[];
      account: { id: number; name: string } | null;
      changes: { field: string; from: string | null; to: string }[];
      reason: string | null;
      /** What the lead who declined it wrote for the asker. */
      declineReason: string | null;
      expiresAt: string;
      /** A decision that was cut short. It can be finished, but not changed. */
      begun: "approve" | "decline" | null;
    }
  | {
      kind: "draft";
      title: string;
      request: string;
      answer: string;
      warning: string | null;
      isEdited: boolean;
    }
  /** Whether a topic may answer without a draft. */
  | { kind: "topic"; title: string; figures: string; isWithdrawal: boolean }
);

/** `GET inbox/decisions?page=N`: those that wait, oldest first. */
export interface DecisionPage extends Pick<InboxPage, "total" | "page" | "pageSize"> {
  rows: Pick<Decision, "key" | "kind" | "title" | "asker" | "askedAt">[];
}
