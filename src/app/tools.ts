import { createAnalyticsServer } from "../../mcp-servers/analytics/server.ts";
import { createCustomersServer } from "../../mcp-servers/customers/server.ts";
import { createKnowledgeServer } from "../../mcp-servers/knowledge/server.ts";
import { createTicketsServer } from "../../mcp-servers/tickets/server.ts";
import { changeCustomer } from "../customers/changes.ts";
import { findCustomer, findCustomerId } from "../customers/store.ts";
import { writesOf } from "../domain/procedures.ts";
import { shareConnections } from "../infra/postgres/budget.ts";
import type { Database } from "../infra/postgres/database.ts";
import { canMail } from "../messaging/mail.ts";
import type { Encoder } from "../models/encoder/encoder.ts";
import { approvalRules } from "../pending/approval-rules.ts";
import { readPhrase } from "../procedures/expressions/for-plugins.ts";
import { builtIn } from "../tools/built-in.ts";
import { Gateway } from "../tools/gateway.ts";
import type { ToolSource } from "../tools/tool.ts";
import type { Config } from "./config.ts";
import type { Desk } from "./desk.ts";
import { openEmbedder } from "./readers.ts";
import { SharedSources } from "./shared-sources.ts";

async function startPlugins({ db, log, policy }: Desk, shared: SharedSources): Promise<ToolSource[]> {
  const configured = Object.entries(policy.mcpServers);
  if (configured.length === 0) return [];
  const { Plugin } = await import("../tools/plugins/plugin.ts");
  const parts = {
    db,
    log,
    readPhrase,
    customer: (id: number) => findCustomer(db, id),
    customerId: (key: Record<string, string>) => findCustomerId(db, key),
  };
  return Promise.all(
    configured.map(([name, settings]) =>
      shared.open({ name, settings }, async () => new Plugin(name, settings, parts).start()),
    ),
  );
}

export function analyticsServer(
  { settings, policy }: Config,
  db: Database,
  encoder: Encoder | null,
): ReturnType<typeof createAnalyticsServer> {
  const ownUrl = db.options.connectionString ?? "";
  return createAnalyticsServer(
    {
      db,
      ownUrl,
      otherUrl: settings.ANALYTICS_DATABASE_URL,
      queriesAtOnce: shareConnections(settings).reports,
      hours: policy.hours,
      prices: policy.prices,
    },
    encoder,
  );
}

/** The gateway, with the built-in servers and the operator's plug-ins behind it. The plug-ins may still be starting. */
export async function connectTools(
  desk: Desk,
  config: Config,
  encoder: Encoder | null = null,
  shared = new SharedSources(),
  wrap = (source: ToolSource): ToolSource => source,
): Promise<Gateway> {
  const { db } = desk;
  const changes = changeCustomer(desk.outbox, desk.voices.standard.wording, canMail(desk.adapters));
  const servers = await Promise.all([
    builtIn(createCustomersServer(db, changes)),
    // It holds the index of the help pages, and nothing of the policy.
    shared.open("knowledge", async () =>
      builtIn(createKnowledgeServer(db, await openEmbedder(config.settings, encoder))),
    ),
    builtIn(analyticsServer(config, db, encoder)),
    builtIn(createTicketsServer(db, desk.tickets)),
  ]);
  return new Gateway(
    db,
    servers.map(wrap),
    (await startPlugins(desk, shared)).map(wrap),
    approvalRules(db, desk.policy.approvals.tools),
    desk.policy.procedures.flatMap(writesOf),
  );
}
