import type { ApprovalEnding } from "../../../src/domain/approvals.ts";
import type { PendingConfirmation } from "../../../src/domain/confirmations.ts";
import type { Procedure, Value, Values } from "../../../src/domain/procedures.ts";
import type { Reply } from "../../../src/domain/reply.ts";
import type { Embedder } from "../../../src/models/embedder.ts";
import type { WaitingProgress } from "../../../src/procedures/progress.ts";

/** By the id of the question or confirmation that each waits on. */
export type WaitingProcedures = Record<string, WaitingProgress>;

export interface ProcedureAccess {
  all: Procedure[];
  embedder: Embedder | null;
  /** What is wrong with it, against the tools as they are now. */
  mistakesIn(procedure: Procedure): Promise<string[]>;
  /** From another conversation's committed checkpoint, for a question that went from there to the asker's own chat. */
  waitingIn(conversationId: string): Promise<WaitingProcedures>;
}

/** A procedure that waits for the writer of this message, or for a lead on their behalf. */
export interface Run {
  id: string;
  progress: WaitingProgress;
  /** What it has asked them. Null when it waits for a lead, or has just ended. */
  question: PendingConfirmation | null;
  isJustAsked: boolean;
}

/** What a message does about a procedure. */
export type Move =
  /** `request` is set when it began in an earlier message. */
  | { does: "start"; procedure: Procedure; values: Values; topic: string; request?: string; ownPart?: string }
  /** The asker is asked whether they mean it, or is told that it needs a linked account. */
  | { does: "suggest" | "ask to link"; procedure: Procedure }
  | { does: "give"; run: Run; values: Values }
  | { does: "take back"; run: Run; name: string }
  /** The answer fits several options. */
  | { does: "narrow"; run: Run; name: string; among: Value[] }
  | { does: "miss"; run: Run; wantsSeveral?: boolean }
  /** The asker means none of the options, or wants back what was changed. Both need a person. */
  | { does: "reject options" | "undo"; run: Run }
  /** `resume` follows a lead's decision, or the end of their time. */
  | { does: "agree" | "stop" | "chase" | "hand over" | "resume" | "ask to withdraw"; run: Run }
  /** It answers a question, or ends an approval, whose progress is gone. */
  | { does: "lost"; approvalKey?: string };

/** What a procedure has done in one turn, beside the response's lines. */
export interface ProcedureTurn {
  title: string | null;
  /** Its question, with buttons. */
  question: Reply;
  /** All that wait in this conversation afterwards. */
  waiting: WaitingProcedures;
  /** The message that began it, for a ticket. */
  request?: string;
  /** For the card, when it hands off. */
  note: string | null;
  approvalEnding: ApprovalEnding | null;
}
