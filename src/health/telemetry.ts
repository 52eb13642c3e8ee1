import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import type { Environment } from "../infra/config/environment.ts";
import { processMetrics } from "../infra/metrics.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { SECOND_MS, within } from "../infra/time.ts";
import { type Backlog, readBacklog } from "./status.ts";

const GAUGES: Record<keyof Backlog, string> = {
  messages_waiting: "Messages with no outcome yet",
  queue_age_seconds: "How long the oldest of them has waited",
  posts_waiting: "Posts not yet sent",
  outbox_age_seconds: "How long the oldest of them has waited",
  messages_failed: "Messages that were set aside",
  posts_failed: "Posts that were refused for good",
  escalations_open: "Escalations that nobody has claimed",
};

let hasNodeMetrics = false;

/** For Prometheus: this process's counts, and what waits in the database, which is the same from every process. */
export function metricsPage(sql: Sql): () => Promise<string> {
  if (!hasNodeMetrics) collectDefaultMetrics({ register: processMetrics });
  hasNodeMetrics = true;
  return async () => {
    const shared = new Registry();
    const show = (name: string, help: string, value: number): void =>
      new Gauge({ name: `deskhand_${name}`, help, registers: [shared] }).set(value);
    const backlog = await within(2 * SECOND_MS, readBacklog(sql)).catch(() => null);
    show("database_up", "Whether the database answered", backlog ? 1 : 0);
    for (const [name, value] of Object.entries(backlog ?? {}))
      show(name, GAUGES[name as keyof Backlog], value);
    return Registry.merge([processMetrics, shared]).metrics();
  };
}

/** Turns on OpenTelemetry and LangSmith, where configured. What it returns sends their last traces. */
export async function startTracing(settings: Environment): Promise<() => Promise<unknown>> {
  // They look only at the process's variables, and would miss those in `.env`.
  Object.assign(process.env, settings);
  const flushes: (() => Promise<void>)[] = [];
  if (settings.OTEL_EXPORTER_OTLP_ENDPOINT || settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) {
    const { exportSpans } = await import("../infra/open-telemetry.ts");
    flushes.push(exportSpans(settings.OTEL_SERVICE_NAME ?? "deskhand"));
  }
  if (settings.LANGSMITH_TRACING === "true")
    flushes.push((await import("../models/langsmith.ts")).flushLangSmith);
  return () => within(3 * SECOND_MS, Promise.all(flushes.map((flush) => flush())));
}
