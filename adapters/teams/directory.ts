import { LRUCache } from "lru-cache";
import type { AdapterStore, Profile, Readers } from "../../src/domain/adapter.ts";
import { cleanText, truncate } from "../../src/domain/text.ts";
import { MINUTE_MS } from "../../src/infra/time.ts";
import { type Activity, placeOf, userIdOf } from "./activities.ts";
import type { Chat, Conversations } from "./conversations.ts";
import { ask, type Connector, ConnectorError, type Member } from "./framework.ts";
import { Rosters } from "./rosters.ts";
import type { TeamsSettings } from "./settings.ts";

const MOST_READERS = 500;

interface KnownUser {
  /** The id that Teams gives this person for this bot. */
  accountId: string;
  name?: string;
  /** The last conversation that they wrote in, where Teams will tell us about them. */
  seenIn: string;
  personalChat?: string;
}

/** Null when Teams gives no list, or one that is too long. */
async function membersOf(connector: Connector, roster: string): Promise<Member[] | null> {
  const members: Member[] = [];
  let next: string | undefined;
  do {
    const page = await connector.members(roster, next);
    if (!page.members) return null;
    members.push(...page.members);
    next = page.continuationToken;
  } while (next && members.length <= MOST_READERS);
  return members.length <= MOST_READERS ? members : null;
}

/** Who is who in Teams. */
export class Directory {
  private readonly settings: TeamsSettings;
  private readonly conversations: Conversations;
  private readonly rosters: Rosters;
  private readonly store: AdapterStore;
  private readonly profiles = new LRUCache<string, Profile>({ max: 10_000, ttl: MINUTE_MS });

  constructor(settings: TeamsSettings, conversations: Conversations, store: AdapterStore) {
    this.settings = settings;
    this.conversations = conversations;
    this.rosters = new Rosters(conversations);
    this.store = store;
  }

  async noteSender(activity: Activity): Promise<void> {
    const { from } = activity;
    if (!from) return;
    const { channel, kind } = placeOf(activity);
    await this.store.merge(`user:${userIdOf(from)}`, {
      accountId: from.id,
      name: from.name,
      seenIn: channel,
      ...(kind === "direct" && { personalChat: channel }),
    });
  }

  async personalChat(user: string): Promise<Chat> {
    const known = await this.store.get<KnownUser>(`user:${user}`);
    if (known?.personalChat) return this.conversations.chat(known.personalChat);
    // The channel where they were last seen may be the very one whose loss they must hear of.
    const { connector, serviceUrl, tenant } = await this.conversations.serviceOf(known?.seenIn ?? "");
    const conversation = await connector
      .openPersonalChat(known?.accountId ?? user, tenant)
      .catch((error: ConnectorError) => {
        // Opening a chat posts nothing, whatever became of the call.
        throw error.failure.outcome === "unknown"
          ? new ConnectorError({ outcome: "retry", reason: error.message })
          : error;
      });
    await this.conversations.save(conversation, { serviceUrl, tenant });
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
        const { connector, conversation, tenant } = await this.conversations.chat(known.seenIn);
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

  /** For a mention, which is worth no call to Teams. */
  async nameOf(user: string): Promise<string | undefined> {
    const name = this.profiles.get(user)?.name ?? (await this.store.get<KnownUser>(`user:${user}`))?.name;
    return name === user ? undefined : name;
  }

  readers(channel: string): Promise<Readers | null> {
    return ask(async () => {
      await this.rosters.learn(channel);
      const rosters = await this.rosters.of(channel);
      const chat = await this.conversations.chat(channel);
      const lists = await Promise.all(
        (rosters ?? [channel]).map((roster) => membersOf(chat.connector, roster)),
      );
      const profiles = new Map<string, Profile>();
      for (const list of lists) {
        if (!list) return null;
        for (const member of list) {
          const user = userIdOf({ id: member.id, aadObjectId: member.aadObjectId ?? member.objectId });
          profiles.set(user, this.keep(user, member, chat.tenant));
        }
      }
      // The channel's own list was still worth reading, for the names in mentions.
      if (!rosters) return null;
      return {
        members: [...profiles.keys()],
        shared: chat.shared ?? false,
        name: (await this.conversations.nameOf(chat)) || undefined,
        profiles: async () => profiles,
      };
    });
  }

  /** Why the bot cannot work in this channel, with the remedy, or null. */
  async channelProblem(channel: string): Promise<string | null> {
    if (await this.readers(channel)) return null;
    const lacksOnlyTeam = await ask(async () => {
      const { connector } = await this.conversations.chat(channel);
      return !(await this.rosters.of(channel)) && (await membersOf(connector, channel)) !== null;
    });
    if (lacksOnlyTeam)
      return "its team is not known, so it counts as open to anyone and cards have no details. Mention the bot there once";
    return `the bot is not in it, or it has over ${MOST_READERS} members. Use a standard channel of a team that has only staff, add the app to that team, and mention the bot there once. A team's apps are not in its private or shared channels`;
  }

  async readersRemedy(channel: string): Promise<string | null> {
    const lacksTeam = await ask(async () => !(await this.rosters.of(channel)));
    return lacksTeam
      ? "Mention me here once, or press a card's button, so that I learn this channel's team and can check who reads it."
      : null;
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
