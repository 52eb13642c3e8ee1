import { errorText } from "../domain/text.ts";
import type { Log } from "../infra/log.ts";
import { WakeQueue } from "../infra/queue.ts";
import { MINUTE_MS, SECOND_MS, within } from "../infra/time.ts";
import type { ChatModel } from "../models/chat-model.ts";
import { triageProblem } from "../pipeline/status.ts";
import type { Config } from "./config.ts";
import { createCore } from "./core.ts";
import { serveHttp } from "./http.ts";
import { type Check, checkReadiness } from "./readiness.ts";
import type { Storage } from "./storage.ts";
import { startWorkers } from "./workers.ts";

const FLUSH_LIMIT_MS = 5 * SECOND_MS;

export interface Service {
  url: string;
  platforms: string[];
  /** The model's name and anything wrong with it; null when there is none. */
  model: string | null;
  /** Takes no more messages, and finishes the turns in hand. */
  stop(): Promise<void>;
}

/** The model is checked at start, and again at most once a minute when readiness is asked for. */
function modelCheck(model: ChatModel): Check {
  let last = { at: 0, problem: Promise.resolve<string | null>(null) };
  return {
    name: "model",
    vital: false,
    problem() {
      if (Date.now() - last.at > MINUTE_MS) last = { at: Date.now(), problem: model.check() };
      return last.problem;
    },
  };
}

/** Starts the listeners, the workers and the sweeper. */
export async function startService(
  config: Config,
  storage: Storage,
  log: Log,
  leaseMs?: number,
): Promise<Service> {
  const { settings } = config;
  const { db } = storage;
  const platforms = await Promise.all(config.platforms.map((open) => open(db, log)));
  const adapters = platforms.map(({ adapter }) => adapter);
  const names = adapters.map(({ platform }) => platform);

  // Undone in reverse, also when a later step of the start fails.
  const undo: (() => Promise<unknown>)[] = [];
  const stop = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse())
      await step().catch((error) => log.warn({ error: errorText(error) }, "A step of stopping failed"));
  };

  try {
    const queue = new WakeQueue({ database: storage.url, redis: settings.REDIS_URL }, log);
    // Before the classifier is trained, which can hold up a connection for longer than it may take.
    await queue.connect();
    const core = await createCore({ config, db, adapters, wake: queue.wake, log, leaseMs });
    const { inbox, sender, model } = core;
    // The workers have stopped by now, so the replies of the last turns are sent from here.
    undo.push(() => within(FLUSH_LIMIT_MS, sender.flush()));
    undo.push(() => queue.close());

    const listeners = platforms.map((platform) => ({
      name: platform.adapter.platform,
      listener: platform.listen(inbox),
    }));
    for (const { listener } of listeners) {
      undo.push(() => listener.stop());
      await listener.start();
    }

    const modelProblem = model && modelCheck(model);
    const checks: Check[] = [
      {
        name: "database",
        vital: true,
        problem: () => within(2 * SECOND_MS, db.query("select")).then(() => null, errorText),
      },
      { name: "queue", vital: true, problem: () => queue.problem() },
      ...listeners.map(({ name, listener }) => ({ name, vital: true, problem: () => listener.problem() })),
      ...(modelProblem ? [modelProblem] : []),
      ...(names.length > 0
        ? [
            {
              name: "triage",
              vital: false,
              problem: () =>
                settings.DESKHAND_TRIAGE
                  ? within(2 * SECOND_MS, triageProblem(db)).catch(errorText)
                  : "DESKHAND_TRIAGE is not set",
            },
          ]
        : []),
    ];
    const problem = await modelProblem?.problem();
    if (problem)
      log.warn({ problem }, "The model check failed. Turns that cannot use the model go on without it");

    const webhooks = Object.assign({}, ...listeners.map(({ listener }) => listener.webhooks));
    const http = await serveHttp(settings, { webhooks, readiness: () => checkReadiness(checks) }, log);
    undo.push(() => http.close());

    // With no platform there is nothing to work on, and taking a job would only delay a process that has one.
    if (names.length > 0) undo.push(await startWorkers(core, queue));
    return {
      url: http.url,
      platforms: names,
      model: model && [model.name, problem].filter(Boolean).join(", but "),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
