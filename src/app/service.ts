import { createA2aAdapter } from "../../adapters/a2a/adapter.ts";
import { PolicyWatcher } from "../desk/policy/watcher.ts";
import { errorText } from "../domain/text.ts";
import { BackgroundTasks } from "../health/background.ts";
import { checksOf } from "../health/checks.ts";
import { procedureChecks } from "../health/procedures.ts";
import { type Check, watchReadiness } from "../health/readiness.ts";
import { metricsPage, startTracing } from "../health/telemetry.ts";
import { serveHttp } from "../http/server.ts";
import type { Log } from "../infra/log.ts";
import { isLoopback } from "../infra/loopback.ts";
import { refuseTooFewConnections } from "../infra/postgres/capacity.ts";
import { PostgresChanges } from "../infra/postgres/changes.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import { WakeQueue } from "../infra/queue.ts";
import { SECOND_MS, within } from "../infra/time.ts";
import { liveToken } from "../people/tokens.ts";
import type { TicketSubscriber } from "../tickets/events.ts";
import { type Config, openPlatforms, withDemoTriage } from "./config.ts";
import { withShopIfDemo } from "./demo-shop.ts";
import { startEncoderWork } from "./encoder-work.ts";
import { LiveCore, perCore } from "./live-core.ts";
import { createRouters } from "./routes.ts";
import { startWorkers } from "./workers.ts";

const FLUSH_LIMIT_MS = 5 * SECOND_MS;
/** Longer than a new plug-in may take to connect. */
const LOOK_LIMIT_MS = 6 * SECOND_MS;
const POLICY_PAUSE_MS = SECOND_MS / 2;

export interface ServiceOptions {
  /** A `web` process takes messages in, and a `worker` answers them. */
  role?: "web" | "worker" | "both";
  leaseMs?: number | undefined;
  /** How long to wait for plug-ins that are starting. */
  pluginWaitMs?: number | undefined;
  /** Between two looks at the policy file. */
  policyPauseMs?: number | undefined;
  /** They hear of the changes that this process makes, so give every process the same. */
  subscribers?: TicketSubscriber[];
}

export interface Service {
  url: string;
  platforms: string[];
  triage: string | undefined;
  /** The model's name and anything wrong with it; null when there is none. */
  model: string | null;
  /** The local encoder's name; null when it is off. */
  encoder: string | null;
  /** Takes no more messages, and finishes the turns in hand. */
  stop(): Promise<void>;
}

