import { Client, ProtocolError, SdkHttpError, type Transport } from "@modelcontextprotocol/client";
import { type Tool as McpTool, ToolSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { PACKAGE } from "../../infra/package-path.ts";

const MOST_TOOLS = 500;

const PAGE = z.object({
  tools: z.array(z.looseObject({ name: z.string() })),
  nextCursor: z.string().nullish(),
});

export interface Listing {
  tools: McpTool[];
  /** The names of those whose definition is not valid MCP. */
  unreadable: string[];
}

/** Each tool is read by itself, so that a faulty one costs no other. An output schema is only a hint, so it is kept unchecked. */
export async function listTools(client: Client, timeout: number): Promise<Listing> {
  const listing: Listing = { tools: [], unreadable: [] };
  let cursor: string | null | undefined;
  do {
    const params = cursor ? { cursor } : {};
    const page = await client.request({ method: "tools/list", params }, PAGE, { timeout });
    for (const { outputSchema, ...listed } of page.tools) {
      const { data: tool } = ToolSchema.safeParse(listed);
      if (tool) listing.tools.push({ ...tool, outputSchema: outputSchema as McpTool["outputSchema"] });
      else listing.unreadable.push(listed.name);
    }
    cursor = page.tools.length > 0 ? page.nextCursor : undefined;
  } while (cursor && listing.tools.length + listing.unreadable.length < MOST_TOOLS);
  return listing;
}

function refusedInitialize(error: unknown): boolean {
  return (
    error instanceof ProtocolError || (error instanceof SdkHttpError && [400, 404].includes(error.status))
  );
}

/**
 * Opens with `initialize`, and asks for revision 2026-07-28 only if that is refused. The SDK would ask for the
 * newer one first, but some older servers exit or hang when they are asked.
 */
export async function handshake(
  newTransport: () => Transport,
  timeout: number,
  onToolsChanged: () => void,
): Promise<Client> {
  async function connect(mode: "legacy" | "auto"): Promise<Client> {
    const client = new Client(
      { name: "deskhand", version: PACKAGE.version },
      {
        versionNegotiation: { mode },
        listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: onToolsChanged } },
        // Its default is the console, and standard output may be a command's result.
        logger: {},
      },
    );
    await client.connect(newTransport(), { timeout });
    // Some servers send the notice without having declared that they would.
    client.setNotificationHandler("notifications/tools/list_changed", onToolsChanged);
    return client;
  }
  return connect("legacy").catch((error) =>
    refusedInitialize(error) ? connect("auto") : Promise.reject(error),
  );
}
