import type { webApi } from "@slack/bolt";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { Profile } from "../../src/domain/adapter.ts";
import { RateLimited } from "../../src/domain/adapter.ts";
import { cleanText, truncate } from "../../src/domain/text.ts";
import { MINUTE_MS } from "../../src/infra/time.ts";
import { ask } from "./api.ts";
import type { SlackClient } from "./client.ts";
import type { Installation } from "./installation.ts";

/** Up to this many people are asked for one by one. Slack allows about a hundred such calls a minute. */
const FEW = 20;
/** The same, when the workspace is too large to list within the rate limit. */
const FEW_WITHOUT_LIST = 60;
const CALLS_AT_ONCE = 5;
/** How old a profile may be in a large channel, and while Slack's rate limit holds. */
const KEPT_MS = 10 * MINUTE_MS;
const PAGE_SIZE = 1000;

type User = NonNullable<webApi.UsersInfoResponse["user"]>;

function toProfile(id: string, user: User | undefined, home: Installation): Profile {
  const name = truncate(cleanText(user?.real_name || user?.profile?.real_name || user?.name || id), 80);
  const isBot = Boolean(user?.is_bot) || id === home.botUser;
  if (!user?.team_id || user.deleted) return { name, isBot, standing: "unknown", organisation: null };

  const email = user.is_email_confirmed ? user.profile?.email : undefined;
  const known = { name, isBot, ...(email && { email }) };
  // No flag means "external": is_stranger is false for a customer who shares a channel with us.
  const atHome =
    user.team_id === home.team || Boolean(home.team && user.enterprise_user?.teams?.includes(home.team));
  if (atHome) {
    const isGuest = user.is_restricted || user.is_ultra_restricted;
    return { ...known, standing: isGuest ? "outsider" : "member", organisation: null };
  }
  const inSisterWorkspace =
    home.enterprise !== undefined && user.enterprise_user?.enterprise_id === home.enterprise;
  return {
    ...known,
    standing: inSisterWorkspace ? "unknown" : "outsider",
    organisation: user.enterprise_user?.enterprise_id ?? user.team_id,
  };
}

/** People's profiles, for as few calls as will do. */
export class Profiles {
  private readonly client: SlackClient;
  private readonly installation: () => Promise<Installation>;
  private readonly fresh: LRUCache<string, Profile>;
  private readonly kept = new LRUCache<string, Profile>({ max: 100_000, ttl: KEPT_MS });
  private readonly limit = pLimit(CALLS_AT_ONCE);
  private listing: { startedAt: number; done: Promise<boolean> } | null = null;
  /** Where a list that was cut off by a rate limit goes on. */
  private cursor: string | undefined;

  constructor(client: SlackClient, installation: () => Promise<Installation>) {
    this.client = client;
    this.installation = installation;
    this.fresh = new LRUCache({
      max: 10_000,
      ttl: MINUTE_MS,
      ignoreFetchAbort: true,
      fetchMethod: (user) => this.lookUp(user),
    });
  }

  one(user: string): Promise<Profile> {
    return this.fresh.forceFetch(user).catch((error) => {
      const earlier = error instanceof RateLimited && this.kept.get(user);
      if (!earlier) throw error;
      return earlier;
    });
  }

  /** `guestOrganisation` is set when the channel is shared with just that one. */
  async ofMembers(members: string[], guestOrganisation: string | null): Promise<Map<string, Profile>> {
    const unknown = (): number => members.filter((user) => !this.kept.has(user)).length;
    const isLarge = members.length > FEW;
    const needsList = unknown() > FEW || (unknown() > 0 && (await this.client.isPaused("users.info")));
    const isListed =
      needsList &&
      (await this.listAll().catch((error) => {
        if (error instanceof RateLimited && unknown() <= FEW_WITHOUT_LIST) return false;
        throw error;
      }));
    // The list has everyone of our own workspace, so whoever it lacks is from the other.
    const othersAreOf = isListed && unknown() > FEW ? guestOrganisation : null;
    const profileOf = async (user: string): Promise<Profile> => {
      const kept = isLarge ? this.kept.get(user) : undefined;
      if (kept) return kept;
      if (othersAreOf) return { name: user, isBot: false, standing: "outsider", organisation: othersAreOf };
      return isLarge ? this.limit(() => this.one(user)) : this.one(user);
    };
    return new Map(await Promise.all(members.map(async (user) => [user, await profileOf(user)] as const)));
  }

  private async lookUp(user: string): Promise<Profile> {
    const found = await ask(() => this.client.users.info({ user }));
    const profile = toProfile(user, found?.user, await this.installation());
    this.kept.set(user, profile);
    return profile;
  }

  /** Keeps the profiles of the whole workspace. False when Slack will not list them. */
  private listAll(): Promise<boolean> {
    if (this.listing && performance.now() - this.listing.startedAt < KEPT_MS) return this.listing.done;
    const done = this.readPages().catch((error) => {
      this.listing = null;
      throw error;
    });
    this.listing = { startedAt: performance.now(), done };
    return done;
  }

  private async readPages(): Promise<boolean> {
    const home = await this.installation();
    do {
      const { cursor } = this;
      const page = await ask(() => this.client.users.list({ limit: PAGE_SIZE, ...(cursor && { cursor }) }));
      this.cursor = page?.response_metadata?.next_cursor || undefined;
      if (!page) return false;
      for (const user of page.members ?? [])
        if (user.id) this.kept.set(user.id, toProfile(user.id, user as User, home));
    } while (this.cursor);
    return true;
  }
}
