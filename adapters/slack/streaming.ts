import {
  type Destination,
  inPlace,
  PlatformUnavailable,
  RateLimited,
  type SendAttempt,
  type SendFailure,
  type SendResult,
  type StartedStream,
  type Stream,
  type Streaming,
} from "../../src/domain/adapter.ts";
import type { Place } from "../../src/domain/message.ts";
import type { Reply } from "../../src/domain/reply.ts";
import { head } from "../../src/domain/text.ts";
import { paginate } from "../common/paginate.ts";
import { errorCode, toSendFailure } from "./api.ts";
import type { SlackClient } from "./client.ts";
import type { EditBudget } from "./edit-budget.ts";
import { SLACK_LIMITS } from "./limits.ts";
import { post, rewrite } from "./posting.ts";
import type { ReadBack } from "./read-back.ts";
import { fitsOnePost } from "./render.ts";
import { streamText } from "./stream-text.ts";

/** With fewer left, a stream would hardly grow before it ends. */
const EDITS_TO_START = 3;

type InChannel = Extract<Destination, { channel: string }>;

function pagesOf(text: string): Reply[] {
  return paginate([{ type: "markdown", text }], fitsOnePost);
}

/**
 * Shows an answer in a direct message while it is written. Slack's own streams need a thread, so outside one a post
 * is rewritten as it grows. Either kind ends by being rewritten as the reply. What is too long for one post waits for that.
 */
export class SlackStreaming implements Streaming {
  private readonly client: SlackClient;
  private readonly readBack: ReadBack;
  private readonly budget: EditBudget;

  constructor(client: SlackClient, readBack: ReadBack, budget: EditBudget) {
    this.client = client;
    this.readBack = readBack;
    this.budget = budget;
  }

  showsIn({ kind }: Place): "words" | null {
    return kind === "direct" ? "words" : null;
  }

  async start(place: Place, text: string, marker: string): Promise<StartedStream | SendFailure> {
    // The rewrite that is counted here is the last one, so `finish` never waits for the budget.
    if ((await this.client.isPaused("chat.update")) || !(await this.budget.take(EDITS_TO_START)))
      return { outcome: "retry", reason: "too many messages are being rewritten" };
    const started = place.thread ? await this.startInThread(place.channel, place.thread, text) : null;
    return started && started.outcome !== "refused"
      ? started
      : this.startAsPost(inPlace(place), text, marker);
  }

  finish(to: Destination, stream: Stream, page: Reply, attempt: SendAttempt): Promise<SendResult> {
    return this.replace(to, stream, page, attempt).catch((error): SendFailure => {
      if (!(error instanceof PlatformUnavailable)) throw error;
      const afterMs = error instanceof RateLimited ? error.afterMs : undefined;
      return { outcome: "retry", reason: error.message, afterMs };
    });
  }

  /** Throws when a look-up fails for now. */
  private async replace(
    to: Destination,
    stream: Stream,
    page: Reply,
    attempt: SendAttempt,
  ): Promise<SendResult> {
    const channel = await this.readBack.channelOf(to);
    if (!channel) return post(this.client, to, page, attempt.marker);
    const place = { platform: to.platform, channel, thread: "thread" in to ? to.thread : null };
    const since = new Date(stream.startedAt);

    const id = stream.id ?? (await this.readBack.findMarked(place, stream.marker, since));
    const rewritten = id ? await this.rewriteAsReply(place, id, page, attempt.marker) : null;
    if (rewritten?.outcome === "sent" || rewritten?.outcome === "unknown") return rewritten;

    // An earlier call may have come this way, and posted.
    const earlier = await this.readBack.findMarked(place, attempt.marker, since).catch((error) => {
      if (attempt.isRepeat) throw error;
      return null;
    });
    if (earlier) return { outcome: "sent", postId: earlier };

    // One that is known only by its words might be a later turn's, so it is never made the reply. That turn can post anew.
    const partial = id ?? (place.thread ? await this.readBack.findStreamed(place, stream.text, since) : null);
    // It goes first: once the reply can be found, nobody comes back for it.
    const failure = partial ? await this.remove(place, partial) : null;
    if (failure && failure.outcome !== "refused") return { ...failure, outcome: "retry" };
    if (failure && rewritten?.outcome === "retry") return rewritten;
    return post(this.client, place, page, attempt.marker);
  }

  private async startInThread(
    channel: string,
    thread: string,
    text: string,
  ): Promise<StartedStream | SendFailure> {
    const { chat } = this.client;
    const showable = (markdown: string): string => head(streamText(markdown), SLACK_LIMITS.totalLength);
    let sent = showable(text);
    try {
      const { ts = "" } = await chat.startStream({ channel, thread_ts: thread, markdown_text: sent });
      const extend = async (longer: string): Promise<void> => {
        const added = showable(longer).slice(sent.length);
        if (!added.trim()) return;
        await chat.appendStream({ channel, ts, markdown_text: added });
        sent += added;
      };
      return { outcome: "sent", postId: ts, extend };
    } catch (error) {
      return toSendFailure(error);
    }
  }

  private async startAsPost(
    to: Destination,
    text: string,
    marker: string,
  ): Promise<StartedStream | SendFailure> {
    const posted = await post(this.client, to, pagesOf(text)[0] ?? [], marker);
    if (posted.outcome !== "sent") return posted;
    const extend = async (longer: string): Promise<void> => {
      const [page, ...more] = pagesOf(longer);
      if (!page || more.length > 0 || !(await this.budget.take())) return;
      const result = await rewrite(this.client, to, posted.postId, page, marker);
      if (result.outcome !== "sent") throw new Error(`Slack: ${result.reason}`);
    };
    return { ...posted, extend };
  }

  private async rewriteAsReply(
    place: InChannel,
    ts: string,
    page: Reply,
    marker: string,
  ): Promise<SendResult> {
    return (await this.stop(place, ts)) ?? rewrite(this.client, place, ts, page, marker);
  }

  /** Slack rewrites no message that is still streaming. Null when this one no longer is, or never was. */
  private async stop({ channel, thread }: InChannel, ts: string): Promise<SendFailure | null> {
    if (!thread) return null;
    const failure = await this.client.chat.stopStream({ channel, ts }).then(() => null, toSendFailure);
    return failure?.outcome === "refused" ? null : failure;
  }

  /** Null when the message is gone. */
  private remove({ channel }: InChannel, ts: string): Promise<SendFailure | null> {
    return this.client.chat.delete({ channel, ts }).then(
      () => null,
      (error) => (errorCode(error) === "message_not_found" ? null : toSendFailure(error)),
    );
  }
}
