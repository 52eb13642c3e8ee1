import { createSupportAgent } from "../../graphs/support/graph.ts";
import { createCustomersServer } from "../../mcp-servers/customers/server.ts";
import { createKnowledgeServer } from "../../mcp-servers/knowledge/server.ts";
import { createTicketsServer } from "../../mcp-servers/tickets/server.ts";
import type { Desk, Transact } from "../desk/desk.ts";
import { handOff } from "../desk/escalations/raising.ts";
import { closeAsResolved } from "../desk/escalations/staff-actions.ts";
import { lockActiveForTicket } from "../desk/escalations/store.ts";
import { Identity } from "../desk/identity.ts";
import { announceAddressChange, canMail } from "../desk/mail.ts";
import type { Roster } from "../desk/roster.ts";
import type { Adapter } from "../domain/adapter.ts";
import type { Agent } from "../domain/turn.ts";
import { createWording } from "../domain/wording.ts";
import type { Log } from "../infra/log.ts";
import { Checkpoints } from "../infra/postgres/checkpoints.ts";
import type { Database } from "../infra/postgres/database.ts";
import type { Wake } from "../infra/queue.ts";
import { SECOND_MS } from "../infra/time.ts";
import type { ChatModel } from "../models/chat-model.ts";
import type { Embedder } from "../models/embedder.ts";
import { Inbox } from "../pipeline/inbox.ts";
import { LEASE_MS } from "../pipeline/lease.ts";
import { Sender } from "../pipeline/sender.ts";
import { TurnRunner } from "../pipeline/turn-runner.ts";
import { transactor, workOn } from "../pipeline/work.ts";
import { Gateway } from "../tools/gateway.ts";
import type { Config } from "./config.ts";
import { openClassifier, openEmbedder, openModels } from "./models.ts";
import { records } from "./records.ts";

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
}

async function createDesk({
  config: { settings, policy, mail },
  db,
  adapters,
  log,
}: CoreOptions): Promise<Desk> {
  const roster: Roster = {
    triage: settings.DESKHAND_TRIAGE ?? null,
    leads: settings.DESKHAND_LEADS,
    staff: settings.DESKHAND_STAFF,
    rules: policy.routing,
  };
  const all = mail ? [...adapters, await mail()] : adapters;
  return {
    db,
    policy,
    roster,
    records,
    log,
    wording: createWording(policy.bot.name, policy.templates),
    adapters: new Map(all.map((adapter) => [adapter.platform, adapter])),
    identity: new Identity(db, roster),
  };
}

function connectTools(desk: Desk, embedder: Embedder | null): Promise<Gateway> {
  return Gateway.connect(desk.db, [
    createCustomersServer(desk.db, (sql, oldEmail) => announceAddressChange(desk, workOn(sql), oldEmail)),
    createKnowledgeServer(desk.db, embedder),
    createTicketsServer(desk.db, {
      escalate: (sql, person, handoff) => handOff(desk, workOn(sql), person, handoff, null),
      async onResolve(sql, person, ticketId) {
        const escalation = await lockActiveForTicket(sql, ticketId);
        if (escalation) await closeAsResolved(desk, workOn(sql), escalation, person);
      },
    }),
  ]);
}

export async function createCore(options: CoreOptions): Promise<Core> {
  const { config, db, wake, leaseMs = LEASE_MS } = options;
  const { settings, policy } = config;
  const desk = await createDesk(options);
  const gateway = await connectTools(desk, await openEmbedder(settings));
  const model = await openModels(settings, db);
  const agent = createSupportAgent({
    checkpointer: new Checkpoints(db),
    tools: { db, gateway, needApproval: policy.approvals.tools },
    classifier: openClassifier(settings),
    model,
    modelLimitMs: settings.OPENAI_TIMEOUT_SECONDS * SECOND_MS,
    modelTakesImages: settings.OPENAI_IMAGES === "on",
    character: { ...policy.bot, wording: desk.wording, canVerify: canMail(desk) },
  });

  const transact = transactor(db, wake);
  return {
    desk,
    transact,
    agent,
    gateway,
    model: model?.main ?? null,
    inbox: new Inbox({ desk, agent, transact, wake }),
    runner: new TurnRunner({ desk, agent, gateway, transact }, leaseMs),
    sender: new Sender({ ...desk, transact, wake, leaseMs }),
  };
}
