import { fireTimers, writeBriefs } from "../desk/clock.ts";
import { scheduleDigest } from "../desk/digest.ts";
import { errorText } from "../domain/text.ts";
import type { WakeQueue } from "../infra/queue.ts";
import { MINUTE_MS, type Repeating, repeat, SECOND_MS, within } from "../infra/time.ts";
import { prune } from "../pipeline/retention.ts";
import { sweep } from "../pipeline/sweeper.ts";
import type { Core } from "./core.ts";

const PAUSE_MS = SECOND_MS / 2;
const PRUNE_PAUSE_MS = 15 * MINUTE_MS;

/** Starts the queue's workers, and the sweeper, the desk's clock and retention. What it returns stops those three, and any new turn. */
export async function startWorkers(
  { desk, transact, agent, runner, sender }: Core,
  queue: WakeQueue,
): Promise<() => Promise<void>> {
  await scheduleDigest(desk, desk.db);
  await queue.work("turn", (id) => runner.drain(id));
  await queue.work("post", (id) => sender.drain(id));
  const every = (pauseMs: number, task: () => Promise<unknown>): Repeating =>
    repeat(pauseMs, task, (error) => desk.log.debug({ error: errorText(error) }, "A background task failed"));
  const loops = [
    every(PAUSE_MS, () => sweep(desk.db, [...desk.adapters.keys()], queue.wake)),
    every(PAUSE_MS, () => fireTimers(desk, transact)),
    every(PAUSE_MS, () => writeBriefs(desk, transact, agent)),
    every(PRUNE_PAUSE_MS, () => prune(desk.db, desk.policy.retention)),
  ];

  return async () => {
    runner.stop();
    // A summary that a slow model is still writing is not worth waiting for.
    await within(2 * SECOND_MS, Promise.all(loops.map((loop) => loop.stop()))).catch(() => {});
  };
}
