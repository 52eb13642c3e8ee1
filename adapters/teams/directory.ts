import { LRUCache } from "lru-cache";
import {
  type AdapterStore,
  PlatformUnavailable,
  type Profile,
  type Readers,
} from "../../src/domain/adapter.ts";
import { cleanText, truncate } from "../../src/domain/text.ts";
import { MINUTE_MS } from "../../src/infra/time.ts";
import { type Activity, placeOf, tenantOf, userIdOf } from "./activities.ts";
import { type BotFramework, type Connector, ConnectorError, type Member } from "./framework.ts";
import type { TeamsSettings } from "./settings.ts";

const MOST_READERS = 500;
const NOT_MET_YET =
  "Teams has sent nothing yet, so its address is unknown. Add the bot to a team or write to it once";

/** The stored conversation reference: all that is needed to post there from any process. */
interface Reference {
  serviceUrl: string;
  tenant?: string;
  shared?: boolean;
  removed?: boolean;
  name?: string;
}

interface KnownUser {
  /** The id that Teams gives this person for this bot. */
  accountId: string;
  name?: string;
  /** The last conversation that they wrote in, where Teams will tell us about them. */
  seenIn: string;
  personalChat?: string;
}

export interface Chat {
  connector: Connector;
  conversation: string;
}

/** Null when Teams says no. Throws when it cannot be asked just now. */
async function ask<Answer>(question: () => Promise<Answer>): Promise<Answer | null> {
  try {
    return await question();
  } catch (error) {
    if (!(error instanceof ConnectorError)) throw error;
    if (error.failure.outcome === "refused") return null;
    throw new PlatformUnavailable(`Teams: ${error.message}`);
  }
}

/** Who is who in Teams, and where each conversation's posts go. */
export class Directory {
  private readonly settings: TeamsSettings;
  private readonly framework: BotFramework;
  private readonly store: AdapterStore;
  private readonly profiles = new LRUCache<string, Profile>({ max: 10_000, ttl: MINUTE_MS });

  constructor(settings: TeamsSettings, framework: BotFramework, store: AdapterStore) {
    this.settings = settings;
    this.framework = framework;
    this.store = store;
  }

  /** Service addresses are regional and can change, so every activity refreshes the stored one. */
  async note(activity: Activity, { removed }: { removed: boolean }): Promise<void> {
    const { serviceUrl, from, channelData } = activity;
    const { channel, kind } = placeOf(activity);
    const tenant = tenantOf(activity);
    const name =
      kind === "channel" &&
      [channelData?.team?.name, channelData?.channel?.name ?? activity.conversation.name]
        .filter(Boolean)
        .join(" / ");
    const isHome = tenant?.toLowerCase() === (this.settings.TEAMS_TENANT_ID ?? tenant?.toLowerCase());
    const user = from && {
      accountId: from.id,
      name: from.name,
      seenIn: channel,
      ...(kind === "direct" && { personalChat: channel }),
    };
    await Promise.all([
      this.store.merge(`conversation:${channel}`, {
        serviceUrl,
        tenant,
        removed,
        ...(name && { name }),
        ...(channelData?.channel?.type === "shared" && { shared: true }),
      }),
      isHome && this.store.merge("home", { serviceUrl, tenant }),
      from && user && !removed && this.store.merge(`user:${userIdOf(from)}`, user),
    ]);
  }

  /** A channel that has sent nothing, such as triage, is taken to be in the home tenant. */
  async chat(channel: string): Promise<Chat & Reference> {
    const reference =
      (await this.store.get<Reference>(`conversation:${channel}`)) ??
      (await this.store.get<Reference>("home"));
    if (!reference) throw new ConnectorError({ outcome: "retry", reason: NOT_MET_YET });
    if (reference.removed)
      throw new ConnectorError({ outcome: "refused", reason: "the app was removed there" });
    return { ...reference, conversation: channel, connector: this.framework.connector(reference.serviceUrl) };
  }

  /** Teams has no call that lists them, so these are the ones that it has sent anything from. */
  async channels(): Promise<{ id: string; name: string }[]> {
    const known = await this.store.list<Reference>("conversation:19:");
    return known
      .filter(([, { removed }]) => !removed)
      .map(([rest, { name = "" }]) => ({ id: `19:${rest}`, name }));
  }

  async personalChat(user: string): Promise<Chat> {
    const known = await this.store.get<KnownUser>(`user:${user}`);
    if (known?.personalChat) return this.chat(known.personalChat);
    const { connector, serviceUrl, tenant } = await this.chat(known?.seenIn ?? "");
    const conversation = await connector
      .openPersonalChat(known?.accountId ?? user, tenant)
      .catch((error: ConnectorError) => {
        // Opening a chat posts nothing, whatever became of the call.
        throw error.failure.outcome === "unknown"
          ? new ConnectorError({ outcome: "retry", reason: error.message })
          : error;
      });
    await this.store.merge(`conversation:${conversation}`, { serviceUrl, tenant });
    if (known) await this.store.merge(`user:${user}`, { personalChat: conversation });
    return { connector, conversation };
  }

  async profile(user: string): Promise<Profile> {
    const cached = this.profiles.get(user);
    if (cached) return cached;
    const known = await this.store.get<KnownUser>(`user:${user}`);
    const found =
      known &&
      (await ask(async () => {
        const { connector, conversation, tenant } = await this.chat(known.seenIn);
        return this.keep(
          user,
          { name: known.name ?? "", ...(await connector.member(conversation, known.accountId)) },
          tenant,
        );
      }));
    return (
      found ?? {
        name: truncate(known?.name ?? user, 80),
        standing: "unknown",
        organisation: null,
        isBot: false,
      }
    );
  }

  readers(channel: string): Promise<Readers | null> {
    return ask(async () => {
      const { connector, tenant, name, shared = false } = await this.chat(channel);
      const members: string[] = [];
      let next: string | undefined;
      do {
        const page = await connector.members(channel, next);
        if (!page.members) return null;
        for (const member of page.members) {
          const user = userIdOf({ id: member.id, aadObjectId: member.aadObjectId ?? member.objectId });
          this.keep(user, member, tenant);
          members.push(user);
        }
        next = page.continuationToken;
      } while (next && members.length <= MOST_READERS);
      return members.length <= MOST_READERS ? { members, shared, name } : null;
    });
  }

  /** A conversation's tenant is its host's, so only the member's own says where they are from. */
  private keep(user: string, member: Member, hostTenant: string | undefined): Profile {
    const home = this.settings.TEAMS_TENANT_ID ?? hostTenant?.toLowerCase();
    const tenant = member.tenantId?.toLowerCase();
    const isGuest =
      /#EXT#/i.test(member.userPrincipalName ?? "") ||
      ["guest", "anonymous"].includes(member.userRole?.toLowerCase() ?? "");
    const profile: Profile = {
      name: truncate(cleanText(member.name || user), 80),
      standing: isGuest || (tenant && tenant !== home) ? "outsider" : tenant ? "member" : "unknown",
      organisation: tenant && tenant !== home ? tenant : null,
      isBot: member.id?.startsWith("28:") ?? false,
      // A tenant must prove that it owns the domain of a sign-in name, but can give its people any `email`.
      ...(member.userPrincipalName?.includes("@") && !isGuest && { email: member.userPrincipalName }),
    };
    this.profiles.set(user, profile);
    return profile;
  }
}
