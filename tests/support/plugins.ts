import { pino } from "pino";
import { inject, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { loadConfig } from "../../src/app/config.ts";
import { outsideCall } from "../../src/domain/tools.ts";
import { Plugin } from "../../src/tools/plugins/plugin.ts";
import { silentLog } from "./servers.ts";

const STAFF = { id: "slack:USTAFF", name: "Sam", role: "staff", customerId: null };

/** One entry of `mcpServers`, as a worker holds it once its first attempt to connect has ended. */
export async function startPlugin(db, entry, { name = "shop", env = {}, log = silentLog } = {}) {
  const { policyFile } = loadConfig({ DATA_DIR: inject("dataDir"), ...env });
  const settings = policyFile.parse(stringify({ mcpServers: { [name]: entry } })).mcpServers[name];
  const plugin = new Plugin(name, settings, { db, log, customer: async () => null }).start();
  onTestFinished(() => plugin.close());
  await plugin.starting();
  const call = (tool, args = {}, writeKey = null) =>
    plugin
      .tools()
      .find(({ listing }) => listing.name === `${name}__${tool}`)
      .run(args, { ...outsideCall(STAFF), writeKey });
  return Object.assign(plugin, { call });
}

/** A log that keeps its lines. */
export function keptLog() {
  const lines = [];
  return { lines, log: pino({ level: "trace" }, { write: (line) => lines.push(line) }) };
}
