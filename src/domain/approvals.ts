/** A call that waits for a lead. */
export interface ApprovalRequest {
  /** The same in every attempt at a turn. */
  key: string;
  tool: string;
  args: Record<string, unknown>;
  /** For the lead alone: why it waits, where the arguments do not show that. */
  reason: string | null;
  /** What it does, with its account, item and amount. */
  words?: string | null;
  /** The name of the procedure that waits. That makes the call, once it has checked its conditions again. */
  procedure?: string | null;
  /** How long a lead has, where that is not the policy's time. */
  waitMs?: number;
}

export type ApprovalStatus = "pending" | "approved" | "declined" | "expired" | "withdrawn";

export interface LeadsDecision {
  id: string;
  approves: boolean;
  /** The lead's words for the asker. Only a refusal has any. */
  reason?: string | undefined;
}

export interface ProcedureApproval {
  id: string;
  status: ApprovalStatus;
  words: string | null;
  /** It has been decided or has expired, and no turn has dealt with that yet. */
  awaitsProcedure: boolean;
  declineReason: string | null;
}

/** A procedure is done with an approval. One that no lead has decided is withdrawn. */
export interface ApprovalEnding {
  key: string;
  /** For its card. Null when the decision says it all. */
  outcome: string | null;
}

/** The key of a call that its asker has confirmed, and of its approval if it needs one. */
export function confirmationKey(id: string): string {
  return `confirmation:${id}`;
}

/** The key under which an approved call's result is kept, so that it runs once. */
export function approvalWriteKey(id: string): string {
  return `approval:${id}`;
}

/** For the ticket of a request that is known only by its approval. */
export function requestOfApproval(id: string): string {
  return `Their request that waited for a lead, as approval ${id}, was not finished.`;
}
