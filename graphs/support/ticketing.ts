import type { ScoredIntent } from "../../src/domain/intent.ts";
import type { Content } from "../../src/domain/message.ts";
import { isStaff, type Person } from "../../src/domain/people.ts";
import type { ToolArguments } from "../../src/domain/tools.ts";
import type { Focus } from "../../src/domain/turn.ts";
import type { Route } from "./state.ts";

/** The message as staff should read it later. */
export function requestText({ text, files = [] }: Content): string {
  return [text, files.length > 0 && `[Attached in chat: ${files.join(", ")}]`].filter(Boolean).join("\n");
}

/** Staff report for the customer they name. For anyone else the gateway fills in their own. */
function ticketOwner(
  { details }: Route,
  person: Person,
  focus: Pick<Focus, "customerId"> | null,
): number | undefined {
  if (!isStaff(person) || details.claimedId !== null) return undefined;
  return details.customerIds[0] ?? (details.refersBack ? (focus?.customerId ?? undefined) : undefined);
}

/** The arguments of `create_ticket` for this message. */
export function ticketFor(
  request: Pick<ScoredIntent, "intent" | "topic">,
  route: Route,
  { person, content, focus }: { person: Person; content: Content; focus: Pick<Focus, "customerId"> | null },
): ToolArguments {
  return {
    customer_id: ticketOwner(route, person, focus),
    issue: requestText(content),
    priority: route.urgent || request.intent === "billing_dispute" ? "high" : "medium",
    topic: `${request.intent}.${request.topic}`,
  };
}
