import { errorText } from "../domain/text.ts";
import type { Log } from "../infra/log.ts";
import { type Repeating, repeat, SECOND_MS } from "../infra/time.ts";

const WATCH_PAUSE_MS = 15 * SECOND_MS;

export interface Check {
  name: string;
  /** Without it, this process cannot do its work. Other problems leave it `degraded`. */
  vital: boolean;
  problem(): Promise<string | null> | string | null;
}

export interface Readiness {
  status: "ready" | "degraded" | "unavailable";
  /** `ok`, or what is wrong. */
  checks: Record<string, string>;
}

async function checkReadiness(checks: Check[]): Promise<Readiness> {
  const results = await Promise.all(
    checks.map(async (check) => ({ ...check, found: await check.problem() })),
  );
  const failing = results.filter(({ found }) => found !== null);
  return {
    status: failing.some(({ vital }) => vital) ? "unavailable" : failing.length > 0 ? "degraded" : "ready",
    checks: Object.fromEntries(results.map(({ name, found }) => [name, found ?? "ok"])),
  };
}

export interface Watched extends Repeating {
  read(): Promise<Readiness>;
}

/** Logs each check that starts or stops failing, and calls `onChange`, also when nobody asks for readiness. */
export function watchReadiness(checks: () => Check[], log: Log, onChange = (): void => {}): Watched {
  const failing = new Set<string>();
  async function read(some = checks()): Promise<Readiness> {
    const readiness = await checkReadiness(some);
    for (const [check, problem] of Object.entries(readiness.checks)) {
      const isFailing = problem !== "ok";
      if (isFailing === failing.has(check)) continue;
      if (isFailing) {
        failing.add(check);
        log.error({ check, problem }, "A health check failed");
      } else {
        failing.delete(check);
        log.info({ check }, "A health check passes again");
      }
      onChange();
    }
    return readiness;
  }
  // The model's check is a call that may be paid for, so it is made only on request.
  const free = (): Check[] => checks().filter(({ name }) => name !== "model");
  const { stop } = repeat(
    WATCH_PAUSE_MS,
    () => read(free()),
    (error) => log.error({ error: errorText(error) }, "The health checks could not be run"),
  );
  return { read: () => read(), stop };
}
