import { setTimeout as sleep } from "node:timers/promises";
import { SocketModeReceiver, type webApi } from "@slack/bolt";
import { errorText } from "../../src/domain/text.ts";
import type { Log } from "../../src/infra/log.ts";
import { backoffMs, SECOND_MS, within } from "../../src/infra/time.ts";
import { errorCode, quietLogger } from "./api.ts";
import type { Store } from "./webhook.ts";

const FIRST_BACKOFF_MS = 250;
const HANDSHAKE_LIMIT_MS = 15 * SECOND_MS;

/**
 * Socket Mode. Bolt's `App` would acknowledge before anything is stored, so we listen to its receiver's
 * client directly. Reconnecting is ours too: the client's own ends the process on some failures.
 */
export class SlackSocket {
  /** Why events cannot arrive right now, or null. */
  problem: string | null = "Socket Mode is not connected yet";
  private readonly open: () => SocketModeReceiver["client"];
  private readonly log: Log;
  private readonly stopping = new AbortController();
  private client: SocketModeReceiver["client"] | undefined;

  constructor(appToken: string, clientOptions: webApi.WebClientOptions, store: Store, log: Log) {
    this.log = log;
    this.open = () => {
      const options = {
        appToken,
        logger: quietLogger,
        autoReconnectEnabled: false,
        installerOptions: { clientOptions },
      };
      return new SocketModeReceiver(options).client.on("slack_event", async ({ body, ack }) => {
        try {
          await store(body);
          await ack();
        } catch (error) {
          log.error(
            { error: errorText(error) },
            "A Slack event was not acknowledged, so Slack will send it again",
          );
        }
      });
    };
  }

  start(): void {
    void this.stayConnected();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.disconnect();
  }

  private async stayConnected(): Promise<void> {
    const { signal } = this.stopping;
    for (let failures = 0; !signal.aborted; ) {
      const client = this.open();
      this.client = client;
      const closed = new Promise((resolve) => client.once("disconnected", resolve));
      try {
        await within(HANDSHAKE_LIMIT_MS, client.start());
        this.problem = null;
        failures = 0;
        await closed;
        this.problem = "Socket Mode is reconnecting";
      } catch (error) {
        const code = errorCode(error);
        const why = code
          ? `${code}; check SLACK_APP_TOKEN`
          : errorText(error ?? "closed during the handshake");
        this.problem = `Socket Mode cannot connect: ${why}`;
        if (!signal.aborted) this.log.warn(this.problem);
        await this.disconnect();
      }
      await sleep(backoffMs(++failures, FIRST_BACKOFF_MS), undefined, { signal }).catch(() => {});
    }
  }

  /** The client never answers when its socket has already closed. */
  private async disconnect(): Promise<void> {
    if (this.client) await within(FIRST_BACKOFF_MS, this.client.disconnect()).catch(() => {});
  }
}
