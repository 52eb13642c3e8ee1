export interface Check {
  name: string;
  /** Without it, messages are not answered. Other problems leave the service `degraded` but working. */
  vital: boolean;
  problem(): Promise<string | null> | string | null;
}

export interface Readiness {
  status: "ready" | "degraded" | "unavailable";
  /** `ok`, or what is wrong. */
  checks: Record<string, string>;
}

export async function checkReadiness(checks: Check[]): Promise<Readiness> {
  const results = await Promise.all(
    checks.map(async (check) => ({ ...check, found: await check.problem() })),
  );
  const failing = results.filter(({ found }) => found !== null);
  return {
    status: failing.some(({ vital }) => vital) ? "unavailable" : failing.length > 0 ? "degraded" : "ready",
    checks: Object.fromEntries(results.map(({ name, found }) => [name, found ?? "ok"])),
  };
}
