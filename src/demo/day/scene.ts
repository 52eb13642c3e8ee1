import type { Person } from "../../domain/people.ts";
import type { TicketEdit } from "../../tickets/handling.ts";

/** What a member of staff does to the ticket in hand, which is the last that the scene took up or opened. */
export type StaffStep = { by: Person } & (
  | { replies: string }
  | { notes: string }
  | { sets: Omit<TicketEdit, "ticketId" | "snoozedUntil"> }
  | { snoozesFor: number }
  | { resolves: true }
  | { asksApproval: { tool: string; args: Record<string, unknown>; reason: string } }
);

/** What the visitor does in the web chat. `{ticket}` stands for the number of the ticket in hand. */
export type VisitorStep = { says: string } | { presses: string };

/** `takesUp` is the issue of one of the sample data's unresolved tickets. `ago` counts back from the demo's opening. */
export type Step = { ago: number } & (StaffStep | VisitorStep | { takesUp: string });

/** One visitor's chat, and all that staff did about it. */
export interface Scene {
  /** A customer's id, or any name for a guest. */
  who: number | string;
  steps: Step[];
}

export function visitorIn({ who }: Scene): string {
  return typeof who === "number" ? `customer-${who}` : `guest-sample-${who}`;
}
