import { type Examined, examineProcedures } from "../health/procedures.ts";
import type { Log } from "../infra/log.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import { waitForPlugins } from "../tools/plugins/waiting.ts";
import type { Config } from "./config.ts";
import { createDesk } from "./desk.ts";
import { connectTools } from "./tools.ts";

/** Starts the plug-ins, to hold each procedure against the tools that they have now. */
export async function listProcedures(
  { config, storage, log }: { config: Config; storage: Storage; log: Log },
  tell: (notice: string) => void,
): Promise<Examined[]> {
  if (config.policy.procedures.length === 0) return [];
  const gateway = await connectTools(await createDesk({ config, db: storage.db, log }), config);
  try {
    await waitForPlugins(gateway.plugins, tell);
    for (const plugin of gateway.plugins) if (plugin.problem()) tell(`${plugin.name}: ${plugin.problem()}`);
    return examineProcedures(config.policy.procedures, gateway);
  } finally {
    await gateway.close();
  }
}
