import { isStaff } from "../../../src/domain/people.ts";
import { investigate } from "../../analytics/graph.ts";
import { aboutAsker } from "../memory.ts";
import { type Route, requestFor, type SupportNode, type TurnContext } from "../state.ts";

/** Beside a request for a person or a ticket, a report waits: those must not be lost in it. */
export function needsAnalytics(route: Route, { input }: TurnContext): boolean {
  const asksMore =
    requestFor(route, "human", "billing_dispute", "report_problem", "update_contact") ?? route.answers[0];
  return isStaff(input.caller.person) && requestFor(route, "report") !== undefined && !asksMore;
}

/** Hands staff's question to the analytics graph. */
export const analytics: SupportNode<"report" | "trace"> = async ({ route, memory }, turn) => {
  const { input, tools, model } = turn;
  const isFollowUp = requestFor(route, "report")?.topic === "follow_up";
  const { trace, ...report } = await investigate({
    ...turn.analytics,
    question: input.content.text,
    previous: (isFollowUp && aboutAsker(memory, input).lastQuestion) || null,
    tools,
    model: model.forAnalysis(),
  });
  return { report, trace, decision: isFollowUp ? "a follow-up" : "a new question" };
};
