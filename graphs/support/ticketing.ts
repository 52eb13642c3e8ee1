import type { IntentClassifier, ScoredIntent } from "../../src/domain/intent.ts";
import { type Content, requestText } from "../../src/domain/message.ts";
import { filedUnder } from "../../src/domain/people.ts";
import type { ToolArguments, ToolResult } from "../../src/domain/tools.ts";
import type { Handoff } from "../../src/domain/turn.ts";
import type { ToolSession } from "../../src/tools/session.ts";
import { requestFor, type State, type TurnContext } from "./state.ts";

type Request = Pick<ScoredIntent, "intent" | "topic">;

/** The arguments of `create_ticket` for this message. For all but staff, the gateway fills in the customer. */
export function ticketFor(
  { intent, topic }: Request,
  { route, findings }: State,
  { input }: TurnContext,
): ToolArguments {
  return {
    customer_id: findings.ticketOwner ?? undefined,
    issue: requestText(input.content),
    priority: route.urgent || intent === "billing_dispute" ? "high" : "medium",
    topic: `${intent}.${topic}`,
  };
}

/** Puts the message on the ticket that it names, or else on a ticket for its problem. */
export async function fileRequest(request: Request, state: State, turn: TurnContext): Promise<ToolResult> {
  const { route } = state;
  const [ticket_id] = route.details.ticketIds;
  if (ticket_id !== undefined) {
    const text = requestText(turn.input.content);
    const onNamed =
      route.urgent || requestFor(route, "human", "billing_dispute")
        ? await turn.tools.call("escalate_ticket", { ticket_id, reason: text })
        : await turn.tools.call("comment_on_ticket", { ticket_id, text });
    if (onNamed.success) return onNamed;
  }
  return turn.tools.call("create_ticket", ticketFor(request, state, turn));
}

/** For a request that goes to a person while the bot keeps quiet. */
export async function fileUnanswered(
  tools: ToolSession,
  classifier: IntentClassifier,
  content: Content,
): Promise<Handoff> {
  const { intents, urgent } = classifier.classify(content.text);
  const request = requestText(content);
  const priority = urgent || intents.some(({ intent }) => intent === "billing_dispute") ? "high" : "medium";
  const filed = await tools.call<{ data?: { id: number } }>("create_ticket", {
    issue: request,
    priority,
    topic: `${intents[0]?.intent}.${intents[0]?.topic}`,
  });
  const ticketId = (filed.success && filed.data?.id) || null;
  return {
    reason: "unanswered",
    request,
    priority,
    ticketId,
    customerId: filedUnder(tools.caller.person),
    intents: intents.map(({ intent }) => intent),
  };
}
