import type { Client, Transport } from "@modelcontextprotocol/client";
import { errorText } from "../../domain/text.ts";
import { CALL_LIMIT_MS } from "../../domain/tools.ts";
import type { Log } from "../../infra/log.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import {
  backoffMs,
  MINUTE_MS,
  type Repeating,
  repeat,
  SECOND_MS,
  TimedOut,
  within,
} from "../../infra/time.ts";
import { Child } from "./child.ts";
import { describeFailure, seconds } from "./failures.ts";
import { handshake, type Listing, listTools } from "./handshake.ts";
import { httpTransport } from "./http.ts";
import { isInProcess } from "./in-process.ts";
import { Tokens } from "./oauth/tokens.ts";
import { noteProblem } from "./problems.ts";
import { hasOwnAuthorization, type PluginSettings } from "./settings.ts";

/** How much of an attempt to connect a call will sit through. */
const CALL_PATIENCE_MS = 5 * SECOND_MS;
const REFRESH_MS = 5 * MINUTE_MS;
const LOGIN_WATCH_MS = SECOND_MS;

/** One connection to another MCP server, shared by all calls. When it breaks, it is made again. */
export class Connection {
  /** As last listed. They are kept through an outage, so that a call can say what is wrong. */
  listing: Listing = { tools: [], unreadable: [] };

  private readonly name: string;
  private readonly settings: PluginSettings;
  private readonly db: Sql;
  private readonly log: Log;
  private readonly tokens: Tokens | null;
  private readonly loginWatch: Repeating | null;
  private opening: { client: Promise<Client>; since: number } | null = null;
  private current: Client | null = null;
  private transport: Transport | null = null;
  private timer: NodeJS.Timeout | undefined;
  private failures = 0;
  private whyDown: string | null;
  /** A server may let anyone connect, and then refuse or ignore calls. */
  private whyCallFailed: string | null = null;
  private lastLogged: string | null = null;
  private noting: Promise<void> = Promise.resolve();
  private isClosed = false;

  constructor(name: string, settings: PluginSettings, db: Sql, log: Log) {
    this.name = name;
    this.settings = settings;
    this.db = db;
    this.log = log;
    this.whyDown = `it is still starting, and may take up to ${seconds(settings.start_timeout)}`;
    this.tokens = settings.url && !hasOwnAuthorization(settings) ? new Tokens(name, settings, db) : null;
    // A database that cannot be read is reported by the next request.
    this.loginWatch = this.tokens
      ? repeat(
          LOGIN_WATCH_MS,
          () => this.noticeLogin(),
          () => {},
        )
      : null;
  }

  /** The cause and the remedy, for the operator alone. */
  get problem(): string | null {
    return this.whyDown ?? this.whyCallFailed;
  }

  /** Null when the server cannot be reached. Callers that come together share one attempt. */
  async connect(): Promise<Client | null> {
    if (this.isClosed) return null;
    this.opening ??= { client: this.open(), since: performance.now() };
    return this.opening.client.catch(() => null);
  }

  /** The same for a call, which does not wait for a slow start. */
  async client(): Promise<Client | null> {
    const connecting = this.connect();
    if (this.current) return connecting;
    const waited = performance.now() - (this.opening?.since ?? 0);
    return within(Math.max(CALL_PATIENCE_MS - waited, 0), connecting).catch(() => null);
  }

  /** Gives up a client that has failed, unless another has already taken its place. */
  drop(client: Client, error: unknown): void {
    if (this.current !== client) return;
    this.fail(error);
    // Other calls on an HTTP client may yet be answered, and closing it would make their outcome unknown.
    if (this.settings.command) void client.close().catch(() => {});
    else setTimeout(() => client.close().catch(() => {}), MINUTE_MS).unref();
  }

  /** Null for a call that was answered. A failure stands until then, or until the tools are next listed. */
  noteCall(failure: string | null): void {
    if (this.whyCallFailed === failure) return;
    this.whyCallFailed = failure;
    this.report();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await Promise.all([
      this.transport?.close(),
      this.loginWatch?.stop(),
      this.tokens?.settled(),
      this.noting,
    ]);
  }

  private async open(): Promise<Client> {
    const { name, settings, tokens } = this;
    const { command, start_timeout: limitMs } = settings;
    let isAbandoned = false;
    const newTransport = (): Transport => {
      if (isAbandoned || this.isClosed) throw new Error("The attempt was given up");
      if (isInProcess(settings)) this.transport = settings.openTransport() as Transport;
      else this.transport = command ? new Child(command, settings) : httpTransport(name, settings, tokens);
      return this.transport;
    };
    const start = async (): Promise<[Client, Listing]> => {
      const client = await handshake(newTransport, limitMs, () => this.refreshIn(0));
      return [client, await listTools(client, limitMs)];
    };
    // The timer is set before the SDK's own, so a time-out is always this one.
    const [client, listing] = await within(limitMs, Promise.resolve().then(start)).catch((error) => {
      isAbandoned = true;
      this.whyCallFailed = null;
      this.fail(error);
      void this.transport?.close().catch(() => {});
      throw error;
    });
    client.onclose = () => this.drop(client, "the connection was closed");
    this.current = client;
    this.listing = listing;
    this.whyDown = null;
    this.failures = 0;
    this.report();
    this.refreshIn(REFRESH_MS);
    return client;
  }

  private fail(error: unknown): void {
    this.current = null;
    this.opening = null;
    this.whyDown = this.explain(error);
    this.report();
    this.refreshIn(backoffMs(++this.failures));
  }

  private explain(error: unknown): string {
    const child = this.transport instanceof Child ? this.transport : null;
    if (!(error instanceof TimedOut)) return child?.ending() ?? describeFailure(error, this.settings);
    const late = `it did not answer within ${seconds(this.settings.start_timeout)}${child?.lastWords() ?? ""}`;
    const doubt = child ? "its command speaks MCP on standard input and output" : "the server is running";
    return `${late}. Raise its start_timeout, or check that ${doubt}`;
  }

  private report(): void {
    if (this.isClosed) return;
    const { problem } = this;
    if (problem && problem !== this.lastLogged)
      this.log.warn({ problem }, "A plug-in is down, and will be tried again");
    if (!problem && this.lastLogged) this.log.info("A plug-in works again");
    this.lastLogged = problem;
    this.noting = this.noting
      .then(() => noteProblem(this.db, this.name, problem))
      .catch((error) => this.log.debug({ error: errorText(error) }, "A plug-in's state could not be stored"));
  }

  private async noticeLogin(): Promise<void> {
    if (!this.problem || !(await this.tokens?.hasLoginChanged())) return;
    this.whyCallFailed = null;
    this.refreshIn(0);
  }

  private refreshIn(ms: number): void {
    clearTimeout(this.timer);
    if (!this.isClosed) this.timer = setTimeout(() => void this.refresh(), ms).unref();
  }

  private async refresh(): Promise<void> {
    const client = this.current;
    if (!client) return void (await this.connect());
    this.refreshIn(REFRESH_MS);
    try {
      this.listing = await listTools(client, CALL_LIMIT_MS);
      this.whyCallFailed = null;
      this.report();
    } catch (error) {
      this.drop(client, error);
    }
  }
}
