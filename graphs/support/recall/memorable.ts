import { topicOf } from "../../../src/domain/acts.ts";
import type { Memorable } from "../../../src/domain/memory.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { aboutAsker } from "../memory.ts";
import type { State, TurnContext } from "../state.ts";

/** These lean on what was said before them, and would mean nothing alone. */
const LEANING_TOPICS = ["follow_up", "unhelpful", "ticket"];

function findingIn({ report, route, memory }: State, { input }: TurnContext): Memorable | null {
  if (!report?.last || report.results.length === 0 || route.recalled) return null;
  const followsOn = route.acts.some(({ type, topic }) => type === "analyse" && topic === "follow_up");
  const previous = (followsOn && aboutAsker(memory, input).lastQuestion) || null;
  const { last, reply, sources } = report;
  const parts = reply.length + sources.length;
  return { kind: "finding", report: { question: input.content.text, previous, title: last.question, parts } };
}

/**
 * A question or a problem that is on no ticket, or a report for staff. A turn that has read an earlier matter leaves
 * nothing, or deleting that matter would leave a copy.
 */
export function memorableIn(state: State, isFiled: boolean, turn: TurnContext): Memorable | null {
  if (isStaff(turn.input.caller.person)) return findingIn(state, turn);
  const { route, response, findings } = state;
  const hasRecalled = route.recalled || findings.lookUps.some(({ tool }) => tool === "earlier_matters");
  const hasWords = /\p{L}/u.test(route.request);
  if (isFiled || hasRecalled || route.isChosen || !hasWords) return null;
  const hasPage = response.sources.length > 0;
  const act = (response.acts.length > 0 ? response.acts : route.acts).find(
    ({ type, topic }) => (hasPage || type === "ask" || type === "report") && !LEANING_TOPICS.includes(topic),
  );
  return act
    ? { kind: "conversation", topic: topicOf(act), isAnswered: response.explanation.length > 0 }
    : null;
}
