import { pino } from "pino";
import { inject, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { loadConfig } from "../../src/app/config.ts";
import { outsideCall } from "../../src/domain/tools.ts";
import { readPhrase } from "../../src/procedures/expressions/for-plugins.ts";
import { Plugin } from "../../src/tools/plugins/plugin.ts";
import { silentLog } from "./servers.ts";

const STAFF = { id: "slack:USTAFF", name: "Sam", role: "staff", customerId: null };

/** One entry of `mcpServers`, with its defaults and variables filled in. */
export function pluginSettings(shop, env = {}) {
  const { policyFile } = loadConfig({ DATA_DIR: inject("dataDir"), ...env });
  return policyFile.parse(stringify({ mcpServers: { shop } })).mcpServers.shop;
}

/** The plug-in `shop`, as a worker holds it once its first attempt to connect has ended. */
export async function startPlugin(db, entry, { env = {}, log = silentLog } = {}) {
  const plugin = new Plugin("shop", pluginSettings(entry, env), {
    db,
    log,
    readPhrase,
    customer: async () => null,
    customerId: async () => null,
  }).start();
  onTestFinished(() => plugin.close());
  await plugin.starting();
  const call = (tool, args = {}, writeKey = null) =>
    plugin
      .tools()
      .find(({ listing }) => listing.name === `shop__${tool}`)
      .run(args, { ...outsideCall(STAFF), writeKey });
  return Object.assign(plugin, { call });
}

/** A log that keeps its lines. */
export function keptLog() {
  const lines = [];
  return { lines, log: pino({ level: "trace" }, { write: (line) => lines.push(line) }) };
}
