import { storeBusinessHours } from "../../mcp-servers/analytics/business-hours.ts";
import { storePrices } from "../../mcp-servers/analytics/prices.ts";
import { writeBriefs } from "../desk/cards/briefs.ts";
import { rollUpCards } from "../desk/cards/storm.ts";
import { scheduleDigest } from "../desk/digest.ts";
import type { BackgroundTasks } from "../health/background.ts";
import type { WakeQueue } from "../infra/queue.ts";
import { MINUTE_MS, SECOND_MS, within } from "../infra/time.ts";
import { undoClockStep } from "../messaging/clock-step.ts";
import { sweep } from "../messaging/sweeper.ts";
import { fireTimers } from "../messaging/timers.ts";
import { nameAskers } from "../people/late-names.ts";
import { prune } from "../transfer/retention.ts";
import type { Core } from "./core.ts";
import type { LiveCore } from "./live-core.ts";

const PAUSE_MS = SECOND_MS / 2;
const CLOCK_PAUSE_MS = 2 * SECOND_MS;
const DESK_PAUSE_MS = 2 * SECOND_MS;
const PRUNE_PAUSE_MS = 15 * MINUTE_MS;
/** Up to so many trackers have a loop each, so that a slow one holds up no other. */
const TRACKER_LOOPS = 4;

/** Brings the rows that follow from a policy into line with it. */
async function storePolicy({ desk: { db, policy } }: Core): Promise<void> {
  await scheduleDigest(db, { hours: policy.hours, at: policy.digest.at });
  await storeBusinessHours(db, policy.hours);
  await storePrices(db, policy.prices);
}

/** Starts the queue's workers and the background tasks. What it returns stops those tasks, and any new turn. */
export async function startWorkers(
  live: LiveCore,
  queue: WakeQueue,
  tasks: BackgroundTasks,
): Promise<() => Promise<void>> {
  const { db, log } = live.current.desk;
  // Each job and each run of a task takes the core of the policy that is in force by then.
  const every = (task: string, pauseMs: number, run: (core: Core) => Promise<unknown>): void =>
    tasks.start(task, pauseMs, () => live.use(run));
  let stored = live.current;
  await storePolicy(stored);
  await queue.work("quick", (id) => live.use(({ runner }) => runner.drainQuick(id)));
  await queue.work("turn", (id) => live.use(({ runner }) => runner.drain(id)));
  await queue.work("post", (id) => live.use(({ sender }) => sender.drain(id)));
  every("the sweeper", PAUSE_MS, ({ desk }) => sweep(db, [...desk.adapters.keys()], queue.wake));
  every("timers", PAUSE_MS, ({ desk, incidents }) =>
    fireTimers(db, { ...desk.timers, ...incidents.timers }, log),
  );
  for (let loop = 0; loop < TRACKER_LOOPS; loop++)
    every(`trackers (${loop + 1})`, SECOND_MS, async ({ trackers }) => {
      for (const worker of trackers.workers.filter((_, index) => index % TRACKER_LOOPS === loop))
        await worker.run();
    });
  every("briefs", PAUSE_MS, ({ desk, agent }) => writeBriefs(db, desk.board, agent));
  every("lists of cards", DESK_PAUSE_MS, ({ desk }) => rollUpCards(db, desk.outbox, desk.linkTo));
  every("new channels", DESK_PAUSE_MS, ({ desk }) => desk.channels.askAll());
  every("people's names", DESK_PAUSE_MS, async ({ desk }) => {
    if (await desk.staffing.needsColleagues(db)) await desk.staff.refresh();
    await nameAskers(db, desk.adapters, desk.tickets.handling);
  });
  every("retention", PRUNE_PAUSE_MS, ({ desk }) => prune(db, desk.policy.retention));
  every("storing a new policy", PAUSE_MS, async (core) => {
    if (core !== stored) await storePolicy(core);
    stored = core;
  });
  every("the clock check", CLOCK_PAUSE_MS, async ({ leaseMs }) => {
    if (await undoClockStep(db, leaseMs)) log.warn("The database's clock went back. What waited goes on");
  });

  return async () => {
    live.current.runner.stop();
    // A summary that a slow model is still writing is not worth waiting for.
    await within(2 * SECOND_MS, tasks.stop()).catch(() => {});
  };
}
