import { webApi } from "@slack/bolt";
import { SECOND_MS } from "../../src/infra/time.ts";
import type { Pauses } from "../common/pauses.ts";
import { clientOptions } from "./api.ts";
import type { SlackSettings } from "./settings.ts";

/** Slack counts calls by method, and posts by channel. */
function limitOf(method: string, { channel }: Record<string, unknown>): string {
  return method === "chat.postMessage" ? `${method}:${channel}` : method;
}

/**
 * The bot's client. Once Slack has told any worker to wait, a call under that limit fails here as if Slack had
 * refused it again. Calls go on when the pauses cannot be read or stored, since Slack still guards its own limits.
 */
export class SlackClient extends webApi.WebClient {
  private readonly pauses: Pauses;

  constructor(settings: SlackSettings, pauses: Pauses) {
    super(settings.SLACK_BOT_TOKEN, clientOptions(settings));
    this.pauses = pauses;
  }

  override async apiCall(
    method: string,
    options: Record<string, unknown> = {},
  ): Promise<webApi.WebAPICallResult> {
    const limit = limitOf(method, options);
    const waitMs = await this.waitMs(limit);
    if (waitMs > 0) throw new webApi.WebAPIRateLimitedError(waitMs / SECOND_MS);
    try {
      return await super.apiCall(method, options);
    } catch (error) {
      if (error instanceof webApi.WebAPIRateLimitedError)
        await this.pauses.begin(limit, error.retryAfter * SECOND_MS).catch(() => {});
      throw error;
    }
  }

  async isPaused(method: string): Promise<boolean> {
    return (await this.waitMs(method)) > 0;
  }

  private waitMs(limit: string): Promise<number> {
    return this.pauses.remainingMs(limit).catch(() => 0);
  }
}
