import type { Act, DeskContext, TicketStep, Understanding } from "./acts.ts";
import type { AnswerTopic } from "./answer-topics.ts";
import type { ApprovalEnding, ApprovalRequest } from "./approvals.ts";
import type { HelpOutcome } from "./help.ts";
import type { Intent } from "./intent.ts";
import type { Memorable } from "./memory.ts";
import type { Content, Place, StoredFile } from "./message.ts";
import type { Caller } from "./people.ts";
import type { Priority } from "./records.ts";
import type { Reply } from "./reply.ts";
import type { Voice } from "./wording.ts";

/** One run of the graph, and the lease under which it may write. */
export interface TurnRef {
  id: string;
  conversationId: string;
  place: Place;
  fence: number;
}

/** A turn's message, with who sent it and where. */
export interface TurnMessage {
  turnId: string;
  conversationId: string;
  caller: Caller;
  place: Place;
  content: Content;
  /** For what its writer is told. */
  voice: Voice;
}

/** Whom "their" means. Only ids, which are authorised again at each use. */
export interface Focus {
  customerId: number | null;
  ticketId: number | null;
  setAt: string;
}

/** Given for a first turn. With no id at all, LangGraph would load whatever a crashed attempt left. */
export const NO_CHECKPOINT = "00000000-0000-0000-0000-000000000000";

/** Shows the asker the start of an answer, in Markdown. False when it cannot, and then it shows no more. */
export type ShowWords = (text: string) => Promise<boolean>;

export interface TurnInput {
  turn: TurnRef;
  /** An earlier attempt at this turn may have written something. */
  isRetry: boolean;
  /** False in a worker that is kept free for what must not wait for a model. */
  mayUseModel: boolean;
  caller: Caller;
  content: Content;
  voice: Voice;
  desk: DeskContext;
  /** Those of the message's files that could be fetched. */
  files: StoredFile[];
  /** Grows when a case is resolved, so that the conversation starts afresh. */
  historyEpoch: number;
  /** The last committed checkpoint; null in a new conversation. */
  checkpointId: string | null;
  /** From an answer that went to this person's direct messages, when this is that chat. */
  carriedFocus: Focus | null;
  /** Set where an answer can be shown as it is written. */
  showWords?: ShowWords | undefined;
}

export type HandoffReason =
  | "asked"
  | "billing"
  | "security"
  | "privacy"
  | "leaving"
  | "urgent"
  | "repeated"
  | "request"
  | "judgement"
  | "failure"
  | "unanswered";

export interface Handoff {
  reason: HandoffReason;
  request: string;
  priority: Priority;
  ticketId: number | null;
  customerId: number | null;
  intents?: Intent[];
  /** What the bot did and said first, for the card. */
  tried?: string;
}

export interface TraceStep {
  node: string;
  decision: string;
  ms: number;
  tools: { name: string; outcome: string; ms: number }[];
  /** The model's name, or why this step had none. */
  model?: string;
  tokens?: number;
}

export interface TurnResult {
  /** For the place where the message was written. */
  reply: Reply;
  /** For the asker alone, when others in the place may not see it. */
  privateReply: Reply;
  /** The lines of `reply` that report something done. They show no record. */
  receipts: Reply;
  /** They go where the answer goes. */
  files: StoredFile[];
  handoff: Handoff | null;
  steps: TicketStep[];
  approvals: ApprovalRequest[];
  /** The title of the procedure that the turn ran. */
  procedure: string | null;
  approvalEnding: ApprovalEnding | null;
  /** The request can go on once the asker has been linked. */
  needsLink: boolean;
  /** The bot could not place the message, or only offered a person. */
  isUnanswered: boolean;
  /** The reply only says that the request has gone to the leads, and is fit for any reader. */
  onlyHandsOff: boolean;
  focus: Focus | null;
  /** What the message was taken for in the end. */
  acts: Act[];
  openedTickets: number[];
  /** The address, or else the path, of each help page behind the answer. */
  sources: string[];
  help: HelpOutcome | null;
  /** What the answer is about. With none, it never skips a draft. */
  topics: AnswerTopic[];
  memorable: Memorable | null;
  trace: TraceStep[];
  checkpointId: string;
}

export interface Brief {
  summary: string;
  suggestedReply: string;
}

/** The graph, as the pipeline and the desk see it. */
export interface Agent {
  run(input: TurnInput): Promise<TurnResult>;
  understand(content: Content, desk: DeskContext): Promise<Understanding>;
  /** By its words alone, for what cannot wait for the encoder. */
  skim(content: Content, desk: DeskContext): Understanding;
  /** Whether the message is a no, or begins with one. */
  refuses(content: Content): boolean;
  /** Puts a request on a ticket without answering it, and with no model. */
  openTicket(turn: TurnRef, caller: Caller, content: Content, understanding: Understanding): Promise<Handoff>;
  /** What a turn has done so far, for one that is set aside. */
  receiptsOf(turn: TurnRef, voice: Voice): Promise<Reply>;
  /** For staff who take over. Null when there is no model, or it fails. */
  brief(messages: string[], tried: string): Promise<Brief | null>;
}

/** Another worker holds the conversation now. Nothing more of this run may be written. */
export class LeaseLost extends Error {
  constructor() {
    super("Another worker has taken over this conversation.");
  }
}

/** What a turn decided on no longer holds at its commit. It starts again, and that counts as no failure. */
export class SituationChanged extends Error {}
