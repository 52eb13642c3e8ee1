import type { Ticket } from "../../src/domain/records.ts";
import { type Reply, say } from "../../src/domain/reply.ts";
import type { Write } from "../../src/domain/tools.ts";
import { fieldName } from "./wording.ts";

/** Says what was done without a record's contents, so that it can be read anywhere. */
function receipt({ tool, result }: Write): string | null {
  const { id } = result.data as { id: number };
  const changed = ((result.changed ?? []) as string[]).map(fieldName).join(" and ");
  switch (tool) {
    case "create_ticket":
      return result.merged
        ? `I've added this to ticket #${id}, which is already open.`
        : `I've opened ticket #${id} with ${(result.data as Ticket).priority} priority.`;
    case "comment_on_ticket":
      return `I've added a comment to ticket #${id}.`;
    case "update_ticket":
      return changed
        ? `I've changed the ${changed} of ticket #${id}.`
        : `Ticket #${id} was already set that way.`;
    case "update_customer":
      return changed
        ? `I've changed the ${changed} on the account.`
        : "The account was already set that way.";
    default:
      // An escalation is reported by the desk, which knows whether staff were told.
      return null;
  }
}

export function receiptsFor(writes: Write[]): Reply {
  return [...new Set(writes.flatMap((write) => receipt(write) ?? []))].map(say);
}

export function openedTickets(writes: Write[]): number[] {
  return writes
    .filter(({ tool, result }) => tool === "create_ticket" && !result.merged)
    .map(({ result }) => (result.data as Ticket).id);
}
