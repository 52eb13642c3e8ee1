import { PassThrough } from "node:stream";
import type { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { waitBriefly } from "../plugins/waiting.ts";
import type { ToolSource } from "../tool.ts";
import type { Toolbox } from "../toolbox.ts";
import { serverFor } from "./server.ts";

/** Serves clients of any revision. Resolves when the client has closed standard input, and has had its answers. */
export async function serveMcpOnStdio(toolbox: Toolbox, plugins: ToolSource[]): Promise<void> {
  // A client may list the tools only once.
  await waitBriefly(plugins);
  const inFlight = new Set<Promise<unknown>>();
  const call: Toolbox["call"] = (...given) => {
    const calling = toolbox.call(...given);
    inFlight.add(calling);
    return calling.finally(() => inFlight.delete(calling));
  };
  let server: Server | undefined;
  for (const plugin of plugins)
    void plugin.starting?.()?.then(() => server?.sendToolListChanged().catch(() => {}));

  const ended = new Promise((resolve) => process.stdin.once("end", resolve));
  // The transport would drop the calls in hand at the end of its input, so it is never shown one.
  const transport = new StdioServerTransport(process.stdin.pipe(new PassThrough(), { end: false }));
  const newServer = (): Server => {
    server = serverFor({ ...toolbox, call }, plugins.length > 0);
    return server;
  };
  serveStdio(newServer, { transport });
  await ended;
  do {
    await Promise.allSettled(inFlight);
    await new Promise((resolve) => setImmediate(resolve));
  } while (inFlight.size > 0);
}
