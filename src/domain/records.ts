export const CUSTOMER_STATUSES = ["active", "disabled"] as const;
export const TICKET_STATUSES = ["open", "in_progress", "resolved"] as const;
export const PRIORITIES = ["low", "medium", "high"] as const;

export type CustomerStatus = (typeof CUSTOMER_STATUSES)[number];
export type TicketStatus = (typeof TICKET_STATUSES)[number];
export type Priority = (typeof PRIORITIES)[number];

// Field names are those of the MCP tools. Optional ones are left out for all but staff.

export interface Customer {
  id: number;
  name: string;
  email: string | null;
  phone: string | null;
  company: string | null;
  tier: string;
  status: CustomerStatus;
  external_id?: string | null;
  created_at: string;
  updated_at: string;
}

export interface TicketEvent {
  kind: "opened" | "comment" | "changed" | "escalated";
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
  conversation_id?: string | null;
  created_at: string;
  updated_at: string;
  resolved_at: string | null;
  history?: TicketEvent[];
}
