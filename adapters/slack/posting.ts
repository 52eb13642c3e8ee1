import type { webApi } from "@slack/bolt";
import type { Destination, SendResult } from "../../src/domain/adapter.ts";
import type { Reply } from "../../src/domain/reply.ts";
import { head } from "../../src/domain/text.ts";
import { MINUTE_MS, SECOND_MS } from "../../src/infra/time.ts";
import { ask, errorCode, toSendFailure } from "./api.ts";
import type { Installation } from "./installation.ts";
import { SLACK_LIMITS } from "./limits.ts";
import { toBlocks, toText } from "./render.ts";

const BLOCKS_REFUSED = ["msg_blocks_too_long", "msg_too_long", "invalid_blocks", "invalid_blocks_format"];
/** Allows for a clock that is ahead of Slack's. */
const READ_BACK_MARGIN_MS = 5 * MINUTE_MS;
/** Of 200 messages each. After a restore, the post may be days back. */
const MOST_PAGES_READ = 50;

function summary(text: string): string {
  if (text.length <= SLACK_LIMITS.summaryLength) return text;
  return `${head(text, SLACK_LIMITS.summaryLength - 1).replace(/<[^>]*$|&\w*$/, "")}…`;
}

export async function post(
  client: webApi.WebClient,
  to: Destination,
  page: Reply,
  marker: string,
): Promise<SendResult> {
  const text = toText(page);
  const common = {
    channel: "user" in to ? to.user : to.channel,
    ...("thread" in to && to.thread ? { thread_ts: to.thread } : {}),
    // Slack may drop metadata with only a warning, so the first block's id holds the marker too.
    metadata: { event_type: "deskhand_post", event_payload: { marker } },
    // Otherwise Slack would fetch any link in the text.
    unfurl_links: false,
    unfurl_media: false,
  };
  const blocks = toBlocks(page).map((block, index) => (index === 0 ? { ...block, block_id: marker } : block));
  try {
    const posted = await client.chat
      .postMessage({ ...common, text: summary(text), blocks })
      .catch((error) => {
        if (!BLOCKS_REFUSED.includes(errorCode(error) ?? "")) throw error;
        return client.chat.postMessage({ ...common, text });
      });
    return { outcome: "sent", postId: posted.ts ?? "" };
  } catch (error) {
    return toSendFailure(error);
  }
}

export async function rewrite(
  client: webApi.WebClient,
  to: Destination,
  ts: string,
  page: Reply,
): Promise<SendResult> {
  if (!("channel" in to)) return { outcome: "refused", reason: "only a post in a channel can be rewritten" };
  return client.chat
    .update({ channel: to.channel, ts, text: summary(toText(page)), blocks: toBlocks(page) })
    .then(() => ({ outcome: "sent", postId: ts }), toSendFailure);
}

interface Posted {
  ts?: string;
  user?: string;
  bot_id?: string;
  blocks?: { block_id?: string }[];
  metadata?: { event_payload?: { marker?: string } };
}

export function findPost(
  client: webApi.WebClient,
  us: Installation,
  to: Destination,
  marker: string,
  since: Date,
): Promise<string | null> {
  const isIt = ({ user, bot_id, blocks, metadata }: Posted): boolean =>
    (user === us.botUser || (bot_id !== undefined && bot_id === us.botId)) &&
    (blocks?.[0]?.block_id === marker || metadata?.event_payload?.marker === marker);

  return ask(async () => {
    const channel =
      "user" in to ? (await client.conversations.open({ users: to.user })).channel?.id : to.channel;
    const thread = "thread" in to ? to.thread : null;
    const oldest = String(Math.floor((since.getTime() - READ_BACK_MARGIN_MS) / SECOND_MS));
    let cursor: string | undefined;
    for (let page = 0; channel && page < MOST_PAGES_READ; page++) {
      const query = { channel, include_all_metadata: true, limit: 200, ...(cursor && { cursor }) };
      const { messages = [], response_metadata } = thread
        ? await client.conversations.replies({ ...query, ts: thread })
        : await client.conversations.history({ ...query, oldest });
      const found = (messages as Posted[]).find(isIt);
      cursor = response_metadata?.next_cursor;
      if (found || !cursor) return found?.ts ?? null;
    }
    return null;
  });
}
