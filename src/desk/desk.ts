import type { Adapters } from "../domain/adapter.ts";
import type { Content, IncomingMessage, Place } from "../domain/message.ts";
import type { Address, Caller, Person } from "../domain/people.ts";
import type { Post } from "../domain/post.ts";
import type { Customer, Priority, Ticket, TicketStatus } from "../domain/records.ts";
import type { Reply } from "../domain/reply.ts";
import type { ToolArguments } from "../domain/tools.ts";
import type { Wording } from "../domain/wording.ts";
import type { Log } from "../infra/log.ts";
import type { Database, Sql, Transaction } from "../infra/postgres/database.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import type { Identity } from "../people/identity.ts";
import type { Roster } from "../people/roster.ts";
import { audit } from "../tools/audit.ts";
import type { Policy } from "./policy/schema.ts";

export interface TicketChange {
  status?: TicketStatus;
  priority?: Priority;
  assignee?: string;
  /** Goes in the ticket's history. */
  note: string;
  internal: boolean;
}

/** The desk's own way to the records, outside any asker's rights. */
export interface Records {
  customer(sql: Sql, id: number): Promise<Customer | null>;
  customerByEmail(sql: Sql, email: string): Promise<Customer | null>;
  /** The ids of all who have this address. */
  customersWithEmail(sql: Sql, email: string): Promise<number[]>;
  searchCustomers(sql: Sql, query: string): Promise<Customer[]>;
  ticket(sql: Sql, id: number): Promise<Ticket | null>;
  recentTickets(sql: Sql, customerId: number): Promise<Ticket[]>;
  changeTicket(sql: Transaction, id: number, by: Person, change: TicketChange): Promise<void>;
  adoptGuestTickets(sql: Sql, requester: Address, customerId: number): Promise<void>;
}

/** What every part of the desk works with. */
export interface Desk {
  db: Database;
  outbox: Outbox;
  policy: Policy;
  wording: Wording;
  roster: Roster;
  adapters: Adapters;
  identity: Identity;
  records: Records;
  log: Log;
  publicUrl: string;
}

/** One transaction. What the desk decides and what it says about it are stored together, or not at all. */
export interface Work {
  sql: Transaction;
  /** Puts a post in the outbox and returns its id. */
  post(post: Post): Promise<string>;
  /** Drops the bot's unsent answers in these conversations, but not its notices of things done. */
  dropAnswers(conversationIds: string[]): Promise<void>;
  /** Lets held posts go, the first with other words if given. False when a takeover has dropped them. */
  release(postIds: string[], body?: Reply): Promise<boolean>;
  discard(postIds: string[]): Promise<void>;
  /** Tries a failed post again as it now reads, and then those that were to go under it. */
  repost(postId: string, post: Post): Promise<void>;
  /** Puts a request in a conversation's inbox again. */
  resubmit(
    conversationId: string,
    message: Pick<IncomingMessage, "key" | "sender" | "place" | "content">,
  ): Promise<void>;
}

export type Transact = <Result>(work: (work: Work) => Promise<Result>) => Promise<Result>;

/** A message, with who sent it and where. */
export interface Visit {
  turnId: string;
  conversationId: string;
  caller: Caller;
  place: Place;
  content: Content;
}

/** What the desk tells the person who acted. `quiet` marks a success that they can see for themselves. */
export interface Outcome {
  text: string;
  quiet?: boolean;
  /** Nothing was changed. */
  refused?: boolean;
}

export function refuse(text: string): Outcome {
  return { text, refused: true };
}

/** It runs in the turn's commit, and so takes effect once. */
export type DeskStep = (work: Work) => Promise<Outcome>;

/** Refusals are logged too: who tried is as much a part of the record as who did. */
export async function audited(
  work: Work,
  { caller, turnId }: Visit,
  action: string,
  args: ToolArguments,
  outcome: Outcome,
): Promise<Outcome> {
  await audit(work.sql, {
    actor: caller.person,
    turnId,
    action,
    args,
    outcome: outcome.refused ? "refused" : "ok",
  });
  return outcome;
}
