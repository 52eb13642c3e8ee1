import type { Intent } from "../domain/intent.ts";
import type { Address } from "../domain/people.ts";
import type { Priority, WaitingOn } from "../domain/records.ts";
import type { HandoffReason } from "../domain/turn.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import type { Actor } from "./actor.ts";
import type { Escalation, Owner, Rating, TicketState } from "./ticket.ts";

export type Deadline = "first_response" | "next_response" | "resolution";

/** How a ticket is resolved. */
export interface Closing {
  notify: boolean;
  isAbandoned: boolean;
  isDismissed?: boolean;
  mergedInto?: number;
}

/** One change to a ticket. `words` are a person's own, and are stored apart from the rest so that they can be erased. */
export type TicketChange =
  | { type: "opened" }
  /** It gets its card and its clocks. */
  | { type: "tracked" }
  /** `isReport` when the asker, or the bot for them, put it on this ticket. Otherwise they only wrote in its chat. */
  | {
      type: "asker_wrote";
      words: string;
      isReport: boolean;
      expectsAnswer: boolean;
      isBystander?: boolean;
      /** They ask for news, and the owner is nudged. */
      isChase?: boolean;
      topic?: string;
    }
  /** Staff's words that are sent to nobody. `isUnsent` when they were meant to be. */
  | { type: "commented"; words: string; isInternal: boolean; isUnsent?: boolean; fileIds?: string[] }
  /** `postIds` has each recipient's post. It is empty when staff wrote in the conversation themselves. */
  | {
      type: "replied";
      words: string;
      participantIds: string[];
      postIds: string[];
      isInternal: boolean;
      privateTo: Address | null;
      fileIds?: string[];
    }
  | { type: "reply_delivered"; participantId: string }
  /** `words` is the platform's reason. */
  | {
      type: "reply_failed";
      what: "reply" | "file" | "reminder";
      participantId: string;
      writer: Address | null;
      words: string;
    }
  /** A turn's tool asked for it. The turn escalates when it commits. */
  | { type: "escalation_requested"; words: string }
  | { type: "escalated"; escalation: Escalation; intents: Intent[]; words: string; tried: string }
  /** `words` is empty when the ticket has them already. */
  | { type: "escalated_again"; reason: HandoffReason; words: string }
  | { type: "claimed"; owner: Owner }
  /** `isAutomatic` when the policy chose the owner. */
  | { type: "assigned"; owner: Owner; isAutomatic?: boolean }
  | { type: "unassigned" }
  | { type: "handed_back"; owner: Owner }
  | { type: "tagged"; added: string[]; removed: string[] }
  /** The asker's next few words have become part of its issue. */
  | { type: "continued" }
  /** It has taken over another ticket's askers, and any response that they were owed. `words` are that ticket's issue. */
  | { type: "absorbed"; ticketId: number; words: string; owedSince: Date | null }
  /** The platform has said what one of its askers is called. */
  | { type: "asker_named" }
  /** A web chat's guest has signed in, or their link has ended. */
  | { type: "replies_moved"; to: "signed_in" | "guest" }
  | { type: "priority_set"; priority: Priority }
  | { type: "status_set"; status: "open" | "in_progress" }
  | { type: "waiting_on_set"; waitingOn: WaitingOn; snoozedUntil: Date | null }
  | { type: "snooze_ended" }
  | { type: "nudged" }
  | { type: "deadline_near"; deadline: Deadline }
  | { type: "deadline_missed"; deadline: Deadline }
  | ({ type: "resolved"; by: Owner | null } & Closing)
  /** It is escalated again if it was when it was resolved. With `keepsClaim`, its owner has it as before. */
  | { type: "reopened"; escalation: Escalation | null; keepsClaim?: boolean }
  | { type: "rated"; rating: Rating }
  /** An import has rewritten these columns, which no other command changes. */
  | { type: "imported"; fields: string[] }
  | { type: "linked"; customerId: number }
  | { type: "incident_linked"; incidentId: number }
  | { type: "incident_unlinked"; incidentId: number }
  /** `postIds` is empty when the words are part of the bot's reply, or the ticket has no thread of its own. */
  | { type: "incident_update_sent"; words: string; postIds: string[]; endsIncident: boolean }
  /** Staff have confirmed an issue for a tracker, which has yet to create it. */
  | { type: "issue_requested" }
  | { type: "issue_filed"; key: string; url: string; filer: Address | null }
  | { type: "issue_linked"; key: string }
  /** `key` is null for an issue that was still to be filed. */
  | { type: "issue_unlinked"; key: string | null }
  /** `words` is the tracker's reason for refusing to file it. */
  | { type: "issue_failed"; words: string; filer: Address | null }
  | { type: "issue_changed"; key: string; stateName: string; isOpenAgain: boolean; linkedBy: Address | null }
  | { type: "issue_commented"; words: string }
  /** `words` is the reply that is suggested, and is empty if there is none. */
  | {
      type: "issue_ended";
      key: string;
      how: "done" | "cancelled" | "gone";
      stateName: string;
      linkedBy: Address | null;
      /** The keys of the ticket's other issues that are still open. */
      unfinished: string[];
      words: string;
    };

export type ChangeOf<Type extends TicketChange["type"]> = Extract<TicketChange, { type: Type }>;

export type TicketEvent = TicketChange & {
  /** Grows with each of a ticket's events. */
  sequence: string;
  isVisibleToCustomer: boolean;
};

/** What one command did to one ticket. */
export interface TicketUpdate {
  actor: Actor;
  before: TicketState;
  ticket: TicketState;
  events: TicketEvent[];
}

/** It runs in the command's transaction, with the ticket locked, and reaches outside only through the outbox. */
export type TicketSubscriber = (tx: Transaction, update: TicketUpdate) => Promise<void>;

export function findEvent<Type extends TicketChange["type"]>(
  { events }: Pick<TicketUpdate, "events">,
  type: Type,
): ChangeOf<Type> | undefined {
  return (events as TicketChange[]).find((event): event is ChangeOf<Type> => event.type === type);
}
