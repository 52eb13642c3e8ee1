import { type Act, findAct, isNewMatter } from "../../../src/domain/acts.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { investigate } from "../../analytics/graph.ts";
import type { LastQuestion } from "../../analytics/state.ts";
import { aboutAsker } from "../memory.ts";
import type { SupportNode, TurnContext } from "../state.ts";

/** Beside a request for a person, a ticket or a change, a report waits: those must not be lost in it. */
export function needsAnalytics(acts: Act[], { input }: TurnContext): boolean {
  const asksMore = acts.some(isNewMatter) || findAct(acts, "want_person", "change", "answer");
  return isStaff(input.caller.person) && findAct(acts, "analyse") !== undefined && !asksMore;
}

/** Hands staff's question to the analytics graph. */
export const analytics: SupportNode<"report" | "trace"> = async ({ route, memory }, turn) => {
  const { input, tools, model } = turn;
  const isFollowUp = findAct(route.acts, "analyse")?.topic === "follow_up";
  const { rerun, opening } = route.recalled ?? {};
  const { trace, ...report } = await investigate({
    ...turn.analytics,
    question: rerun?.question ?? input.content.text,
    previous:
      (isFollowUp ? aboutAsker(memory, input).lastQuestion : (rerun?.previous as LastQuestion)) ?? null,
    tools,
    model: model.forAnalysis(),
  });
  if (opening && report.results.length > 0) report.reply.unshift(opening);
  return { report, trace, decision: isFollowUp ? "a follow-up" : "a new question" };
};
