import {
  type AdapterStore,
  type Destination,
  inPlace,
  type SendAttempt,
  type SendFailure,
  type SendResult,
  type StartedStream,
  type Stream,
  type Streaming,
} from "../../src/domain/adapter.ts";
import type { Place } from "../../src/domain/message.ts";
import type { Reply } from "../../src/domain/reply.ts";
import { MINUTE_MS } from "../../src/infra/time.ts";
import type { Chat } from "./conversations.ts";
import type { FeedbackButtons } from "./feedback.ts";
import { ConnectorError } from "./framework.ts";
import { asResult, type Poster } from "./posting.ts";
import { type Message, toActivity } from "./render.ts";

/** Teams ends a stream by itself after this long. */
const STREAM_LIFE_MS = 2 * MINUTE_MS;
const NOT_FOUND = 404;

/** A personal chat's last stream, as all workers see it. */
interface LastStream {
  marker: string;
  openUntil: number;
  /** How much of its text was shown, when the rest could not be. */
  stoppedAt: number | null;
}

type Shown = Stream & { id: string };

function asMessage(markdown: string): Message {
  return toActivity([{ type: "markdown", text: markdown, isByModel: true }]);
}

function asText(markdown: string): string {
  return asMessage(markdown).text ?? "";
}

/** False when Teams refuses the call. Any other failure is thrown, and is worth another attempt. */
async function isTaken(call: Promise<unknown>): Promise<boolean> {
  try {
    await call;
    return true;
  } catch (error) {
    if (error instanceof ConnectorError && error.failure.outcome === "refused") return false;
    throw error;
  }
}

/** Also true when it was gone already, as after an earlier attempt. */
function isRemoved({ connector, conversation }: Chat, id: string): Promise<boolean> {
  return isTaken(
    connector.remove(conversation, id).catch((error: ConnectorError) => {
      if (error.status !== NOT_FOUND) throw error;
    }),
  );
}

/**
 * Signs that an answer is coming. Teams streams only in a personal chat, and shows no typing in a channel. There an
 * ordinary post stands until the answer comes.
 */
export class TeamsStreaming implements Streaming {
  private readonly poster: Poster;
  private readonly store: AdapterStore;
  private readonly feedback: FeedbackButtons;

  constructor(poster: Poster, store: AdapterStore, feedback: FeedbackButtons) {
    this.poster = poster;
    this.store = store;
    this.feedback = feedback;
  }

  showsIn({ kind }: Place): "words" | "progress" | null {
    if (kind === "direct") return "words";
    return kind === "channel" ? "progress" : null;
  }

  async showTyping(place: Place): Promise<void> {
    if (place.kind === "channel" || (await this.isStreamingIn(place.channel))) return;
    const { connector, conversation } = await this.poster.chatAt(inPlace(place));
    await connector.send(conversation, { type: "typing" });
  }

  async start(place: Place, text: string, marker: string): Promise<StartedStream | SendFailure> {
    try {
      const chat = await this.poster.chatAt(inPlace(place));
      return await (place.kind === "direct" ? this.open(chat, text, marker) : postProgress(chat, text));
    } catch (error) {
      if (error instanceof ConnectorError) return error.failure;
      throw error;
    }
  }

  finish(to: Destination, stream: Stream, page: Reply, attempt: SendAttempt): Promise<SendResult> {
    return asResult(async () => {
      const { poster } = this;
      const { id } = stream;
      const chat = await poster.chatAt(to);
      if (id === null) return poster.postOnce(chat, page, attempt);

      const shown = { ...stream, id };
      const isPersonal = "user" in to || to.thread === null;
      // Without its words, which erasure takes, Teams will not end a stream.
      if (!isPersonal || stream.text === "") return this.replace(chat, shown, page, attempt);
      if ((await this.end(chat, shown, page)) || (await this.rewrite(chat, id, page))) return id;
      await isRemoved(chat, id);
      return poster.postOnce(chat, page, attempt);
    });
  }

