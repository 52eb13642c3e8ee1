import type { Ticket } from "../../src/domain/records.ts";
import { type Reply, say } from "../../src/domain/reply.ts";
import { PLUGIN_SEPARATOR, pluginToolInWords, type Write } from "../../src/domain/tools.ts";
import { TEMPLATES, type Template, type Wording } from "../../src/domain/wording.ts";
import type { SupportResponse } from "./state.ts";

type Reworded = SupportResponse["receipts"];

/** Says what was done without a record's contents, so that it can be read anywhere. */
function receipt({ tool, result }: Write, wording: Wording, reworded: Reworded): string | null {
  if (tool.includes(PLUGIN_SEPARATOR)) {
    const outcome = result.success
      ? "plugin_done"
      : result.outcome === "unknown"
        ? "plugin_unknown"
        : "plugin_failed";
    return wording(outcome, { tool: pluginToolInWords(tool) });
  }
  const { id: ticket, priority } = result.data as Ticket;
  const nameOf = (field: string): string =>
    `field_${field}` in TEMPLATES ? wording(`field_${field}` as Template) : field;
  const names = ((result.changed ?? []) as string[]).map(nameOf);
  const fields = names.reduce(
    (first, second) => (first ? wording("two_changes", { first, second }) : second),
    "",
  );
  const template = reworded.find(({ ticketId }) => ticketId === ticket)?.template;
  if (template && tool !== "escalate_ticket") return wording(template, { ticket });
  switch (tool) {
    case "create_ticket":
      return wording(result.merged ? "ticket_added" : "ticket_opened", {
        ticket,
        priority: wording(`priority_${priority}`),
      });
    case "comment_on_ticket":
      return wording("ticket_commented", { ticket });
    case "update_ticket":
      return wording(fields ? "ticket_changed" : "already_so", { ticket, fields });
    case "add_contact":
      return wording("contact_added");
    case "merge_ticket":
      return wording("ticket_merged", { ticket });
    case "update_customer":
      return wording(fields ? "account_changed" : "already_so", { fields });
    default:
      // An escalation is reported by the desk, which knows whether staff were told.
      return null;
  }
}

export function receiptsFor(writes: Write[], wording: Wording, reworded: Reworded = []): Reply {
  return [...new Set(writes.flatMap((write) => receipt(write, wording, reworded) ?? []))].map(say);
}

export function openedTickets(writes: Write[]): number[] {
  return writes
    .filter(({ tool, result }) => tool === "create_ticket" && !result.merged)
    .map(({ result }) => (result.data as Ticket).id);
}