/** Starts the listeners, the workers and the sweeper. */
export async function startService(
  given: Config,
  storage: Storage,
  log: Log,
  { role = "both", leaseMs, pluginWaitMs, policyPauseMs = POLICY_PAUSE_MS, subscribers }: ServiceOptions = {},
): Promise<Service> {
  const config = await withShopIfDemo(storage.isDemo ? withDemoTriage(given) : given, storage);
  const { settings } = config;
  const { db } = storage;
  const platforms = await openPlatforms(config, db, log);
  const names = platforms.map(({ adapter }) => adapter.platform);
  const adapters = [...platforms.map(({ adapter }) => adapter), createA2aAdapter((id) => liveToken(db, id))];
  const [isWeb, isWorker] = [role !== "worker", role !== "web"];

  // Undone in reverse, also when a later step of the start fails.
  const undo: (() => Promise<unknown>)[] = [];
  const stop = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse())
      await step().catch((error) => log.warn({ error: errorText(error) }, "A step of stopping failed"));
  };

  try {
    undo.push(await startTracing(config.tracing));
    await refuseTooFewConnections(storage.url, settings, {
      startingWith: db,
      warn: (problem) => log.warn(problem),
    });
    const queue = new WakeQueue(storage.url, settings, log);
    // Before the classifier is trained, which can hold up a connection for longer than it may take.
    await queue.connect();
    const encoding = isWorker ? startEncoderWork(settings, storage, log) : null;
    if (encoding) undo.push(encoding.stop);
    const encoder = encoding?.encoder ?? null;
    const live = await LiveCore.open({
      config,
      db,
      adapters,
      wake: queue.wake,
      log,
      leaseMs,
      pluginWaitMs,
      subscribers,
      encoder,
    });
    const { model } = live.current;
    undo.push(() => live.close());
    // The workers have stopped by now, so the replies of the last turns are sent from here.
    if (isWorker) undo.push(() => within(FLUSH_LIMIT_MS, live.current.sender.flush()));
    undo.push(() => queue.close());

    const listeners = new Map(
      isWeb ? platforms.map(({ adapter, listen }) => [adapter.platform, listen(live.intake)]) : [],
    );
    for (const listener of listeners.values()) {
      undo.push(() => listener.stop());
      await listener.start();
    }

    const changes = isWeb ? await PostgresChanges.open(db, log) : null;
    if (changes) undo.push(() => changes.close());

    const watcher =
      config.policyFile &&
      new PolicyWatcher({
        file: config.policyFile,
        db,
        log,
        triage: () => ({ outbox: live.current.desk.outbox, channel: live.current.desk.roster.triage }),
        apply: async (policy) => {
          await live.replace(policy);
          changes?.tell("desk");
          // A policy can name staff.
          changes?.tell("sessions");
        },
      });
    const tasks = new BackgroundTasks(log);
    const hasPlatforms = names.length > 0 || config.web.WEB_CHAT_ORIGINS.length > 0;
    const checksFor = perCore(({ desk, inbox, gateway }) => [
      ...checksOf({
        db,
        inbox,
        adapters: desk.adapters,
        plugins: gateway.plugins,
        trackers: Object.keys(desk.policy.trackers),
        model,
        triage: desk.roster.triage,
        queue,
        listeners,
        tasks,
        isWorker,
        hasPlatforms,
        policyProblem: () => watcher?.problem() ?? null,
      }),
      ...procedureChecks(db, desk.policy.procedures, gateway),
    ]);
    const checks = (): Check[] => [...checksFor(live.current), ...(encoding?.checks ?? [])];
    const problem = await checks()
      .find(({ name }) => name === "model")
      ?.problem();
    if (problem)
      log.warn({ problem }, "The model check failed. Turns that cannot use the model go on without it");

    const publicUrl = (): string => settings.PUBLIC_URL ?? http.url;
    const { read: readiness, stop: stopWatching } = watchReadiness(checks, log, () =>
      changes?.tell("health"),
    );
    const hasDemo = storage.isDemo && isLoopback(settings.HOST);
    const closing = new AbortController();
    const forPages = changes && {
      settings: config.web,
      hasDemo,
      publicUrl,
      readiness,
      changes,
      closing: closing.signal,
    };
    const routes = {
      webhooks: Object.assign({}, ...[...listeners.values()].map(({ webhooks }) => webhooks)),
      readiness,
      metrics: metricsPage(db),
      routers: forPages ? createRouters(live, forPages) : [],
    };
    // Workers often share a machine and its settings with a web process, whose port they must leave alone.
    const http = await serveHttp(settings, isWeb ? "PORT" : "WORKER_PORT", routes, log);
    undo.push(() => http.close());
    // Streams end first, or the server would wait for them.
    undo.push(async () => closing.abort());

    if (isWorker) undo.push(await startWorkers(live, queue, tasks));
    undo.push(stopWatching);
    if (watcher) {
      // Apart from the workers' tasks: every role has it, and it must stop first, so that no new core starts a turn.
      const looking = new BackgroundTasks(log);
      looking.start("following the policy file", policyPauseMs, () => watcher.look());
      undo.push(() => within(LOOK_LIMIT_MS, looking.stop()));
    }
    return {
      url: http.url,
      platforms: names,
      triage: settings.DESKHAND_TRIAGE,
      model: model && [model.name, problem].filter(Boolean).join(", but "),
      encoder: encoder?.model ?? null,
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
