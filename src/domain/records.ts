export const CUSTOMER_STATUSES = ["active", "disabled"] as const;
export const TICKET_STATUSES = ["open", "in_progress", "resolved"] as const;
export const PRIORITIES = ["low", "medium", "high"] as const;

/** Whose turn it is. A third party is anyone else, such as a supplier or another team. */
export const WAITING_ON = ["us", "customer", "third_party", "snoozed"] as const;

export type WaitingOn = (typeof WAITING_ON)[number];
export type CustomerStatus = (typeof CUSTOMER_STATUSES)[number];
export type TicketStatus = (typeof TICKET_STATUSES)[number];
export type Priority = (typeof PRIORITIES)[number];

export function isHigher(priority: Priority, than: Priority): boolean {
  return PRIORITIES.indexOf(priority) > PRIORITIES.indexOf(than);
}

// Field names are those of the MCP tools. Optional ones are left out for all but staff.

/** One of an account's people. */
export interface Contact {
  id: number;
  customer_id: number;
  name: string | null;
  email: string | null;
  phone: string | null;
  external_id: string | null;
}

export interface Customer {
  id: number;
  name: string;
  email: string | null;
  phone: string | null;
  company: string | null;
  tier: string;
  status: CustomerStatus;
  external_id?: string | null;
  /** The colleague who looks after the account: a chat address, a name or an email address. */
  owner?: string | null;
  /** Only a look-up of one customer has these three. `contacts` may be the first few of `contact_count`. */
  domains?: string[];
  contacts?: Contact[];
  contact_count?: number;
  created_at: string;
  updated_at: string;
}

export interface HistoryEntry {
  kind: "opened" | "comment" | "message" | "changed" | "escalated";
  text: string;
  at: string;
  author?: string | null;
  internal?: boolean;
}

export interface Ticket {
  id: number;
  customer_id: number | null;
  customer_name: string | null;
  issue: string;
  status: TicketStatus;
  priority: Priority;
  assignee?: string | null;
  assignee_name?: string | null;
  /** Since when it has waited on us. */
  waiting_since?: string | null;
  conversation_id?: string | null;
  waiting_on?: WaitingOn;
  snoozed_until?: string | null;
  respond_by?: string | null;
  resolve_by?: string | null;
  tags?: string[];
  merged_into?: number | null;
  created_at: string;
  updated_at: string;
  resolved_at: string | null;
  history?: HistoryEntry[];
}

/** The fields of `wanted` that differ from `current`. */
export function changedFields<Fields extends object>(
  current: object,
  wanted: Fields,
): (keyof Fields & string)[] {
  const before = new Map(Object.entries(current));
  return Object.entries(wanted)
    .filter(([field, value]) => value !== undefined && value !== before.get(field))
    .map(([field]) => field as keyof Fields & string);
}
