import type { Intent, ScoredIntent } from "./intent.ts";
import type { Problem } from "./problems.ts";
import type { Priority, TicketStatus } from "./records.ts";

/** What a message can do. The reader, or a model, says which; code checks each and carries it out. */
export const ACT_TYPES = [
  "ask",
  "report",
  "add",
  "chase",
  "ask_ticket",
  "solved",
  "not_solved",
  "dispute",
  "suggest",
  "sensitive",
  "want_person",
  "look_up",
  "change",
  "analyse",
  "answer",
  "rate",
  "chatter",
  "procedure",
] as const;

export type ActType = (typeof ACT_TYPES)[number];

export interface Act extends ScoredIntent {
  type: ActType;
  /** In the whole act: what it is, and which ticket it means. Zero when either is a guess, or only a model's word. */
  confidence: number;
  /** The ticket that it is about. Null for a new matter. */
  ticketId: number | null;
  /** The procedure that a model or a button asks for, with values that are yet to be checked. */
  procedure?: { name: string; values: Record<string, unknown> };
}

const TYPE_OF_INTENT: Record<Intent, ActType> = {
  account_info: "look_up",
  update_contact: "change",
  ticket_status: "look_up",
  report_problem: "report",
  billing_dispute: "dispute",
  change_plan: "change",
  human: "want_person",
  question: "ask",
  small_talk: "chatter",
  report: "analyse",
};

const TYPE_OF_TOPIC: Record<string, ActType> = {
  "account_info.privacy": "sensitive",
  "report_problem.security": "sensitive",
  "change_plan.leaving": "sensitive",
  "ticket_status.news": "chase",
  "ticket_status.when": "chase",
  "ticket_status.priority": "ask_ticket",
  "ticket_status.owner": "ask_ticket",
  "ticket_status.reference": "ask_ticket",
  "ticket_status.next": "ask_ticket",
  "ticket_status.close": "solved",
  "report_problem.again": "not_solved",
  "report_problem.detail": "add",
  "report_problem.raise": "add",
  "question.problem": "add",
  "billing_dispute.question": "ask",
  "question.suggestion": "suggest",
  "small_talk.solved": "solved",
  "small_talk.good": "rate",
  "small_talk.bad": "rate",
};

export function topicOf({ intent, topic }: Pick<ScoredIntent, "intent" | "topic">): string {
  return `${intent}.${topic}`;
}

/** The act that an intent is, before its situation is weighed. */
export function actOf(read: Omit<ScoredIntent, "confidence"> & Partial<Act>): Act {
  return {
    type: TYPE_OF_TOPIC[topicOf(read)] ?? TYPE_OF_INTENT[read.intent],
    confidence: 1,
    ticketId: null,
    ...read,
  };
}

export function findAct(acts: Act[], ...types: ActType[]): Act | undefined {
  return acts.find(({ type }) => types.includes(type));
}

/** It needs a ticket of its own. */
export function isNewMatter({ type, ticketId }: Act): boolean {
  return ticketId === null && ["report", "dispute", "suggest", "sensitive"].includes(type);
}

/** A ticket that the writer takes part in, in this conversation. */
export interface TicketInHand extends Problem {
  id: number;
  status: TicketStatus;
  priority: Priority;
  isEscalated: boolean;
  respondBy: Date | null;
  /** What its askers and staff have said to each other lately. Only for comparing words: the place may not see it. */
  recentWords: string;
}

export interface ResolvedTicket extends TicketInHand {
  /** It was raised in this conversation. */
  isHere: boolean;
  /** It was closed for want of an answer. */
  isAbandoned: boolean;
  /** The writer was asked how we did, and has not said. */
  awaitsRating: boolean;
  /** What the writer has asked for here since. */
  intentsSince: Intent[];
}

/** What the desk knows of a message's situation. */
export interface DeskContext {
  fromStaff: boolean;
  /** Those that are open. Words that name none mean the last. */
  tickets: TicketInHand[];
  /** The writer's last ticket, if it was resolved so lately that words can reopen it. */
  resolved: ResolvedTicket | null;
  /** For staff: the ticket whose card the message is under. */
  cardTicketId: number | null;
}

export const NO_CONTEXT: DeskContext = { fromStaff: false, tickets: [], resolved: null, cardTicketId: null };

/** A `lead_in` only announces a request ("hi", "quick question"), and an `answer` is a yes, a no or an "ok". */
export type MessageKind =
  "lead_in" | "thanks" | "chatter" | "answer" | "unclear" | "request" | "problem" | "person";

/** What the local reader makes of a message. */
export interface Understanding {
  /** The main one first. */
  acts: Act[];
  /** The acts in one word, for the decision to speak. */
  kind: MessageKind;
  /** False when the acts are a guess from the situation. */
  isSure: boolean;
  isUrgent: boolean;
  /** It announces another matter, as "separate issue" does. */
  changesSubject?: boolean;
  /** The classifier's best guess, where the acts did not follow it. */
  mayMean: ScoredIntent | null;
  /** The message without its signature and quoted mail. */
  request: string;
}

/** What a turn does to a ticket in its own commit. */
export interface TicketStep {
  does: "chase" | "resolve";
  ticketId: number;
}
