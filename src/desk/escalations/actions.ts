import type { Action } from "../../domain/message.ts";
import { isStaff } from "../../domain/people.ts";
import { type Desk, type Outcome, refuse, type Visit, type Work } from "../desk.ts";
import { rate, reopen } from "./asker-actions.ts";
import { claim, handBack, linkCustomer, reply, resolve, type StaffAction } from "./staff-actions.ts";
import { type Escalation, isActive, titleOf } from "./store.ts";

const STAFF_ACTIONS: Partial<Record<Action, StaffAction>> = {
  claim,
  reply,
  resolve,
  hand_back: handBack,
  link_customer: linkCustomer,
};

/** Does what a button on an escalation does, however it was asked for, if this person may and it still can be. */
export async function actOnEscalation(
  desk: Desk,
  work: Work,
  escalation: Escalation,
  visit: Visit,
  action: Action,
): Promise<Outcome> {
  const { person } = visit.caller;
  const staffAction = STAFF_ACTIONS[action];
  if (staffAction) {
    if (!isStaff(person)) return refuse("Only staff can do that.");
    if (isActive(escalation)) return staffAction(desk, work, escalation, visit);
    return refuse(
      `${titleOf(escalation)} was already ${escalation.status.replace("_", " ")} by ${escalation.owner?.name}, so I've done nothing.`,
    );
  }
  const staffUndo = action === "reopen" && isStaff(person) && !visit.content.press;
  if (person.id !== escalation.asker.id && !staffUndo) return refuse(desk.wording("button_not_yours"));
  return action === "reopen"
    ? reopen(desk, work, escalation, visit)
    : rate(desk, work, escalation, action === "rate_good" ? "good" : "bad");
}
