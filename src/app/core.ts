import { join } from "node:path";
import { createSupportAgent } from "../../graphs/support/graph.ts";
import { createCustomersServer } from "../../mcp-servers/customers/server.ts";
import { findCustomer } from "../../mcp-servers/customers/store.ts";
import { createTicketsServer } from "../../mcp-servers/tickets/server.ts";
import { Handoffs } from "../desk/handoffs.ts";
import { Identity } from "../desk/identity.ts";
import type { Roster } from "../desk/roster.ts";
import type { Adapter } from "../domain/adapter.ts";
import type { Settings } from "../infra/config/settings.ts";
import type { Log } from "../infra/log.ts";
import { Checkpoints } from "../infra/postgres/checkpoints.ts";
import type { Database } from "../infra/postgres/database.ts";
import type { Wake } from "../infra/queue.ts";
import { SECOND_MS } from "../infra/time.ts";
import type { ChatModel } from "../models/chat-model.ts";
import { loadClassifier } from "../models/intents/classifier.ts";
import { Inbox } from "../pipeline/inbox.ts";
import { LEASE_MS } from "../pipeline/lease.ts";
import { enqueue } from "../pipeline/outbox.ts";
import { Sender } from "../pipeline/sender.ts";
import { TurnRunner } from "../pipeline/turn-runner.ts";
import { Gateway } from "../tools/gateway.ts";

export interface CoreOptions {
  settings: Settings;
  db: Database;
  adapters: Adapter[];
  wake: Wake;
  log: Log;
  leaseMs?: number | undefined;
}

/** The pipeline that every way in shares. */
export interface Core {
  inbox: Inbox;
  runner: TurnRunner;
  sender: Sender;
  gateway: Gateway;
  model: ChatModel | null;
}

async function openModel({
  OPENAI_API_KEY,
  OPENAI_BASE_URL,
  OPENAI_MODEL,
}: Settings): Promise<ChatModel | null> {
  if (!OPENAI_API_KEY && !OPENAI_BASE_URL) return null;
  const { OpenAiChat } = await import("../models/openai/chat.ts");
  // Local servers ask for no key, but the client insists on one.
  return new OpenAiChat({
    apiKey: OPENAI_API_KEY ?? "none",
    baseUrl: OPENAI_BASE_URL ?? "https://api.openai.com/v1",
    model: OPENAI_MODEL,
  });
}

export async function createCore({
  settings,
  db,
  wake,
  log,
  leaseMs = LEASE_MS,
  ...options
}: CoreOptions): Promise<Core> {
  const adapters = new Map(options.adapters.map((adapter) => [adapter.platform, adapter]));
  const roster: Roster = {
    triage: settings.DESKHAND_TRIAGE ?? null,
    leads: settings.DESKHAND_LEADS,
    staff: settings.DESKHAND_STAFF,
  };
  const identity = new Identity(db, roster);
  const handoffs = new Handoffs({ roster, adapters, log, findCustomer, enqueue });

  const gateway = await Gateway.connect(db, [
    createCustomersServer(db),
    createTicketsServer(db, (sql, person, handoff) => handoffs.handOff(sql, person, handoff, null)),
  ]);
  const model = await openModel(settings);
  const agent = createSupportAgent({
    checkpointer: new Checkpoints(db),
    tools: { db, gateway },
    classifier: loadClassifier(join(settings.DATA_DIR, "cache")),
    model,
    modelLimitMs: settings.OPENAI_TIMEOUT_SECONDS * SECOND_MS,
  });

  const shared = { db, adapters, identity, handoffs, wake, log, leaseMs };
  return {
    inbox: new Inbox(db, wake),
    runner: new TurnRunner({ ...shared, agent }),
    sender: new Sender(shared),
    gateway,
    model,
  };
}
