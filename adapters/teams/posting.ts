import type { AdapterStore, Destination, SendAttempt, SendResult } from "../../src/domain/adapter.ts";
import type { StoredFile } from "../../src/domain/message.ts";
import { type Reply, say } from "../../src/domain/reply.ts";
import type { Chat, Directory } from "./directory.ts";
import { excerptOf, inlineImage } from "./files.ts";
import { ConnectorError } from "./framework.ts";
import { mentionedUsers, type Names, smallerForm, toActivity } from "./render.ts";

const TOO_LARGE = 413;
/** A group chat has no threads, also when it serves as triage. */
const GROUP_CHAT = /@(?:thread\.v2|unq\.gbl\.spaces)$/;

async function asResult(send: () => Promise<string>): Promise<SendResult> {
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

/**
 * Teams has no idempotency key and no way to read a post back. Posting a placeholder and then filling it in makes
 * the answer repeatable, but a notification then shows the placeholder. So that is done only after an unknown
 * outcome, unless the operator asks for it always.
 */
export class Poster {
  private readonly directory: Directory;
  private readonly store: AdapterStore;
  private readonly alwaysInTwoSteps: boolean;

  constructor(directory: Directory, store: AdapterStore, alwaysInTwoSteps: boolean) {
    this.directory = directory;
    this.store = store;
    this.alwaysInTwoSteps = alwaysInTwoSteps;
  }

  async send(to: Destination, page: Reply, { marker, isRepeat }: SendAttempt): Promise<SendResult> {
    return asResult(async () => {
      const { connector, conversation } = await this.chatAt(to);
      const names = await this.namesFor(page);
      const post = (form: Reply): Promise<string> => connector.send(conversation, toActivity(form, names));
      if (!isRepeat && !this.alwaysInTwoSteps) return inSmallerForms(page, post);

      const key = `placeholder:${marker}`;
      // An edit notifies nobody, so any mentions go in the placeholder.
      const mentions = page.filter(({ type }) => type === "mentions");
      const postId =
        (await this.store.get<{ id: string }>(key))?.id ??
        (await post(mentions.length > 0 ? mentions : [say("…")]));
      await this.store.merge(key, { id: postId });
      await inSmallerForms(page, (form) => connector.update(conversation, postId, toActivity(form, names)));
      return postId;
    });
  }

  async update(to: Destination, postId: string, page: Reply): Promise<SendResult> {
    return asResult(async () => {
      const { connector, conversation } = await this.chatAt(to);
      const names = await this.namesFor(page);
      await inSmallerForms(page, (form) => connector.update(conversation, postId, toActivity(form, names)));
      return postId;
    });
  }

  /** A bot cannot upload to a channel. An image goes inside the message, and a text as its first lines. */
  async sendFile(to: Destination, file: StoredFile, attempt: SendAttempt): Promise<SendResult> {
    const image = inlineImage(file);
    if (!image) {
      const excerpt = excerptOf(file);
      return excerpt
        ? this.send(to, excerpt, attempt)
        : { outcome: "refused", reason: "Teams takes only small images and text from a bot" };
    }
    return asResult(async () => {
      const { connector, conversation } = await this.chatAt(to);
      return connector.send(conversation, image);
    });
  }

  async showTyping(to: Destination): Promise<void> {
    const { connector, conversation } = await this.chatAt(to);
    await connector.send(conversation, { type: "typing" });
  }

  private async chatAt(to: Destination): Promise<Chat> {
    if ("user" in to) return this.directory.personalChat(to.user);
    const { connector } = await this.directory.chat(to.channel);
    const inThread = to.thread !== null && !GROUP_CHAT.test(to.channel);
    return { connector, conversation: inThread ? `${to.channel};messageid=${to.thread}` : to.channel };
  }

  private async namesFor(page: Reply): Promise<Names> {
    const named = mentionedUsers(page).map(async (user) => {
      const profile = await this.directory.profile(user).catch(() => null);
      return profile && profile.name !== user ? [[user, profile.name] as const] : [];
    });
    return new Map((await Promise.all(named)).flat());
  }
}
