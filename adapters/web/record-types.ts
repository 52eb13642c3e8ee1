import type { TraceStep } from "../../src/domain/turn.ts";
import type { Named } from "./inbox-types.ts";
import type { FileLink, PagePart } from "./page-types.ts";
import type { Paged } from "./paged.ts";

// What the search, an account's page and a conversation's page are sent. Times are ISO 8601.

export const GROUPS = ["customers", "contacts", "tickets", "conversations"] as const;

export type Group = (typeof GROUPS)[number];

export interface AccountName {
  id: number;
  name: string;
}

interface Match {
  /** The search was its id, its address or its whole name. */
  isExact: boolean;
  /** Why it was found, where the rest of the row does not show that. */
  why: string | null;
}

/** The part of a message or a note that shows the words sought. */
export interface Quotation {
  author: string;
  text: string;
  at: string;
}

export interface FoundCustomer extends AccountName, Match {
  company: string | null;
  email: string | null;
  phone: string | null;
  tier: string;
  isDisabled: boolean;
}

export interface FoundContact extends Match {
  id: number;
  name: string | null;
  email: string | null;
  phone: string | null;
  account: AccountName;
}

export interface FoundTicket extends Match {
  id: number;
  subject: string;
  asker: string | null;
  account: (AccountName & { company: string | null }) | null;
  /** Such as "Waiting on us". */
  state: string;
  isResolved: boolean;
  isUrgent: boolean;
  openedAt: string;
  said: Quotation | null;
}

export interface FoundConversation extends Match {
  id: string;
  startedBy: string;
  /** Such as "#billing in Slack". */
  where: string;
  lastAt: string;
  /** The message that was found, or else the latest. Null when none is kept. */
  said: Quotation | null;
}

/** `GET records/search?q=WORDS` has the first few of each group. With `in=GROUP&page=N`, it has a page of that one. */
export interface Findings {
  customers?: Paged<FoundCustomer>;
  contacts?: Paged<FoundContact>;
  tickets?: Paged<FoundTicket>;
  conversations?: Paged<FoundConversation>;
}

/** `GET records/accounts/ID`. Its `contacts`, `tickets` and `conversations` are paged below that address. */
export interface Account extends Omit<FoundCustomer, keyof Match> {
  externalId: string | null;
  createdAt: string;
  /** `id` is null for an owner who is not among the colleagues. */
  owner: { id: string | null; name: string } | null;
  colleagues: Named[];
  domains: string[];
  tags: string[];
  channels: Named[];
  /** The changes to it that wait for a lead. */
  approvals: { id: string; text: string; changesStatus: boolean }[];
}

/** What `POST records/accounts/ID` says of a change that has become an approval. */
export const AWAITS_LEAD = "A lead must approve this. Nothing changes until then.";

export interface ConversationEntry {
  id: string;
  at: string;
  author: string;
  from: "asker" | "staff" | "bot";
  body: PagePart[];
  files: FileLink[];
  /** Why a message had no answer here, or why a post has not arrived. */
  remark: string | null;
  hasFailed: boolean;
  trace: TraceStep[] | null;
}

/** `GET records/conversations?name=ID_OR_KEY&before=CURSOR` */
export interface ConversationPage {
  id: string;
  startedBy: string;
  startedAt: string;
  where: string;
  /** To the same place on its platform. */
  url: string | null;
  account: AccountName | null;
  /** The latest few. */
  tickets: Paged<FoundTicket>;
  /** Oldest first. */
  entries: ConversationEntry[];
  /** The cursor for the entries before these. */
  earlier: string | null;
}
