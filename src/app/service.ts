import { createA2aAdapter } from "../../adapters/a2a/adapter.ts";
import { liveToken } from "../desk/tokens.ts";
import { errorText } from "../domain/text.ts";
import { CONSOLE_TRIAGE } from "../domain/web.ts";
import type { Log } from "../infra/log.ts";
import { isLoopback } from "../infra/loopback.ts";
import { WakeQueue } from "../infra/queue.ts";
import { SECOND_MS, within } from "../infra/time.ts";
import { apiRoutes } from "./api.ts";
import { databaseCheck, modelCheck, triageCheck } from "./checks.ts";
import type { Config } from "./config.ts";
import { createCore } from "./core.ts";
import { serveHttp } from "./http.ts";
import { type Check, checkReadiness, type Readiness } from "./readiness.ts";
import type { Storage } from "./storage.ts";
import { metricsPage, startTracing } from "./telemetry.ts";
import { webRoutes } from "./web.ts";
import { startWorkers } from "./workers.ts";

const FLUSH_LIMIT_MS = 5 * SECOND_MS;

export interface ServiceOptions {
  /** A `web` process takes messages in, and a `worker` answers them. */
  role?: "web" | "worker" | "both";
  leaseMs?: number | undefined;
}

export interface Service {
  url: string;
  platforms: string[];
  triage: string | undefined;
  /** The model's name and anything wrong with it; null when there is none. */
  model: string | null;
  /** Takes no more messages, and finishes the turns in hand. */
  stop(): Promise<void>;
}

/** Starts the listeners, the workers and the sweeper. */
export async function startService(
  given: Config,
  storage: Storage,
  log: Log,
  { role = "both", leaseMs }: ServiceOptions = {},
): Promise<Service> {
  // The demo's page has a triage of its own, unless there is a real one.
  const triage =
    given.settings.DESKHAND_TRIAGE ??
    (storage.isDemo && given.platforms.length === 0 ? CONSOLE_TRIAGE : undefined);
  const settings = { ...given.settings, DESKHAND_TRIAGE: triage };
  const config = { ...given, settings };
  const { db } = storage;
  const platforms = await Promise.all(config.platforms.map((open) => open(db, log)));
  const names = platforms.map(({ adapter }) => adapter.platform);
  const adapters = [...platforms.map(({ adapter }) => adapter), createA2aAdapter((id) => liveToken(db, id))];
  const works = role !== "web";

  // Undone in reverse, also when a later step of the start fails.
  const undo: (() => Promise<unknown>)[] = [];
  const stop = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse())
      await step().catch((error) => log.warn({ error: errorText(error) }, "A step of stopping failed"));
  };

  try {
    undo.push(await startTracing(config.tracing));
    const queue = new WakeQueue(
      { database: storage.url, redis: settings.REDIS_URL },
      settings.WORKER_CONCURRENCY,
      log,
    );
    // Before the classifier is trained, which can hold up a connection for longer than it may take.
    await queue.connect();
    const core = await createCore({ config, db, adapters, wake: queue.wake, log, leaseMs });
    const { inbox, sender, model, gateway } = core;
    undo.push(() => gateway.close());
    // The workers have stopped by now, so the replies of the last turns are sent from here.
    if (works) undo.push(() => within(FLUSH_LIMIT_MS, sender.flush()));
    undo.push(() => queue.close());

    const listeners = (role === "worker" ? [] : platforms).map((platform) => ({
      name: platform.adapter.platform,
      listener: platform.listen(inbox),
    }));
    for (const { listener } of listeners) {
      undo.push(() => listener.stop());
      await listener.start();
    }

    const modelProblem = model && modelCheck(model);
    const checks: Check[] = [
      databaseCheck(db),
      // A web process stores messages without the queue, and must not be taken out of service for it.
      { name: "queue", vital: role !== "web", problem: () => queue.problem() },
      ...listeners.map(({ name, listener }) => ({ name, vital: true, problem: () => listener.problem() })),
      ...gateway.sources
        .filter(({ name }) => name in config.policy.mcpServers)
        .map((source) => ({
          name: `plug-in ${source.name}`,
          vital: false,
          problem: () =>
            source.problem() && "down, or not as the policy file expects; see `deskhand tools list`",
        })),
      ...(modelProblem ? [modelProblem] : []),
      ...(names.length > 0 ? [triageCheck(db, settings.DESKHAND_TRIAGE)] : []),
    ];
    const problem = await modelProblem?.problem();
    if (problem)
      log.warn({ problem }, "The model check failed. Turns that cannot use the model go on without it");

    const publicUrl = (): string => settings.PUBLIC_URL ?? http.url;
    const readiness = (): Promise<Readiness> => checkReadiness(checks);
    const hasDemo = storage.isDemo && isLoopback(settings.HOST);
    const routes = {
      webhooks: Object.assign({}, ...listeners.map(({ listener }) => listener.webhooks)),
      readiness,
      metrics: metricsPage(db),
      routers:
        role === "worker"
          ? []
          : [
              apiRoutes(core, publicUrl),
              webRoutes({ core, settings: config.web, hasDemo, publicUrl, readiness }),
            ],
    };
    // Workers often share a machine and its settings with a web process, whose port they must leave alone.
    const http = await serveHttp(settings, role === "worker" ? "WORKER_PORT" : "PORT", routes, log);
    undo.push(() => http.close());

    if (works) undo.push(await startWorkers(core, queue));
    return {
      url: http.url,
      platforms: names,
      triage,
      model: model && [model.name, problem].filter(Boolean).join(", but "),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
