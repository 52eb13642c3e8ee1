import type { types, webApi } from "@slack/bolt";
import type { Destination, SendResult } from "../../src/domain/adapter.ts";
import type { Reply } from "../../src/domain/reply.ts";
import { head } from "../../src/domain/text.ts";
import { errorCode, toSendFailure } from "./api.ts";
import { SLACK_LIMITS } from "./limits.ts";
import { layoutsOf, type MessageBlock, toText } from "./render.ts";

const BLOCKS_REFUSED = [
  "msg_blocks_too_long",
  "msg_too_long",
  "invalid_blocks",
  "invalid_blocks_format",
  // Slack keeps a table as an attachment.
  "invalid_attachments",
  "only_one_table_allowed",
];
/** Shows nothing. */
const BLANK: types.ContextBlock = { type: "context", elements: [{ type: "plain_text", text: "\u200B" }] };

function summary(text: string): string {
  if (text.length <= SLACK_LIMITS.summaryLength) return text;
  return `${head(text, SLACK_LIMITS.summaryLength - 1).replace(/<[^>]*$|&\w*$/, "")}…`;
}

function metadataWith(marker: string): types.MessageMetadata {
  return { event_type: "deskhand_post", event_payload: { marker } };
}

/** Slack may drop metadata with only a warning, so a block's id holds the marker too. It rewrites Markdown and tables. */
function marked(blocks: MessageBlock[], marker: string): types.KnownBlock[] {
  const keeper = blocks.find(({ type }) => type === "section" || type === "actions");
  if (!keeper) return [...blocks, { ...BLANK, block_id: marker }];
  return blocks.map((block) => (block === keeper ? { ...block, block_id: marker } : block));
}

/** Makes these calls in turn, for as long as it is their blocks that Slack refuses. */
async function firstAccepted(calls: (() => Promise<{ ts?: string }>)[]): Promise<SendResult> {
  let refusal: unknown;
  for (const call of calls) {
    try {
      return { outcome: "sent", postId: (await call()).ts ?? "" };
    } catch (error) {
      refusal = error;
      if (!BLOCKS_REFUSED.includes(errorCode(error) ?? "")) break;
    }
  }
  return toSendFailure(refusal);
}

export function post(
  client: webApi.WebClient,
  to: Destination,
  page: Reply,
  marker: string,
): Promise<SendResult> {
  const text = toText(page);
  const common = {
    channel: "user" in to ? to.user : to.channel,
    ...("thread" in to && to.thread ? { thread_ts: to.thread } : {}),
    metadata: metadataWith(marker),
    // Otherwise Slack would fetch any link in the text.
    unfurl_links: false,
    unfurl_media: false,
  };
  const withBlocks = layoutsOf(page).map(
    (blocks) => () =>
      client.chat.postMessage({ ...common, text: summary(text), blocks: marked(blocks, marker) }),
  );
  return firstAccepted([...withBlocks, () => client.chat.postMessage({ ...common, text })]);
}

/** With a `marker`, the post is found by that one from then on. */
export async function rewrite(
  client: webApi.WebClient,
  to: Destination,
  ts: string,
  page: Reply,
  marker?: string,
): Promise<SendResult> {
  if (!("channel" in to)) return { outcome: "refused", reason: "only a post in a channel can be rewritten" };
  // Unlike a new post, a rewritten one has its links and mentions parsed again unless told otherwise.
  const common = { channel: to.channel, ts, text: summary(toText(page)), parse: "none" } as const;
  return firstAccepted(
    layoutsOf(page).map(
      (blocks) => () =>
        client.chat.update(
          marker
            ? { ...common, blocks: marked(blocks, marker), metadata: metadataWith(marker) }
            : { ...common, blocks },
        ),
    ),
  );
}
