/** A call that waits for a lead. */
export interface ApprovalRequest {
  /** The same in every attempt at a turn. */
  key: string;
  tool: string;
  args: Record<string, unknown>;
  /** For the lead alone: why it waits, where the arguments do not show that. */
  reason: string | null;
}
