import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { type Tool as McpTool, ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { errorText } from "../../domain/text.ts";
import type { Log } from "../../infra/log.ts";
import { packagePath } from "../../infra/package-path.ts";
import { backoffMs, MINUTE_MS, SECOND_MS, within } from "../../infra/time.ts";
import type { PluginSettings } from "./settings.ts";

const CONNECT_LIMIT_MS = 5 * SECOND_MS;
const REFRESH_MS = 5 * MINUTE_MS;
const MOST_TOOLS = 500;
const LAST_WORDS_LENGTH = 4000;

async function listTools(client: Client): Promise<McpTool[]> {
  const tools: McpTool[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.listTools(cursor ? { cursor } : {}, { timeout: CONNECT_LIMIT_MS });
    tools.push(...page.tools);
    cursor = page.tools.length > 0 ? page.nextCursor : undefined;
  } while (cursor && tools.length < MOST_TOOLS);
  return tools;
}

/** One connection to another MCP server, shared by all calls. When it breaks, it is made again. */
export class Connection {
  /** As last listed. They are kept through an outage, so that a call can say what is wrong. */
  tools: McpTool[] = [];
  problem: string | null = "not connected yet";

  private readonly settings: PluginSettings;
  private readonly log: Log;
  private opening: Promise<Client> | null = null;
  private current: Client | null = null;
  private timer: NodeJS.Timeout | undefined;
  private failures = 0;
  private lastWords = "";
  private isClosed = false;

  constructor(settings: PluginSettings, log: Log) {
    this.settings = settings;
    this.log = log;
  }

  /** Rejects when the server cannot be reached. Callers that come together share one attempt. */
  client(): Promise<Client> {
    if (this.isClosed) return Promise.reject(new Error("Deskhand is stopping"));
    this.opening ??= this.open();
    return this.opening;
  }

  /** Gives up a client that has failed, unless another has already taken its place. */
  drop(client: Client, error: unknown): void {
    if (this.current !== client) return;
    this.current = null;
    this.opening = null;
    // Of a stack trace, only the line that names the error.
    const said = /^\w*Error\b.*/m.exec(this.lastWords)?.[0] ?? this.lastWords.trim().split("\n").at(-1);
    this.problem = errorText(said || error);
    if (this.isClosed) return;
    if (this.failures++ === 0)
      this.log.warn({ problem: errorText(error) }, "A plug-in is down, and will be tried again");
    this.refreshIn(backoffMs(this.failures));
    // Other calls on an HTTP client may yet be answered, and closing it would make their outcome unknown.
    if (this.settings.command) void client.close().catch(() => {});
    else setTimeout(() => client.close().catch(() => {}), MINUTE_MS).unref();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.current?.close();
  }

  private transport(): Transport {
    const { command, args, cwd, env, url = "", headers } = this.settings;
    if (!command) return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
    // The SDK adds only PATH, HOME and the like to `env`.
    const guarded = [packagePath("scripts", "child-guard.js"), command, ...args];
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: guarded,
      cwd,
      env,
      stderr: "pipe",
    });
    transport.stderr?.on("data", (chunk: Buffer) => {
      // Only what it says as it fails to start. Later it may log what it is asked.
      if (this.problem !== null)
        this.lastWords = (this.lastWords + chunk.toString()).slice(-LAST_WORDS_LENGTH);
    });
    return transport;
  }

  private async open(): Promise<Client> {
    const client = new Client({ name: "deskhand", version: "1" });
    this.current = client;
    this.lastWords = "";
    client.onclose = () => this.drop(client, "the connection was closed");
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => this.refreshIn(0));
    try {
      this.tools = await within(
        CONNECT_LIMIT_MS,
        client.connect(this.transport()).then(() => listTools(client)),
      );
    } catch (error) {
      this.drop(client, error);
      throw error;
    }
    this.problem = null;
    this.lastWords = "";
    this.failures = 0;
    this.refreshIn(REFRESH_MS);
    return client;
  }

  private refreshIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), ms).unref();
  }

  private async refresh(): Promise<void> {
    const client = await this.client().catch(() => null);
    if (!client) return;
    this.refreshIn(REFRESH_MS);
    try {
      this.tools = await listTools(client);
    } catch (error) {
      this.drop(client, error);
    }
  }
}
