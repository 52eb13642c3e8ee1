import type { webApi } from "@slack/bolt";
import type { Destination } from "../../src/domain/adapter.ts";
import { MINUTE_MS, SECOND_MS } from "../../src/infra/time.ts";
import { ask } from "./api.ts";
import type { Installation } from "./installation.ts";

/** Allows for a clock that is ahead of Slack's. */
const MARGIN_MS = 5 * MINUTE_MS;
/** Of 200 messages each. After a restore, the post may be days back. */
const MOST_PAGES_READ = 50;

interface Posted {
  ts?: string;
  user?: string;
  bot_id?: string;
  text?: string;
  files?: unknown[];
  blocks?: { type?: string; block_id?: string }[];
  metadata?: { event_payload?: { marker?: string } };
}

/** What `text` says, whether it is Markdown or mrkdwn. */
function wordsOf(text: string): string[] {
  return text.replace(/&\w+;|mailto:|https?:/g, " ").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Finds the bot's own messages again, when Slack's answer to a call was lost. Each look-up gives a message's id, or null. */
export class ReadBack {
  private readonly client: webApi.WebClient;
  private readonly installation: () => Promise<Installation>;

  constructor(client: webApi.WebClient, installation: () => Promise<Installation>) {
    this.client = client;
    this.installation = installation;
  }

  findMarked(to: Destination, marker: string, since: Date): Promise<string | null> {
    return this.find(
      to,
      since,
      ({ blocks = [], metadata }) =>
        metadata?.event_payload?.marker === marker || blocks.some(({ block_id }) => block_id === marker),
    );
  }

  /** Slack's streams take no marker, so one is known by having none, and by saying nothing but words of `text`. */
  findStreamed(to: Destination, text: string, since: Date): Promise<string | null> {
    const written = new Set(wordsOf(text));
    return this.find(to, since, (message) => {
      const { ts, files, metadata, blocks = [] } = message;
      const isPost =
        files || metadata || blocks.some(({ type = "" }) => ["section", "actions", "context"].includes(type));
      const words = wordsOf(message.text ?? "");
      const isRecent = Number(ts) * SECOND_MS >= since.getTime() - MARGIN_MS;
      return !isPost && isRecent && words.length > 0 && words.every((word) => written.has(word));
    });
  }

  async channelOf(to: Destination): Promise<string | null> {
    if ("channel" in to) return to.channel;
    return (await ask(() => this.client.conversations.open({ users: to.user })))?.channel?.id ?? null;
  }

  private async find(
    to: Destination,
    since: Date,
    isIt: (message: Posted) => boolean,
  ): Promise<string | null> {
    const us = await this.installation();
    const isOurs = ({ user, bot_id }: Posted): boolean =>
      user === us.botUser || (bot_id !== undefined && bot_id === us.botId);
    const channel = await this.channelOf(to);
    const thread = "thread" in to ? to.thread : null;
    const oldest = String(Math.floor((since.getTime() - MARGIN_MS) / SECOND_MS));
    return ask(async () => {
      let cursor: string | undefined;
      for (let page = 0; channel && page < MOST_PAGES_READ; page++) {
        const query = { channel, include_all_metadata: true, limit: 200, ...(cursor && { cursor }) };
        const { messages = [], response_metadata } = thread
          ? await this.client.conversations.replies({ ...query, ts: thread })
          : await this.client.conversations.history({ ...query, oldest });
        const found = (messages as Posted[]).find((message) => isOurs(message) && isIt(message));
        cursor = response_metadata?.next_cursor;
        if (found || !cursor) return found?.ts ?? null;
      }
      return null;
    });
  }
}
