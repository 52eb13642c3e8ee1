import { writeBriefs } from "../desk/cards/briefs.ts";
import { scheduleDigest } from "../desk/digest.ts";
import type { BackgroundTasks } from "../health/background.ts";
import type { WakeQueue } from "../infra/queue.ts";
import { MINUTE_MS, SECOND_MS, within } from "../infra/time.ts";
import { undoClockStep } from "../messaging/clock-step.ts";
import { sweep } from "../messaging/sweeper.ts";
import { fireTimers } from "../messaging/timers.ts";
import { prune } from "../transfer/retention.ts";
import type { Core } from "./core.ts";

const PAUSE_MS = SECOND_MS / 2;
const CLOCK_PAUSE_MS = 2 * SECOND_MS;
const PRUNE_PAUSE_MS = 15 * MINUTE_MS;

/** Starts the queue's workers and the background tasks. What it returns stops those tasks, and any new turn. */
export async function startWorkers(
  { desk, agent, runner, sender, leaseMs }: Core,
  queue: WakeQueue,
  tasks: BackgroundTasks,
): Promise<() => Promise<void>> {
  const { db, log, policy } = desk;
  await scheduleDigest(db, { hours: policy.hours, at: policy.digest.at });
  await queue.work("quick", (id) => runner.drainQuick(id));
  await queue.work("turn", (id) => runner.drain(id));
  await queue.work("post", (id) => sender.drain(id));
  tasks.start("the sweeper", PAUSE_MS, () => sweep(db, [...desk.adapters.keys()], queue.wake));
  tasks.start("timers", PAUSE_MS, () => fireTimers(db, desk.timers, log));
  tasks.start("briefs", PAUSE_MS, () => writeBriefs(db, desk.board, agent));
  tasks.start("retention", PRUNE_PAUSE_MS, () => prune(db, policy.retention));
  tasks.start("the clock check", CLOCK_PAUSE_MS, async () => {
    if (await undoClockStep(db, leaseMs)) log.warn("The database's clock went back. What waited goes on");
  });

  return async () => {
    runner.stop();
    // A summary that a slow model is still writing is not worth waiting for.
    await within(2 * SECOND_MS, tasks.stop()).catch(() => {});
  };
}
