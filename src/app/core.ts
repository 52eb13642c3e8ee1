import { createSupportAgent } from "../../graphs/support/graph.ts";
import { queryMemory } from "../../mcp-servers/analytics/memory.ts";
import type { Desk, Transact } from "../desk/desk.ts";
import { canMail } from "../desk/mail.ts";
import type { Adapter } from "../domain/adapter.ts";
import type { Agent } from "../domain/turn.ts";
import type { Log } from "../infra/log.ts";
import { Checkpoints } from "../infra/postgres/checkpoints.ts";
import type { Database } from "../infra/postgres/database.ts";
import type { Wake } from "../infra/queue.ts";
import { SECOND_MS } from "../infra/time.ts";
import type { ChatModel } from "../models/chat-model.ts";
import { Inbox } from "../pipeline/inbox/inbox.ts";
import { LEASE_MS } from "../pipeline/lease.ts";
import { Sender } from "../pipeline/outbox/sender.ts";
import { TurnRunner } from "../pipeline/turns/runner.ts";
import { transactor } from "../pipeline/work.ts";
import type { Gateway } from "../tools/gateway.ts";
import type { Config } from "./config.ts";
import { createDesk } from "./desk.ts";
import { openClassifier, openModels } from "./models.ts";
import { connectTools } from "./tools.ts";

export interface CoreOptions {
  config: Config;
  db: Database;
  adapters: Adapter[];
  wake: Wake;
  log: Log;
  leaseMs?: number | undefined;
}

/** The pipeline that every way in shares. */
export interface Core {
  desk: Desk;
  transact: Transact;
  agent: Agent;
  inbox: Inbox;
  runner: TurnRunner;
  sender: Sender;
  gateway: Gateway;
  model: ChatModel | null;
  leaseMs: number;
}

export async function createCore(options: CoreOptions): Promise<Core> {
  const { config, db, adapters, wake, log, leaseMs = LEASE_MS } = options;
  const { settings, policy } = config;
  const desk = await createDesk(config, db, adapters, log);
  const gateway = await connectTools(desk, config);
  const model = await openModels(settings, db);
  const agent = createSupportAgent({
    checkpointer: new Checkpoints(db),
    tools: { db, gateway },
    classifier: openClassifier(settings),
    model,
    modelLimitMs: settings.OPENAI_TIMEOUT_SECONDS * SECOND_MS,
    modelTakesImages: settings.OPENAI_IMAGES === "on",
    character: { ...policy.bot, wording: desk.wording, canVerify: canMail(desk) },
    analytics: {
      memory: queryMemory(db, policy.hours.zone),
      timeZone: policy.hours.zone,
      font: settings.CHART_FONT,
    },
  });

  const transact = transactor(db, wake);
  return {
    desk,
    transact,
    agent,
    gateway,
    model: model?.main ?? null,
    leaseMs,
    inbox: new Inbox({ desk, agent, transact, wake }),
    runner: new TurnRunner({ desk, agent, gateway, transact }, leaseMs),
    sender: new Sender({ ...desk, transact, wake, leaseMs }),
  };
}
