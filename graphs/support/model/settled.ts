import { type Act, findAct } from "../../../src/domain/acts.ts";
import { handoffFor } from "../escalation.ts";
import type { State, TurnContext } from "../state.ts";

/**
 * Whether the model's next words can be taken for the turn's answer: nothing calls the leads, which would leave only
 * code to speak, and the local reader sees nothing that the model has yet to act on.
 */
export async function areActsSettled(modelsActs: Act[], state: State, turn: TurnContext): Promise<boolean> {
  const { route, help } = state;
  const { tools, input } = turn;
  if (modelsActs.length > 0 || route.move) return false;
  if (route.isUrgent || findAct(route.acts, "dispute", "sensitive", "want_person")) return false;
  const writes = await tools.writes();
  if (handoffFor(writes, state, input.caller.person, input.content.text)) return false;
  const needsOnlyWords = (act: Act): boolean =>
    ["ask", "look_up", "chatter"].includes(act.type) || Boolean(help.get(act)?.answer);
  return writes.length > 0 || route.acts.every(needsOnlyWords);
}