  /** Removes what was shown and posts `page` afresh, since an edit notifies nobody. */
  private async replace(
    chat: Chat,
    { id, marker }: Shown,
    page: Reply,
    attempt: SendAttempt,
  ): Promise<string> {
    const { poster } = this;
    if (await poster.hasPosted(attempt)) return poster.postOnce(chat, page, attempt);
    const last = await this.lastStreamIn(chat.conversation);
    const openForMs = last?.marker === marker ? last.openUntil - Date.now() : 0;
    if (await isRemoved(chat, id)) {
      if (openForMs > 0) await this.note(chat.conversation, { openUntil: 0 });
    } else if (openForMs > 0) {
      // Microsoft does not say what rewriting an open stream does.
      throw new ConnectorError({ outcome: "retry", reason: "the stream is still open", afterMs: openForMs });
    } else if (await this.rewrite(chat, id, page)) {
      return id;
    }
    return poster.postOnce(chat, page, attempt);
  }

  /** False when Teams refuses, and for a page that mentions someone, whom only a new post notifies. */
  private async rewrite(chat: Chat, id: string, page: Reply): Promise<boolean> {
    return !page.some(({ type }) => type === "mentions") && isTaken(this.poster.rewrite(chat, id, page));
  }

  private async open(chat: Chat, text: string, marker: string): Promise<StartedStream | SendFailure> {
    const { connector, conversation } = chat;
    if (await this.isStreamingIn(conversation))
      return { outcome: "refused", reason: "Teams allows one stream at a time in a chat" };
    await this.note(conversation, { marker, openUntil: Date.now() + STREAM_LIFE_MS, stoppedAt: null });

    let shown = text;
    let streamSequence = 0;
    const send = (markdown: string, streamId?: string): Promise<string> =>
      connector.send(conversation, {
        type: "typing",
        textFormat: "markdown",
        text: asText(markdown),
        entities: [
          { type: "streaminfo", streamType: "streaming", streamSequence: ++streamSequence, streamId },
        ],
      });
    const postId = await send(text).catch(async (error: ConnectorError) => {
      if (error.failure?.outcome !== "unknown") await this.note(conversation, { openUntil: 0 });
      throw error;
    });
    if (!postId) return { outcome: "unknown", reason: "Teams gave the stream no id" };

    const extend = async (longer: string): Promise<void> => {
      // Later words can change how earlier ones are written, as when they close a bold passage.
      if (!asText(longer).startsWith(asText(shown))) {
        await this.note(conversation, { stoppedAt: shown.length });
        throw new Error("Teams takes no change to words that it has streamed");
      }
      await send(longer, postId);
      shown = longer;
    };
    return { outcome: "sent", postId, extend };
  }

  /**
   * Ends the stream, unless Teams already has. Its last message must begin with the streamed words, so that is `page`
   * only if `page` does. True when `page` now stands there.
   */
  private async end(chat: Chat, stream: Shown, page: Reply): Promise<boolean> {
    const { connector, conversation } = chat;
    const last = await this.lastStreamIn(conversation);
    const isLast = last?.marker === stream.marker;
    const streamed = stream.text.slice(0, isLast ? (last.stoppedAt ?? undefined) : undefined);
    const whole = toActivity(page);
    const continues = whole.text?.startsWith(asText(streamed)) ?? false;
    const { entities = [], ...message } = continues ? whole : asMessage(streamed);
    const final = { type: "streaminfo", streamType: "final", streamId: stream.id };

    await this.feedback.keep(conversation, stream.id, page);
    const ended = await isTaken(connector.send(conversation, { ...message, entities: [final, ...entities] }));
    if (isLast) await this.note(conversation, { openUntil: 0 });
    return ended && continues;
  }

  private lastStreamIn(conversation: string): Promise<LastStream | null> {
    return this.store.get<LastStream>(`stream:${conversation}`);
  }

  private async isStreamingIn(conversation: string): Promise<boolean> {
    return Date.now() < ((await this.lastStreamIn(conversation))?.openUntil ?? 0);
  }

  private note(conversation: string, fields: Partial<LastStream>): Promise<void> {
    const expiresAt = new Date(Date.now() + STREAM_LIFE_MS);
    return this.store.merge(`stream:${conversation}`, { ...fields, expiresAt });
  }
}

async function postProgress({ connector, conversation }: Chat, line: string): Promise<StartedStream> {
  const post = (text: string): Message => toActivity([{ type: "markdown", text }]);
  const postId = await connector.send(conversation, post(line));
  return { outcome: "sent", postId, extend: (text) => connector.update(conversation, postId, post(text)) };
}
