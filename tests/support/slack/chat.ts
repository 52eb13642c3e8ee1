import { markdownToMrkdwn } from "../../../adapters/slack/mrkdwn.ts";
import { alignTable } from "../../../src/domain/reply.ts";
import { blockProblem, cellText } from "./blocks.ts";

const decoded = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

function shownOf(block) {
  if (block.type === "markdown") return decoded(markdownToMrkdwn(block.text));
  if (block.type !== "table") return block.text ? decoded(block.text.text) : [];
  const [columns, ...rows] = block.rows.map((row) => row.map(cellText));
  return alignTable({ columns, rows });
}

/** What a person sees of a post. Emphasis and links are written as in mrkdwn, and a table as aligned lines. */
export function shown(post) {
  return post.blocks ? post.blocks.flatMap(shownOf).join("\n") : decoded(post.text);
}

/** Slack accepts these in Markdown, and acts on them. */
function markdownProblem(text) {
  return /<[@!#]/.test(text) ? "Markdown would notify someone" : null;
}

/**
 * The bot's own messages in the fake Slack. Each post has `versions`, a list of `{ at, text }` for all that it has
 * shown, with `at` from `performance.now()`. A deleted post moves from `posts` to `deleted`.
 */
export function fakeChat({ methods, posts, channels, violations, nextTs }, bot, onPost) {
  const deleted = [];
  /** The status lines that show now, by "channel:thread". */
  const statuses = {};
  const quirks = { dropsMetadata: false };
  const find = ({ channel, ts }) => posts.find((post) => post.channel === channel && post.ts === ts);
  const metadataOf = ({ metadata }) => (metadata && !quirks.dropsMetadata ? JSON.parse(metadata) : undefined);

  function refuse(problem) {
    violations.push(problem);
    return problem.split(":")[0];
  }

  function show(post, { text, blocks }) {
    const markdown = blocks?.filter(({ type }) => type === "markdown") ?? [];
    violations.push(...markdown.flatMap((block) => markdownProblem(block.text) ?? []));
    // Slack rewrites such a block, and its id is lost.
    for (const block of markdown) delete block.block_id;
    Object.assign(post, { text, blocks });
    // It is no part of what Slack holds, so it stays out of the post's JSON.
    if (!post.versions) Object.defineProperty(post, "versions", { value: [] });
    post.versions.push({ at: performance.now(), text: shown(post) });
    return { channel: post.channel, ts: post.ts };
  }

  function add(channel, args, content, fields = {}) {
    const { thread_ts } = args;
    const post = {
      channel,
      ts: nextTs(),
      thread_ts,
      ...bot,
      metadata: metadataOf(args),
      ...fields,
    };
    const answer = show(post, content);
    posts.push(post);
    // Only a reply in its thread ends a status.
    delete statuses[`${channel}:${thread_ts}`];
    onPost(post);
    return answer;
  }

  const streamed = (text) => ({ text: markdownToMrkdwn(text), blocks: [{ type: "markdown", text }] });
  const chunkProblem = ({ markdown_text }) =>
    (!markdown_text && "no_text") || (markdown_text.length > 12_000 && "msg_too_long");
  const streamProblem = (post) =>
    (!post && "message_not_found") ||
    (post.streaming_state !== "in_progress" && "message_not_in_streaming_state");

  Object.assign(methods, {
    "chat.postMessage": (args) => {
      const channel = args.channel.startsWith("U") ? `D${args.channel}` : args.channel;
      if (channels[channel]?.refuses) return channels[channel].refuses;
      const blocks = args.blocks && JSON.parse(args.blocks);
      const problem = (!args.text && "no_text") || (blocks && blockProblem(blocks, "message"));
      if (problem) return refuse(problem);
      if (args.unfurl_links !== "false") violations.push("links would be fetched");
      return add(channel, args, { text: args.text, blocks });
    },
    "chat.update": (args) => {
      const post = find(args);
      if (!post)
        return deleted.some(({ ts }) => ts === args.ts) ? "message_not_found" : refuse("message_not_found");
      if (post.streaming_state === "in_progress") return refuse("streaming_state_conflict");
      const blocks = JSON.parse(args.blocks);
      const problem = (args.text.length > 4000 && "msg_too_long") || blockProblem(blocks, "message");
      if (problem) return refuse(problem);
      post.metadata = metadataOf(args) ?? post.metadata;
      return show(post, { text: args.text, blocks });
    },
    "chat.delete": (args) => {
      const post = find(args);
      if (!post) return "message_not_found";
      deleted.push(...posts.splice(posts.indexOf(post), 1));
      return { channel: post.channel, ts: post.ts };
    },
    "chat.startStream": (args) => {
      const problem =
        (!args.thread_ts && "invalid_thread_ts") ||
        (!args.channel.startsWith("D") && !args.recipient_user_id && "missing_recipient_user_id") ||
        // A stream takes these only when it is stopped.
        ((args.metadata || args.blocks) && "invalid_arguments") ||
        chunkProblem(args);
      if (problem) return refuse(problem);
      return add(args.channel, args, streamed(args.markdown_text), { streaming_state: "in_progress" });
    },
    "chat.appendStream": (args) => {
      if (chunkProblem(args)) return refuse(chunkProblem(args));
      const post = find(args);
      return streamProblem(post) || show(post, streamed(post.blocks[0].text + args.markdown_text));
    },
    "chat.stopStream": (args) => {
      const post = find(args);
      if (streamProblem(post)) return streamProblem(post);
      Object.assign(post, { streaming_state: "completed", metadata: metadataOf(args) });
      return { channel: post.channel, ts: post.ts };
    },
    "assistant.threads.setStatus": ({ channel_id, thread_ts, status }) => {
      if (!/^\d+\.\d+$/.test(thread_ts) || status === undefined) return refuse("invalid_arguments");
      if (status) statuses[`${channel_id}:${thread_ts}`] = status;
      else delete statuses[`${channel_id}:${thread_ts}`];
      return {};
    },
  });
  return { deleted, statuses, quirks };
}
