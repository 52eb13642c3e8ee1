import { findAct } from "../../src/domain/acts.ts";
import { INTENTS } from "../../src/domain/intent.ts";
import { filedUnder, type Person } from "../../src/domain/people.ts";
import type { Ticket } from "../../src/domain/records.ts";
import { pluginOf, type Write } from "../../src/domain/tools.ts";
import type { Handoff, HandoffReason } from "../../src/domain/turn.ts";
import type { State } from "./state.ts";

const UNRESOLVED_TO_ESCALATE = 3;

/** A plug-in may have tickets of its own, which are not ours. */
export function isTicketWrite({ tool }: Write): boolean {
  return tool.endsWith("_ticket") && !pluginOf(tool);
}

function reasonFor({ tool, result }: Write, { route, response }: State): HandoffReason | null {
  if (tool !== "create_ticket" && tool !== "escalate_ticket") return null;
  const { priority } = result.data as Ticket;
  if (findAct(response.acts, "dispute")) return "billing";
  if (priority === "low" && tool === "create_ticket" && findAct(response.acts, "suggest")) return null;
  if (route.isUrgent || priority === "high") return "urgent";
  if (tool === "escalate_ticket") return "judgement";
  return Number(result.unresolved_count) >= UNRESOLVED_TO_ESCALATE ? "repeated" : null;
}

/** An act may call the leads itself. Otherwise it is decided from what was written, whether by code or by a model. */
export function handoffFor(writes: Write[], state: State, person: Person, message: string): Handoff | null {
  const { route, confirmed, response } = state;
  const acceptedOffer = confirmed?.kind === "offer" ? confirmed : null;
  const escalating = writes.find((write) => reasonFor(write, state));
  const reason =
    response.handoff?.reason ?? (acceptedOffer && "request") ?? (escalating && reasonFor(escalating, state));
  if (!reason) return null;
  const tickets = writes.filter(isTicketWrite).map(({ result }) => result.data as Ticket);
  const ticket =
    tickets.find(({ id }) => id === response.handoff?.ticketId) ??
    (escalating?.result.data as Ticket | undefined) ??
    tickets[0];
  const isPressing = route.isUrgent || reason === "urgent" || reason === "billing";
  return {
    reason,
    intents: [
      ...INTENTS.filter((intent) => acceptedOffer?.topic.startsWith(`${intent}.`)),
      ...response.acts.filter(({ type }) => type !== "answer").map(({ intent }) => intent),
    ],
    request: confirmed && "request" in confirmed ? confirmed.request : (response.handoff?.request ?? message),
    priority: isPressing ? "high" : (ticket?.priority ?? "medium"),
    ticketId: ticket?.id ?? null,
    customerId: ticket?.customer_id ?? filedUnder(person),
  };
}
