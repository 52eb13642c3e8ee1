import { placeOf } from "../../../adapters/web/chat.ts";
import { findCustomer } from "../../customers/store.ts";
import { endWatches, watchesIn } from "../../desk/watching/store.ts";
import { Refused } from "../../domain/errors.ts";
import type { Log } from "../../infra/log.ts";
import { type Database, type Transaction, transaction } from "../../infra/postgres/database.ts";
import { conversationAt } from "../../messaging/conversations.ts";
import { nextSampleTimer, releaseSampleConversation } from "../../messaging/samples.ts";
import { cancelTimers } from "../../messaging/timers.ts";
import { saveColleagues } from "../../people/colleagues.ts";
import type { TicketSubscriber } from "../../tickets/events.ts";
import { addSampleResponses, markAsSample } from "../../tickets/sample-day.ts";
import { JONAS, MEI } from "../staff.ts";
import { makePresent, timerSubjectsOf } from "./clock.ts";
import {
  addTicket,
  beginScene,
  countStep,
  endScene,
  finishedScenes,
  hasBegun,
  type Progress,
  progressOf,
} from "./progress.ts";
import { type Scene, type Step, visitorIn } from "./scene.ts";
import { actAsStaff, actAsVisitor, deliverPosts, type Stage, takeUp } from "./steps.ts";
import { STORY } from "./story.ts";

/** For the stage's desk. A ticket is a sample from the transaction that opens it. */
export const keepAsSample: TicketSubscriber = async (tx, { ticket, events }) => {
  const visitor = ticket.participants[0]?.place?.channel;
  if (!visitor || !events.some(({ type }) => type === "opened")) return;
  await markAsSample(tx, ticket.id);
  await addTicket(tx, visitor, ticket.id);
};

/** Makes the present stand for `ago` before the opening. The timers that come due on the way fire, each at its time. */
async function passTime(tx: Transaction, { timers }: Stage, visitor: string, ago: number): Promise<Progress> {
  for (;;) {
    const progress = await progressOf(tx, visitor);
    const until = progress.opensAt.getTime() - ago;
    const timer = await nextSampleTimer(tx, timerSubjectsOf(progress));
    if (!timer || timer.dueAt.getTime() > until) {
      await makePresent(tx, progress, until);
      return progress;
    }
    await cancelTimers(tx, [timer.kind], [timer.subject]);
    // The desk has no handler for a card's summary, which only a model can write.
    const kind = timers[timer.kind];
    if (!kind) continue;
    await makePresent(tx, progress, timer.dueAt.getTime());
    await kind.fire(tx, timer);
  }
}

async function playStep(stage: Stage, visitor: string, step: Step): Promise<void> {
  const { db } = stage;
  const progress = await transaction(db, (tx) => passTime(tx, stage, visitor, step.ago));
  if ("says" in step || "presses" in step) await actAsVisitor(stage, progress, step);
  await transaction(db, async (tx) => {
    if ("takesUp" in step) await takeUp(tx, progress, step.takesUp);
    if ("by" in step) await actAsStaff(tx, stage, progress, step);
    await countStep(tx, visitor);
  });
  await deliverPosts(stage, visitor);
}

/** A scene is left out when its customer is gone, or has a chat already. */
async function beginOrResume(stage: Stage, scene: Scene): Promise<Progress> {
  const { db } = stage;
  const visitor = visitorIn(scene);
  const conversation = await conversationAt(db, placeOf(visitor));
  if (!(await hasBegun(db, visitor))) {
    const isGone = typeof scene.who === "number" && !(await findCustomer(db, scene.who));
    await beginScene(db, visitor, new Date(), isGone || conversation !== null);
  } else if (conversation) {
    await releaseSampleConversation(db, conversation.id);
    await deliverPosts(stage, visitor);
  }
  return progressOf(db, visitor);
}

async function playScene(stage: Stage, scene: Scene, log: Log): Promise<void> {
  const { visitor, stepsPlayed, isOver } = await beginOrResume(stage, scene);
  if (isOver) return;
  try {
    for (const step of scene.steps.slice(stepsPlayed)) await playStep(stage, visitor, step);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    log.info({ visitor, reason: error.message }, "A scene of the demo's day was cut short");
  }
  await transaction(stage.db, async (tx) => {
    await passTime(tx, stage, visitor, 0);
    // The service would make a ticket of a watched message, and that would be no sample.
    await endWatches(tx, await watchesIn(tx, placeOf(visitor)));
    await endScene(tx, visitor);
  });
}

export async function unplayedScenes(db: Database): Promise<Scene[]> {
  const finished = (await finishedScenes(db)).map(({ visitor }) => visitor);
  return STORY.filter((scene) => !finished.includes(visitorIn(scene)));
}

/** Only one process may play at a time. */
export async function playScenes(stage: Stage, scenes: Scene[], log: Log): Promise<void> {
  // The policy must not give a real ticket to someone who does not exist.
  const colleagues = [JONAS, MEI].map(({ id, name }) => ({ id, name, email: null, takesTickets: false }));
  await saveColleagues(stage.db, colleagues);
  await addSampleResponses(stage.db);
  for (const scene of scenes) await playScene(stage, scene, log);
}
