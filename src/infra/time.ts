export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export class TimedOut extends Error {}

/** Rejects when `work` takes too long. The work itself is not stopped. */
export async function within<Result>(limitMs: number, work: Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new TimedOut(`no answer within ${limitMs} ms`)), limitMs);
  });
  try {
    return await Promise.race([work, expiry]);
  } finally {
    clearTimeout(timer);
  }
}

/** Doubles from `firstMs` with each attempt, up to a minute. */
export function backoffMs(attempt: number, firstMs = SECOND_MS): number {
  return Math.min(firstMs * 2 ** (attempt - 1), MINUTE_MS);
}

export interface Repeating {
  /** Resolves once the run in hand has ended. */
  stop(): Promise<void>;
}

/** Runs `task` again and again with a pause between, never two at once. */
export function repeat(
  pauseMs: number,
  task: () => Promise<unknown>,
  onError: (error: unknown) => void,
): Repeating {
  let stopped = false;
  let running: Promise<unknown> = Promise.resolve();
  let timer = setTimeout(run, pauseMs).unref();

  function run(): void {
    running = task()
      .catch(onError)
      .finally(() => {
        if (!stopped) timer = setTimeout(run, pauseMs).unref();
      });
  }

  return {
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await running;
    },
  };
}
