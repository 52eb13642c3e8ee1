import { Refused } from "../../domain/errors.ts";
import { type Outcome, refuse } from "../../domain/outcome.ts";
import type { ToolArguments } from "../../domain/tools.ts";
import type { Transaction, TransactionStep } from "../../infra/postgres/database.ts";
import type { Actor } from "../../tickets/actor.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { audit } from "../../tools/audit.ts";

/** Runs an action and logs it. A refusal becomes its outcome, and is logged too: who tried is part of the record. */
export async function audited(
  tx: Transaction,
  { person, turnId }: Actor,
  { action, args = {} }: { action: string; args?: ToolArguments },
  run: () => Promise<Outcome>,
): Promise<Outcome> {
  const outcome = await run().catch((error) => {
    if (error instanceof Refused) return refuse(error.message);
    throw error;
  });
  await audit(tx, {
    actor: person ?? "timer",
    turnId,
    action,
    args,
    outcome: outcome.refused ? "refused" : "ok",
  });
  return outcome;
}

/** For a step that is prepared outside its transaction. A refusal then comes when the step runs, and is logged like any other. */
export function refusingLater(
  preparing: Promise<TransactionStep<Outcome>>,
): Promise<TransactionStep<Outcome>> {
  return preparing.catch((error) => {
    if (error instanceof Refused) return () => Promise.reject(error);
    throw error;
  });
}

/** What the audit log keeps of an action on a ticket. */
export function ticketIds(ticket: TicketState | null, ticketId: number | null): ToolArguments {
  return { escalation_id: ticket?.escalation?.id ?? null, ticket_id: ticketId };
}
