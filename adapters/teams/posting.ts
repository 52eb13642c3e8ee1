import type {
  AdapterStore,
  Destination,
  FileAttempt,
  SendAttempt,
  SendResult,
} from "../../src/domain/adapter.ts";
import type { StoredFile } from "../../src/domain/message.ts";
import { type Reply, say } from "../../src/domain/reply.ts";
import type { Chat, Conversations } from "./conversations.ts";
import type { Directory } from "./directory.ts";
import type { FeedbackButtons } from "./feedback.ts";
import { EXCERPT_LENGTH, excerptOf } from "./files.ts";
import { ConnectorError } from "./framework.ts";
import { withThread } from "./ids.ts";
import { inlineImage, isImage } from "./images.ts";
import { type Message, mentionedUsers, type Names, smallerForm, toActivity } from "./render.ts";

const TOO_LARGE = 413;
const TOO_LONG = `Teams takes no files from a bot, and this text is over ${EXCERPT_LENGTH.toLocaleString("en")} characters`;

export async function asResult(send: () => Promise<string>): Promise<SendResult> {
  try {
    return { outcome: "sent", postId: await send() };
  } catch (error) {
    if (error instanceof ConnectorError) return error.failure;
    throw error;
  }
}

async function inSmallerForms<Result>(page: Reply, send: (form: Reply) => Promise<Result>): Promise<Result> {
  try {
    return await send(page);
  } catch (error) {
    const smaller = error instanceof ConnectorError && error.status === TOO_LARGE ? smallerForm(page) : null;
    if (!smaller) throw error;
    return inSmallerForms(smaller, send);
  }
}

function keyOf({ marker }: SendAttempt): string {
  return `placeholder:${marker}`;
}

export interface PosterParts {
  conversations: Conversations;
  directory: Directory;
  store: AdapterStore;
  feedback: FeedbackButtons;
  alwaysInTwoSteps: boolean;
}

/**
 * Teams has no idempotency key and no way to read a post back. Posting a placeholder and then filling it in makes
 * the answer repeatable, but a notification then shows the placeholder. So that is done only after an unknown
 * outcome, unless the operator asks for it always.
 */
export class Poster {
  private readonly parts: PosterParts;

  constructor(parts: PosterParts) {
    this.parts = parts;
  }

  send(to: Destination, page: Reply, attempt: SendAttempt): Promise<SendResult> {
    return asResult(async () => {
      const chat = await this.chatAt(to);
      return this.needsTwoSteps(attempt) ? this.postOnce(chat, page, attempt) : this.post(chat, page);
    });
  }

  update(to: Destination, postId: string, page: Reply): Promise<SendResult> {
    return asResult(async () => this.rewrite(await this.chatAt(to), postId, page));
  }

  /** A bot cannot upload to a channel. An image goes inside the message, and a text as its first lines. */
  async sendFile(to: Destination, file: StoredFile, attempt: FileAttempt): Promise<SendResult> {
    if (!isImage(file)) {
      const excerpt = excerptOf(file);
      if (!excerpt)
        return { outcome: "refused", reason: "Teams takes only small images and text from a bot" };
      if (attempt.mustBeWhole && !excerpt.isWhole) return { outcome: "refused", reason: TOO_LONG };
      return this.send(to, excerpt.reply, attempt);
    }
    const image = await inlineImage(file);
    if (!image)
      return { outcome: "refused", reason: "it is too large for Teams, and could not be scaled down" };
    return asResult(async () => {
      const { connector, conversation } = await this.chatAt(to);
      return connector.send(conversation, image);
    });
  }

  async chatAt(to: Destination): Promise<Chat> {
    const { conversations, directory } = this.parts;
    if ("user" in to) return directory.personalChat(to.user);
    const { connector } = await conversations.chat(to.channel);
    return { connector, conversation: withThread(to.channel, to.thread) };
  }

  /** Stores the post's id under its marker, so that a later attempt rewrites it. */
  async postOnce(chat: Chat, page: Reply, attempt: SendAttempt): Promise<string> {
    const { store } = this.parts;
    const key = keyOf(attempt);
    const earlier = await store.get<{ id: string }>(key);
    if (earlier) return this.rewrite(chat, earlier.id, page);

    const inTwoSteps = this.needsTwoSteps(attempt);
    // An edit notifies nobody, so any mentions go in the placeholder.
    const mentions = page.filter(({ type }) => type === "mentions");
    const placeholder = mentions.length > 0 ? mentions : [say("…")];
    const id = await this.post(chat, inTwoSteps ? placeholder : page);
    await store.merge(key, { id, postedAt: new Date() });
    return inTwoSteps ? this.rewrite(chat, id, page) : id;
  }

  /** Whether `postOnce` has made this post. */
  async hasPosted(attempt: SendAttempt): Promise<boolean> {
    return (await this.parts.store.get(keyOf(attempt))) !== null;
  }

  rewrite(chat: Chat, postId: string, page: Reply): Promise<string> {
    return this.show(chat, page, async (activity) => {
      await chat.connector.update(chat.conversation, postId, activity);
      return postId;
    });
  }

  private post(chat: Chat, page: Reply): Promise<string> {
    return this.show(chat, page, (activity) => chat.connector.send(chat.conversation, activity));
  }

  private async show(chat: Chat, page: Reply, put: (activity: Message) => Promise<string>): Promise<string> {
    const names = await this.namesFor(page);
    const postId = await inSmallerForms(page, (form) => put(toActivity(form, names)));
    await this.parts.feedback.keep(chat.conversation, postId, page);
    return postId;
  }

  private needsTwoSteps({ isRepeat }: SendAttempt): boolean {
    return isRepeat || this.parts.alwaysInTwoSteps;
  }

  private async namesFor(page: Reply): Promise<Names> {
    const named = mentionedUsers(page).map(async (user) => {
      const name = await this.parts.directory.nameOf(user);
      return name ? [[user, name] as const] : [];
    });
    return new Map((await Promise.all(named)).flat());
  }
}
