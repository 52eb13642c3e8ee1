import { INTENTS } from "../../src/domain/intent.ts";
import { filedUnder, type Person } from "../../src/domain/people.ts";
import type { Ticket } from "../../src/domain/records.ts";
import type { Write } from "../../src/domain/tools.ts";
import type { Handoff, HandoffReason } from "../../src/domain/turn.ts";
import { type Route, requestFor, type State } from "./state.ts";

const UNRESOLVED_TO_ESCALATE = 3;

function reasonFor({ tool, result }: Write, route: Route): HandoffReason | null {
  if (tool !== "create_ticket" && tool !== "escalate_ticket") return null;
  if (requestFor(route, "billing_dispute")) return "billing";
  if (route.urgent || (result.data as Ticket).priority === "high") return "urgent";
  if (tool === "escalate_ticket") return "judgement";
  return Number(result.unresolved_count) >= UNRESOLVED_TO_ESCALATE ? "repeated" : null;
}

/** Decided from what was written, so the same rules hold whether code or a model opened the ticket. */
export function handoffFor(
  writes: Write[],
  { route, confirmed, response }: State,
  person: Person,
  message: string,
): Handoff | null {
  const acceptedOffer = confirmed?.kind === "offer" ? confirmed : null;
  const escalating = writes.find((write) => reasonFor(write, route));
  // A dispute reaches a person even when its ticket could not be opened.
  const reason =
    response.handoffReason ??
    (acceptedOffer && "request") ??
    (escalating && reasonFor(escalating, route)) ??
    (requestFor(route, "billing_dispute") && "billing");
  if (!reason) return null;
  const ticket = (escalating ?? writes.find(({ tool }) => tool === "create_ticket"))?.result.data as
    | Ticket
    | undefined;
  return {
    reason,
    intents: [
      ...INTENTS.filter((intent) => acceptedOffer?.topic.startsWith(`${intent}.`)),
      ...route.requests.map(({ intent }) => intent),
    ],
    request: confirmed && "request" in confirmed ? confirmed.request : message,
    priority: ticket?.priority ?? (route.urgent ? "high" : "medium"),
    ticketId: ticket?.id ?? null,
    customerId: ticket?.customer_id ?? filedUnder(person),
  };
}
