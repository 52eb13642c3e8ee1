import { createAnalyticsServer } from "../../mcp-servers/analytics/server.ts";
import { createCustomersServer } from "../../mcp-servers/customers/server.ts";
import { createKnowledgeServer } from "../../mcp-servers/knowledge/server.ts";
import { createTicketsServer } from "../../mcp-servers/tickets/server.ts";
import { changeCustomer } from "../customers/changes.ts";
import { findCustomer } from "../customers/store.ts";
import type { Database } from "../infra/postgres/database.ts";
import { canMail } from "../messaging/mail.ts";
import { approvalRules } from "../pending/approval-rules.ts";
import { builtIn } from "../tools/built-in.ts";
import { Gateway } from "../tools/gateway.ts";
import type { ToolSource } from "../tools/tool.ts";
import type { Config } from "./config.ts";
import type { Desk } from "./desk.ts";
import { openEmbedder } from "./models.ts";

async function startPlugins({ db, log, policy }: Desk): Promise<ToolSource[]> {
  const configured = Object.entries(policy.mcpServers);
  if (configured.length === 0) return [];
  const { Plugin } = await import("../tools/plugins/plugin.ts");
  const parts = { db, log, customer: (id: number) => findCustomer(db, id) };
  return Promise.all(configured.map(([name, settings]) => new Plugin(name, settings, parts).start()));
}

export function analyticsServer(
  { settings, policy }: Config,
  db: Database,
): ReturnType<typeof createAnalyticsServer> {
  const ownUrl = db.options.connectionString ?? "";
  return createAnalyticsServer({
    db,
    ownUrl,
    otherUrl: settings.ANALYTICS_DATABASE_URL,
    timeZone: policy.hours.zone,
  });
}

/** The gateway, with the built-in servers and the operator's plug-ins behind it. */
export async function connectTools(desk: Desk, config: Config): Promise<Gateway> {
  const { db } = desk;
  const servers = [
    createCustomersServer(
      db,
      changeCustomer(desk.outbox, desk.voices.standard.wording, canMail(desk.adapters)),
    ),
    createKnowledgeServer(db, await openEmbedder(config.settings)),
    analyticsServer(config, db),
    createTicketsServer(db, desk.tickets),
  ];
  return new Gateway(
    db,
    await Promise.all(servers.map(builtIn)),
    await startPlugins(desk),
    approvalRules(db, desk.policy.approvals.tools),
  );
}
