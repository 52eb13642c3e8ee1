import { SECOND_MS, within } from "../../infra/time.ts";
import type { ToolSource } from "../tool.ts";

/** Long enough for a server that has nothing to download, so that the first turns have its tools. */
const QUICK_START_MS = 5 * SECOND_MS;
/** A command says nothing of a shorter wait. */
const SILENT_WAIT_MS = 2 * SECOND_MS;

/** Resolves when each has connected or failed, or else after `limitMs`. */
export async function waitBriefly(plugins: ToolSource[], limitMs = QUICK_START_MS): Promise<void> {
  await within(limitMs, Promise.all(plugins.map((plugin) => plugin.starting?.()))).catch(() => {});
}

/** For a command, which has no later chance. Each plug-in's `start_timeout` bounds the wait. */
export async function waitForPlugins(plugins: ToolSource[], tell: (notice: string) => void): Promise<void> {
  await waitBriefly(plugins, SILENT_WAIT_MS);
  await Promise.all(
    plugins.map((plugin) => {
      const starting = plugin.starting?.();
      if (starting) tell(`Waiting for plug-in ${plugin.name}: ${plugin.problem()}.`);
      return starting;
    }),
  );
}
