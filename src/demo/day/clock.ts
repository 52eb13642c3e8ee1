import { placeOf } from "../../../adapters/web/chat.ts";
import { moveSampleQuestions } from "../../desk/samples.ts";
import { type Database, type Transaction, transaction } from "../../infra/postgres/database.ts";
import { HOUR_MS, SECOND_MS } from "../../infra/time.ts";
import { conversationAt } from "../../messaging/conversations.ts";
import { hasMessagesSince, moveSampleConversation, moveSampleTimers } from "../../messaging/samples.ts";
import { moveSampleApproval, moveSampleConfirmations } from "../../pending/samples.ts";
import { referenceTo } from "../../tickets/references.ts";
import { activitySince, moveSampleTickets } from "../../tickets/sample-day.ts";
import { finishedScenes, type Progress, setOpening } from "./progress.ts";

// Commands act at the present time. So a scene's time passes by moving all that it has stored into the past.

/** A demo that is started again sooner goes on as it was. */
const SHORTEST_BREAK_MS = HOUR_MS;
/** Longer than a step takes, and shorter than the story's least pause. */
const STEP_MS = 30 * SECOND_MS;

export function approvalKeyOf(visitor: string): string {
  return `sample:${visitor}`;
}

export function timerSubjectsOf({ ticketIds }: Progress): string[] {
  return ticketIds.map((id) => referenceTo({ id }));
}

/** In the order in which locks are taken: the conversation, its tickets, their timers. */
export async function moveScene(tx: Transaction, progress: Progress, ms: number): Promise<void> {
  const { visitor, ticketIds, opensAt } = progress;
  const conversation = await conversationAt(tx, placeOf(visitor));
  if (conversation) {
    await moveSampleQuestions(tx, await moveSampleConversation(tx, conversation.id, ms), ms);
    await moveSampleConfirmations(tx, conversation.id, ms);
  }
  await moveSampleTickets(tx, ticketIds, ms);
  await moveSampleTimers(tx, timerSubjectsOf(progress), ms);
  await moveSampleApproval(tx, approvalKeyOf(visitor), ms);
  await setOpening(tx, visitor, new Date(opensAt.getTime() + ms));
}

/** Moves the scene so that this time of its own is now. What it has just stored must not end up in the future. */
export async function makePresent(tx: Transaction, progress: Progress, time: number): Promise<void> {
  const ms = Date.now() - time;
  if (ms < 0) await moveScene(tx, progress, ms);
  else if (ms > STEP_MS) await moveScene(tx, progress, ms - STEP_MS);
}

/** Has each scene go on from where the demo was stopped. One that someone has worked on keeps its times. */
export async function moveDayToToday(db: Database): Promise<void> {
  for (const progress of await finishedScenes(db)) {
    await transaction(db, async (tx) => {
      const { visitor, ticketIds, opensAt } = progress;
      const { lastAt, isByPerson } = await activitySince(tx, ticketIds, opensAt);
      const breakMs = Date.now() - (lastAt ?? opensAt).getTime();
      if (isByPerson || breakMs < SHORTEST_BREAK_MS) return;
      const conversation = await conversationAt(tx, placeOf(visitor));
      if (conversation && (await hasMessagesSince(tx, conversation.id, opensAt))) return;
      await moveScene(tx, progress, breakMs);
    });
  }
}
