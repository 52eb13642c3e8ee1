import type { LeadsDecision } from "../../domain/approvals.ts";
import type { Mode } from "../../domain/modes.ts";
import type { Address } from "../../domain/people.ts";
import type { WaitingOn } from "../../domain/records.ts";
import type { Addressing } from "../../tickets/recipients.ts";

/** What changes a ticket's fields. `who`, `priority` and `until` are as they were typed. */
export type TicketEditAction =
  | { name: "assign_to"; who: string; mentions?: Address[] | undefined }
  | { name: "unassign" | "unsnooze" }
  | { name: "priority"; priority: string }
  | { name: "note"; text: string; uploadIds?: string[] }
  | { name: "tag" | "untag"; tags: string }
  | { name: "waiting"; waitingOn: Exclude<WaitingOn, "snoozed"> }
  /** On someone who is given by name. */
  | { name: "waiting_for"; who: string }
  | { name: "snooze"; forMs: number }
  | { name: "snooze_until"; until: string }
  | { name: "merge"; intoId: number };

export interface ReplyAction {
  name: "reply";
  text: string;
  to: Addressing;
  /** The same words with their formatting, if they have any. */
  markdown?: string | null;
  /** The parts of the message that could not be read, and so are not sent. */
  unread?: string[];
  /** A quotation stands before the command. It may be of private talk, and so is not sent. */
  followsQuotation?: boolean;
  /** Files that were uploaded in the console. In a chat, they are the message's. */
  uploadIds?: string[];
}

/** What can be done to a ticket by a button, in words, or in the console. */
export type TicketAction =
  | TicketEditAction
  | { name: "claim" | "assign" | "resolve" | "dismiss" | "hand_back" | "reopen" | "rate_good" | "rate_bad" }
  /** In a chat, the graph's tool does this. */
  | { name: "escalate" }
  | ReplyAction
  | { name: "link_customer"; text: string; participantId: string | null };

/** With no number, it is for the ticket of the card or conversation that it is typed in. */
export type TypedTicketAction = TicketAction & { ticketId: number | null };

export type TeamCommand =
  | { name: "away"; who: string; until: string | undefined; beginsLater?: true }
  | { name: "back"; who: string }
  | { name: "team" };

/** `account` is an id, a name or an address, as it was typed. */
export type AccountCommand = { account: string } & (
  | { name: "account_owner"; who: string }
  | { name: "add_domain" | "remove_domain"; domain: string }
  | { name: "add_contact"; contact: string }
  | { name: "tag_account" | "untag_account"; tags: string }
  | { name: "link_channel" }
);

export type DeskCommand =
  | { name: "approvals" }
  /** `about` and `topic` are a number, or words of a name, as they were typed. */
  | { name: "autonomy"; about: string | undefined }
  | { name: "grant_topic" | "withdraw_topic"; topic: string }
  | { name: "console" }
  | { name: "help" }
  | { name: "queue"; only: string | undefined }
  | { name: "mode"; mode: Mode; isEverywhere?: boolean }
  | { name: "pause"; paused: boolean };

/** Something that is typed to the desk. Anything else is for the graph. */
export type Command =
  | TypedTicketAction
  | TeamCommand
  | AccountCommand
  | DeskCommand
  | ({ name: "approval"; saysMore?: boolean } & LeadsDecision);

/** The ways to write a command, as patterns with named groups, and the command that a match gives. Null passes the words on. */
export type Form = [patterns: string[], read: (groups: Record<string, string | undefined>) => Command | null];
