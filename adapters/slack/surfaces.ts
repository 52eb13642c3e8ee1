import type { webApi } from "@slack/bolt";
import type { Mark, MarkedMessage, MessageCopy, Place } from "../../src/domain/message.ts";
import { address, splitAddress } from "../../src/domain/people.ts";
import type { FoundMessage, Surfaces } from "../../src/domain/surfaces.ts";
import { ask } from "./api.ts";
import { homeView } from "./home.ts";
import { placeOf } from "./ids.ts";
import { copyOf, slackMessage } from "./marks.ts";
import { SLACK } from "./settings.ts";
import type { Workspace } from "./workspace.ts";

/** Unlike the channel's history, this also finds a message that is in a thread. */
async function fetchCopy(
  client: webApi.WebClient,
  { channel, id: ts }: MarkedMessage,
  botUser: string,
): Promise<MessageCopy | null> {
  const answer = await ask(() =>
    client.conversations.replies({ channel, ts, oldest: ts, latest: ts, inclusive: true }),
  );
  const message = slackMessage.safeParse(answer?.messages?.find((one) => one.ts === ts)).data;
  // A tombstone holds the place of a thread's first message once that is deleted.
  return message && message.subtype !== "tombstone" ? copyOf(message, [botUser]) : null;
}

/** Null where the bot cannot post. Slack denies that a private channel or chat exists unless the bot is in it. */
async function placeOfAnswer(
  client: webApi.WebClient,
  { channel, id: ts }: MarkedMessage,
  thread: string | null,
): Promise<Place | null> {
  const info = (await ask(() => client.conversations.info({ channel })))?.channel;
  if (!info || info.is_archived || (info.is_member === false && !info.is_im)) return null;
  const place = placeOf(channel, info.is_mpim ? "mpim" : undefined, thread ?? undefined, ts);
  return place.kind === "direct" ? place : { ...place, isShared: info.is_ext_shared === true };
}

export function slackSurfaces(client: webApi.WebClient, workspace: Workspace): Surfaces {
  return {
    async showHome(person, chat, home) {
      await client.views.publish({ user_id: splitAddress(person).id, view: homeView(home, chat.channel) });
    },
    async findMessage({ message, author, copy: given }: Mark): Promise<FoundMessage | null> {
      const { botUser } = await workspace.installation();
      const copy = given ?? (await fetchCopy(client, message, botUser));
      if (!copy) return null;
      return {
        isOwn: author === address(SLACK, botUser),
        place: await placeOfAnswer(client, message, copy.thread),
        content: copy.content,
      };
    },
    async directChat(person) {
      const opened = await ask(() => client.conversations.open({ users: splitAddress(person).id }));
      const channel = opened?.channel?.id;
      return channel ? placeOf(channel, "im", undefined, undefined) : null;
    },
  };
}
