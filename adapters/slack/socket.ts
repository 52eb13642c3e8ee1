import { setTimeout as sleep } from "node:timers/promises";
import { SocketModeReceiver, type webApi } from "@slack/bolt";
import { z } from "zod";
import { errorText, parseJson } from "../../src/domain/text.ts";
import type { Log } from "../../src/infra/log.ts";
import { backoffMs, SECOND_MS, within } from "../../src/infra/time.ts";
import type { Pauses } from "../common/pauses.ts";
import { BAD_TOKEN, errorCode, quietLogger, toSendFailure } from "./api.ts";
import type { Store } from "./webhook.ts";

const FIRST_BACKOFF_MS = 250;
const HANDSHAKE_LIMIT_MS = 15 * SECOND_MS;
/** Slack closes a connection about ten seconds after its warning. One that it has not closed by this time, we do. */
const REPLACED_LASTS_MS = 30 * SECOND_MS;
const OPEN_METHOD = "apps.connections.open";

const warning = z.object({ type: z.literal("disconnect"), reason: z.enum(["warning", "refresh_requested"]) });

type Client = SocketModeReceiver["client"];

interface Envelope {
  type: string;
  body: unknown;
  ack(): Promise<void>;
}

export interface SocketParts {
  appToken: string;
  clientOptions: webApi.WebClientOptions;
  store: Store;
  pauses: Pauses;
  log: Log;
}

/** Resolves when Slack says that it will close the connection. The client would close at once, so it is not told. */
function warningTo(client: Client): Promise<void> {
  const listeners = client.listeners("ws_message");
  return new Promise((resolve) => {
    client.removeAllListeners("ws_message").on("ws_message", (data: unknown, ...rest: unknown[]) => {
      if (typeof data === "string" && warning.safeParse(parseJson(data)).success) resolve();
      else for (const listener of listeners) listener(data, ...rest);
    });
  });
}

function whyNotConnected(error: unknown): string {
  const failure = toSendFailure(error ?? "closed during the handshake");
  const isTokensFault = failure.outcome === "refused" || BAD_TOKEN.includes(errorCode(error) ?? "");
  return isTokensFault ? `${failure.reason}; check SLACK_APP_TOKEN` : failure.reason;
}

/** The client never answers when its socket has already closed. */
async function disconnect(client: Client): Promise<void> {
  await within(FIRST_BACKOFF_MS, client.disconnect()).catch(() => {});
}

/**
 * Socket Mode. Bolt's `App` would acknowledge before anything is stored, so we listen to its receiver's
 * client directly. Reconnecting is ours too: the client's own ends the process on some failures.
 */
export class SlackSocket {
  private readonly parts: SocketParts;
  private readonly stopping = new AbortController();
  /** Each client that is not closed, and whether Slack has greeted it. There are two while one replaces the other. */
  private readonly clients = new Map<Client, boolean>();
  private lastProblem = "Socket Mode is not connected yet";

  constructor(parts: SocketParts) {
    this.parts = parts;
  }

  /** Why events cannot arrive right now, or null. */
  get problem(): string | null {
    return [...this.clients.values()].includes(true) ? null : this.lastProblem;
  }

  start(): void {
    void this.stayConnected();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all([...this.clients.keys()].map(disconnect));
  }

  private async stayConnected(): Promise<void> {
    const { signal } = this.stopping;
    const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal }).catch(() => {});
    for (let failures = 0; !signal.aborted; ) {
      // Another process may have been told to wait. Without the database, this one still connects.
      await pause(await this.parts.pauses.remainingMs(OPEN_METHOD).catch(() => 0));
      if (signal.aborted) return;
      let askedMs = 0;
      try {
        await this.holdConnection();
        failures = 0;
      } catch (error) {
        askedMs = await this.noteFailure(error);
      }
      await pause(Math.max(backoffMs(++failures, FIRST_BACKOFF_MS), askedMs));
    }
  }

  /** Connects, and resolves when another connection is needed. This one may then still be open. */
  private async holdConnection(): Promise<void> {
    const { appToken, clientOptions } = this.parts;
    const { client } = new SocketModeReceiver({
      appToken,
      logger: quietLogger,
      autoReconnectEnabled: false,
      installerOptions: { clientOptions },
    });
    this.clients.set(client, false);
    client.on("slack_event", (envelope: Envelope) => this.receive(envelope));
    client.once("connected", () => this.clients.set(client, true));
    const warned = warningTo(client);
    const closed = new Promise((resolve) => client.once("disconnected", resolve)).then(() =>
      this.clients.delete(client),
    );
    try {
      await within(HANDSHAKE_LIMIT_MS, client.start());
    } catch (error) {
      await disconnect(client);
      this.clients.delete(client);
      throw error;
    }
    this.lastProblem = "Socket Mode is reconnecting";
    for (const replaced of this.clients.keys())
      if (replaced !== client) setTimeout(() => disconnect(replaced), REPLACED_LASTS_MS).unref();
    await Promise.race([warned, closed]);
  }

  /** Returns how long Slack has asked us to wait. */
  private async noteFailure(error: unknown): Promise<number> {
    const { pauses, log } = this.parts;
    if (this.stopping.signal.aborted) return 0;
    this.lastProblem = `Socket Mode cannot connect: ${whyNotConnected(error)}`;
    log.warn(this.problem ?? `${this.lastProblem}. Its last connection is still open`);
    const failure = toSendFailure(error);
    const askedMs = (failure.outcome === "retry" && failure.afterMs) || 0;
    if (askedMs > 0) await pauses.begin(OPEN_METHOD, askedMs).catch(() => {});
    return askedMs;
  }

  private async receive({ type, body, ack }: Envelope): Promise<void> {
    const { store, log } = this.parts;
    try {
      await store(body);
    } catch (error) {
      const consequence =
        type === "events_api"
          ? "A Slack event could not be stored. It is not acknowledged, so that Slack may send it again"
          : "A press, form or shortcut from Slack failed. Slack does not send those again, so its user must repeat it";
      return log.error({ error: errorText(error) }, consequence);
    }
    await ack().catch((error) =>
      log.warn(
        { error: errorText(error) },
        "Slack could not be told that we have its event. A copy does no harm",
      ),
    );
  }
}
