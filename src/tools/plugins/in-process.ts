import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { PluginSettings } from "./settings.ts";

export interface McpServerLike {
  connect(transport: Transport): Promise<void>;
}

/** No policy file can ask for this. It is for the demo's shop and for stubs. */
interface InProcessSettings extends PluginSettings {
  openTransport(): Transport;
}

export function isInProcess(settings: PluginSettings): settings is InProcessSettings {
  return "openTransport" in settings;
}

/** The same policy for each tool, with a server in this process in place of the command or the address. */
export function servedInProcess(settings: PluginSettings, newServer: () => McpServerLike): InProcessSettings {
  return {
    ...settings,
    command: undefined,
    url: undefined,
    openTransport() {
      const [near, far] = InMemoryTransport.createLinkedPair();
      newServer()
        .connect(far)
        .catch(() => far.close());
      return near;
    },
  };
}
