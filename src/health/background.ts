import { errorText } from "../domain/text.ts";
import type { Log } from "../infra/log.ts";
import { MINUTE_MS, type Repeating, repeat } from "../infra/time.ts";

/** The tasks that a process repeats, and which of them are failing. */
export class BackgroundTasks {
  private readonly log: Log;
  private readonly running: Repeating[] = [];
  private readonly failing = new Map<string, { error: string; loggedAt: number }>();

  constructor(log: Log) {
    this.log = log;
  }

  start(task: string, pauseMs: number, run: () => Promise<unknown>): void {
    const attempt = async (): Promise<void> => {
      await run();
      if (this.failing.delete(task)) this.log.info({ task }, "A background task works again");
    };
    this.running.push(repeat(pauseMs, attempt, (error) => this.noteFailure(task, errorText(error))));
  }

  async stop(): Promise<void> {
    await Promise.all(this.running.map((task) => task.stop()));
  }

  problem(): string | null {
    return [...this.failing].map(([task, { error }]) => `${task} failed: ${error}`).join("; ") || null;
  }

  /** A task that runs twice a second would flood the log, so the same failure is logged once a minute. */
  private noteFailure(task: string, error: string): void {
    const last = this.failing.get(task);
    if (last?.error === error && performance.now() - last.loggedAt < MINUTE_MS) return;
    this.failing.set(task, { error, loggedAt: performance.now() });
    this.log.error({ task, error }, "A background task failed");
  }
}
