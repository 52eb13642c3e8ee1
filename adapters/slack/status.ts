import type { webApi } from "@slack/bolt";
import type { Place } from "../../src/domain/message.ts";
import type { Log } from "../../src/infra/log.ts";
import { HOUR_MS } from "../../src/infra/time.ts";
import { toSendFailure } from "./api.ts";

/** Slack puts the bot's name before it. */
const STATUS = "is working on it…";
/** These refusals say nothing about other threads. */
const ABOUT_THE_PLACE = [
  "channel_not_found",
  "invalid_thread_ts",
  "thread_not_found",
  "not_in_channel",
  "is_archived",
];
const OFF_FOR_MS = HOUR_MS;

/** Shows that the bot is working. Slack ends a status by itself after two minutes, so not even a crash leaves one for good. */
export class StatusLine {
  private readonly client: webApi.WebClient;
  private readonly log: Log;
  private offUntil = 0;

  constructor(client: webApi.WebClient, log: Log) {
    this.client = client;
    this.log = log;
  }

  /** Returns what clears it. */
  async show(messageKey: string, { channel, thread }: Place): Promise<() => Promise<void>> {
    // A chat with no threads has it under the message itself. A press is no message.
    const thread_ts = thread ?? /^\w+:[^:]+:(\d+\.\d+)$/.exec(messageKey)?.[1];
    const nothing = async (): Promise<void> => {};
    if (!thread_ts || performance.now() < this.offUntil) return nothing;
    const set = async (status: string): Promise<void> => {
      await this.client.assistant.threads.setStatus({ channel_id: channel, thread_ts, status });
    };
    const failure = await set(STATUS).then(() => null, toSendFailure);
    if (failure?.outcome === "refused" && !ABOUT_THE_PLACE.includes(failure.reason)) {
      this.offUntil = performance.now() + OFF_FOR_MS;
      this.log.warn({ reason: failure.reason }, "Slack refuses the status line, so it is off for an hour");
    }
    // Only a reply in the same thread would clear it, and a turn may answer elsewhere, or not at all.
    return !failure || failure.outcome === "unknown" ? () => set("") : nothing;
  }
}
