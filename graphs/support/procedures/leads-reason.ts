import type { ProcedureApproval } from "../../../src/domain/approvals.ts";
import type { Reply } from "../../../src/domain/reply.ts";
import type { TurnContext } from "../state.ts";

/** Why a lead declined, if they said. It may be about the account, so the answer then goes only where its records may. */
export function leadsReason({ declineReason }: ProcedureApproval, { tools, line }: TurnContext): Reply {
  if (!declineReason) return [];
  tools.noteRecalled();
  return [line("approval_reason", { reason: declineReason })];
}
