import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { fakeModel } from "../support/fake-model.ts";
import { httpPlugin } from "../support/fake-plugin.ts";
import { callOverMcp } from "../support/mcp.ts";
import { scratchFolder } from "../support/servers.ts";

// The other programs that write through the desk, both before an upgrade and after it.

/** Calls tools over MCP, and gives each result's data. */
export function toolsWith(world, token) {
  return async (name, args, key?) => (await callOverMcp(world, token, name, args, key)).data;
}

/** A model whose next step opens a ticket in these words and has a plug-in make a refund. `env` turns both on. */
export async function refundingModel(policy, issue) {
  const [model, shop] = await Promise.all([fakeModel(), httpPlugin(["refund"])]);
  model.script({
    tools: [
      { name: "create_ticket", args: { issue } },
      { name: "shop__refund", args: { repeat: 1 } },
    ],
  });
  const refund = { access: "customer", pin: "account", approval: false };
  const DESKHAND_CONFIG = join(scratchFolder(), "deskhand.yaml");
  const mcpServers = { shop: { url: shop.url, tools: { refund } } };
  writeFileSync(DESKHAND_CONFIG, stringify({ bursts: { wait: "0s" }, ...policy, mcpServers }));
  return { model, shop, env: { ...model.env, DESKHAND_CONFIG } };
}
