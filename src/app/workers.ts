import { fireTimers, writeBriefs } from "../desk/clock.ts";
import { scheduleDigest } from "../desk/digest.ts";
import { errorText } from "../domain/text.ts";
import type { WakeQueue } from "../infra/queue.ts";
import { repeat, SECOND_MS, within } from "../infra/time.ts";
import { sweep } from "../pipeline/sweeper.ts";
import type { Core } from "./core.ts";

const PAUSE_MS = SECOND_MS / 2;

/** Starts the queue's workers, the sweeper and the desk's clock. What it returns stops the last two, and any new turn. */
export async function startWorkers(
  { desk, transact, agent, runner, sender }: Core,
  queue: WakeQueue,
): Promise<() => Promise<void>> {
  await scheduleDigest(desk, desk.db);
  await queue.work("turn", (id) => runner.drain(id));
  await queue.work("post", (id) => sender.drain(id));
  const loops = [
    () => sweep(desk.db, [...desk.adapters.keys()], queue.wake),
    () => fireTimers(desk, transact),
    () => writeBriefs(desk, transact, agent),
  ].map((task) =>
    repeat(PAUSE_MS, task, (error) =>
      desk.log.debug({ error: errorText(error) }, "A background task failed"),
    ),
  );

  return async () => {
    runner.stop();
    // A summary that a slow model is still writing is not worth waiting for.
    await within(2 * SECOND_MS, Promise.all(loops.map((loop) => loop.stop()))).catch(() => {});
  };
}
