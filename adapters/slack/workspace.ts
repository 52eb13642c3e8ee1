import { isDeepStrictEqual } from "node:util";
import type { webApi } from "@slack/bolt";
import { LRUCache } from "lru-cache";
import { PlatformUnavailable, type Profile, type Readers } from "../../src/domain/adapter.ts";
import { MINUTE_MS } from "../../src/infra/time.ts";
import { ask, toSendFailure } from "./api.ts";
import type { SlackClient } from "./client.ts";
import type { Installation } from "./installation.ts";
import { Profiles } from "./profiles.ts";

/** A larger channel counts as open. */
const MOST_READERS = 500;

type Channel = NonNullable<webApi.ConversationsInfoResponse["channel"]>;

interface ChannelRead {
  info: Channel;
  members: string[];
}

/** Null unless the channel is shared with exactly one workspace, and that is none of our own organisation's. */
function soleGuestOrganisation(channel: Channel, home: Installation): string | null {
  const {
    connected_team_ids = [],
    shared_team_ids = [],
    connected_limited_team_ids = [],
    internal_team_ids = [],
  } = channel;
  const teams = new Set([
    ...connected_team_ids,
    ...shared_team_ids,
    ...connected_limited_team_ids,
    ...internal_team_ids,
  ]);
  const [only, ...others] = [...teams].filter((team) => team !== home.team && team !== home.enterprise);
  return only && others.length === 0 && !internal_team_ids.includes(only) ? only : null;
}

/** Who is who in the Slack workspace. People and groups are cached; a channel's members never are. */
export class Workspace {
  /** Set once Slack has said who we are. */
  known: Installation | undefined;
  private readonly client: SlackClient;
  private readonly profiles: Profiles;
  private readonly lastRead = new LRUCache<string, ChannelRead>({ max: 1000, ttl: MINUTE_MS });
  private readonly groups: LRUCache<string, string[]>;

  constructor(client: SlackClient) {
    this.client = client;
    this.profiles = new Profiles(client, () => this.installation());
    this.groups = new LRUCache({
      max: 10_000,
      ttl: MINUTE_MS,
      ignoreFetchAbort: true,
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
    return this.profiles.one(user);
  }

  async groupMembers(id: string): Promise<string[] | null> {
    return id.startsWith("S") ? this.groups.forceFetch(id) : null;
  }

  readers(channel: string, { isPreliminary = false } = {}): Promise<Readers | null> {
    return ask(async () => {
      const read = await (isPreliminary ? this.readSparingly(channel) : this.read(channel));
      if (!read) return null;
      const { info, members } = read;
      const home = await this.installation();
      const people = members.filter((member) => member !== home.botUser);
      return {
        members: people,
        name: info.name,
        profiles: () => this.profiles.ofMembers(people, soleGuestOrganisation(info, home)),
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

  private async read(channel: string, listing = this.members(channel)): Promise<ChannelRead | null> {
    this.lastRead.delete(channel);
    const [{ channel: info }, members] = await Promise.all([
      this.client.conversations.info({ channel }),
      listing,
    ]);
    if (!info || !members) return null;
    this.lastRead.set(channel, { info, members });
    return { info, members };
  }

  /** Slack allows half as many calls for a channel's details as for its members, so they are reused while those stay the same. */
  private async readSparingly(channel: string): Promise<ChannelRead | null> {
    const last = this.lastRead.get(channel);
    const listing = this.members(channel);
    return last && isDeepStrictEqual(await listing, last.members) ? last : this.read(channel, listing);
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
