import type { webApi } from "@slack/bolt";
import { LRUCache } from "lru-cache";
import { PlatformUnavailable, type Profile, type Readers } from "../../src/domain/adapter.ts";
import { cleanText, truncate } from "../../src/domain/text.ts";
import { MINUTE_MS } from "../../src/infra/time.ts";
import { ask, toSendFailure } from "./api.ts";

/** Each member of a channel is looked up, so a larger one counts as open. */
const MOST_READERS = 500;

export interface Installation {
  botUser: string;
  botId: string | undefined;
  team: string | undefined;
  enterprise: string | undefined;
  url: string | undefined;
}

type User = NonNullable<webApi.UsersInfoResponse["user"]>;

function toProfile(id: string, user: User | undefined, home: Installation): Profile {
  const name = truncate(cleanText(user?.real_name || user?.profile?.real_name || user?.name || id), 80);
  const isBot = Boolean(user?.is_bot) || id === home.botUser;
  if (!user?.team_id || user.deleted) return { name, isBot, standing: "unknown", organisation: null };

  // No flag means "external": is_stranger is false for a customer who shares a channel with us.
  const atHome =
    user.team_id === home.team || Boolean(home.team && user.enterprise_user?.teams?.includes(home.team));
  if (atHome) {
    const isGuest = user.is_restricted || user.is_ultra_restricted;
    return { name, isBot, standing: isGuest ? "outsider" : "member", organisation: null };
  }
  const inSisterWorkspace =
    home.enterprise !== undefined && user.enterprise_user?.enterprise_id === home.enterprise;
  return {
    name,
    isBot,
    standing: inSisterWorkspace ? "unknown" : "outsider",
    organisation: user.enterprise_user?.enterprise_id ?? user.team_id,
  };
}

/** Who is who in the Slack workspace. People are cached for a minute; a channel's readers never are. */
export class Workspace {
  /** Set once Slack has said who we are. */
  known: Installation | undefined;
  private readonly client: webApi.WebClient;
  private readonly profiles: LRUCache<string, Profile>;
  private readonly groups: LRUCache<string, string[]>;

  constructor(client: webApi.WebClient) {
    this.client = client;
    const caching = { max: 10_000, ttl: MINUTE_MS, ignoreFetchAbort: true };
    this.profiles = new LRUCache({
      ...caching,
      fetchMethod: async (user) =>
        toProfile(user, (await ask(() => client.users.info({ user })))?.user, await this.installation()),
    });
    this.groups = new LRUCache({
      ...caching,
      fetchMethod: async (usergroup) =>
        (await ask(() => client.usergroups.users.list({ usergroup })))?.users ?? [],
    });
  }

  async installation(): Promise<Installation> {
    if (this.known) return this.known;
    const auth = await this.client.auth.test().catch((error) => {
      throw new PlatformUnavailable(`Slack: ${toSendFailure(error).reason}`, { cause: error });
    });
    this.known = {
      botUser: auth.user_id ?? "",
      botId: auth.bot_id,
      team: auth.team_id,
      enterprise: auth.enterprise_id ?? undefined,
      url: auth.url,
    };
    return this.known;
  }

  profile(user: string): Promise<Profile> {
    return this.profiles.forceFetch(user);
  }

  async groupMembers(id: string): Promise<string[] | null> {
    return id.startsWith("S") ? this.groups.forceFetch(id) : null;
  }

  readers(channel: string): Promise<Readers | null> {
    return ask(async () => {
      const [{ channel: info }, members] = await Promise.all([
        this.client.conversations.info({ channel }),
        this.members(channel),
      ]);
      if (!info || !members) return null;
      const { botUser } = await this.installation();
      return {
        members: members.filter((member) => member !== botUser),
        shared: Boolean(info.is_ext_shared || info.is_pending_ext_shared),
      };
    });
  }

  async channels(): Promise<{ id: string; name: string }[]> {
    const found: { id: string; name: string }[] = [];
    const pages = this.client.paginate("users.conversations", {
      types: "public_channel,private_channel",
      exclude_archived: true,
    });
    for await (const page of pages as AsyncIterable<webApi.UsersConversationsResponse>) {
      found.push(...(page.channels ?? []).map(({ id = "", name = "" }) => ({ id, name })));
    }
    return found;
  }

  private async members(channel: string): Promise<string[] | null> {
    const members: string[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.client.conversations.members({
        channel,
        limit: MOST_READERS,
        ...(cursor && { cursor }),
      });
      members.push(...(page.members ?? []));
      cursor = page.response_metadata?.next_cursor;
    } while (cursor && members.length <= MOST_READERS);
    return members.length <= MOST_READERS ? members : null;
  }
}
