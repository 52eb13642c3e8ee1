import { createAnalyticsServer } from "../../mcp-servers/analytics/server.ts";
import { createCustomersServer } from "../../mcp-servers/customers/server.ts";
import { createKnowledgeServer } from "../../mcp-servers/knowledge/server.ts";
import { createTicketsServer } from "../../mcp-servers/tickets/server.ts";
import { announceAddressChange } from "../desk/address-change.ts";
import { approvalRules } from "../desk/approval-rules.ts";
import type { Desk } from "../desk/desk.ts";
import { handOff } from "../desk/escalations/raising.ts";
import { closeAsResolved } from "../desk/escalations/staff-actions.ts";
import { lockActiveForTicket } from "../desk/escalations/store.ts";
import { publishTicket } from "../desk/events.ts";
import { workOn } from "../desk/work.ts";
import type { Database } from "../infra/postgres/database.ts";
import { builtIn } from "../tools/built-in.ts";
import { Gateway } from "../tools/gateway.ts";
import type { ToolSource } from "../tools/tool.ts";
import type { Config } from "./config.ts";
import { openEmbedder } from "./models.ts";

async function startPlugins({ db, log, policy, records }: Desk): Promise<ToolSource[]> {
  const configured = Object.entries(policy.mcpServers);
  if (configured.length === 0) return [];
  const { Plugin } = await import("../tools/plugins/plugin.ts");
  const parts = { db, log, customer: (id: number) => records.customer(db, id) };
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
    createCustomersServer(db, (sql, oldEmail) =>
      announceAddressChange(desk, workOn(sql, desk.outbox), oldEmail),
    ),
    createKnowledgeServer(db, await openEmbedder(config.settings)),
    analyticsServer(config, db),
    createTicketsServer(db, {
      escalate: (sql, person, handoff) => handOff(desk, workOn(sql, desk.outbox), person, handoff, null),
      async onResolve(sql, person, ticketId) {
        const escalation = await lockActiveForTicket(sql, ticketId);
        if (escalation) await closeAsResolved(desk, workOn(sql, desk.outbox), escalation, person);
      },
      onChange: (sql, event, ticketId) => publishTicket(desk, workOn(sql, desk.outbox), event, ticketId),
    }),
  ];
  return new Gateway(
    db,
    await Promise.all(servers.map(builtIn)),
    await startPlugins(desk),
    approvalRules(desk),
  );
}
