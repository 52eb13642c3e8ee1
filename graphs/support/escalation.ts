import { INTENTS } from "../../src/domain/intent.ts";
import { filedUnder, type Person } from "../../src/domain/people.ts";
import type { Ticket } from "../../src/domain/records.ts";
import type { Write } from "../../src/domain/tools.ts";
import type { Handoff, HandoffReason } from "../../src/domain/turn.ts";
import { type Draft, type Route, requestFor } from "./state.ts";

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
  route: Route,
  draft: Draft,
  person: Person,
  message: string,
): Handoff | null {
  const escalating = writes.find((write) => reasonFor(write, route));
  // A dispute reaches a person even when its ticket could not be opened.
  const reason =
    draft.wantsPerson ??
    (escalating && reasonFor(escalating, route)) ??
    (requestFor(route, "billing_dispute") && "billing");
  if (!reason) return null;
  const ticket = (escalating ?? writes.find(({ tool }) => tool === "create_ticket"))?.result.data as
    | Ticket
    | undefined;
  return {
    reason,
    intents: [
      ...INTENTS.filter((intent) => draft.offeredTopic?.startsWith(`${intent}.`)),
      ...route.requests.map(({ intent }) => intent),
    ],
    request: draft.request ?? message,
    priority: ticket?.priority ?? (route.urgent ? "high" : "medium"),
    ticketId: ticket?.id ?? null,
    customerId: ticket?.customer_id ?? filedUnder(person),
  };
}
