import type { AdapterStore } from "../../src/domain/adapter.ts";
import type { ChannelChange } from "../../src/domain/channel-change.ts";
import { Pauses } from "../common/pauses.ts";
import { type Activity, placeOf, tenantOf } from "./activities.ts";
import {
  type ChannelEvent,
  channelMeant,
  type Happening,
  hasOwnMembers,
  inScope,
  teamOf,
} from "./channel-events.ts";
import { type BotFramework, type Connector, ConnectorError, type ListedChannel } from "./framework.ts";
import { isGroupChat } from "./ids.ts";
import { withinLimits } from "./limits.ts";
import type { TeamsSettings } from "./settings.ts";

const NOT_MET_YET =
  "Teams has sent nothing yet, so its address is unknown. Add the bot to a team or write to it once";

interface Service {
  serviceUrl: string;
  tenant?: string | undefined;
}

/** The stored conversation reference: all that is needed to post there from any process. */
export interface Reference extends Service {
  /** A group chat, which its id does not always show. */
  isChat?: boolean;
  team?: string;
  /** `standard`, `private` or `shared`. Teams does not always say. */
  type?: string;
  shared?: boolean;
  removed?: boolean;
  deleted?: boolean;
  channelName?: string;
  /** With its team's, as release 0.1.0 stored it. */
  name?: string;
}

interface Team extends Service {
  name?: string;
  removed?: boolean;
}

export interface TeamAt extends Service {
  id: string;
}

export interface Chat {
  connector: Connector;
  conversation: string;
}

export interface Changed {
  channel: string;
  change: ChannelChange;
}

const STATE_AFTER: Partial<Record<Happening, Partial<Reference>>> = {
  deleted: { deleted: true },
  restored: { deleted: false },
  // No event clears this. A channel that one team has left can still have people from another.
  shared: { shared: true },
  "bot added": { removed: false },
  "bot removed": { removed: true },
};

function ofType(type: string | undefined): Partial<Reference> {
  return { ...(type && { type }), ...(type === "shared" && { shared: true }) };
}

function isGone({ removed, deleted }: Reference): boolean {
  return removed === true || deleted === true;
}

/** Where each chat's and channel's posts go, and what has become of it. */
export class Conversations {
  private readonly settings: TeamsSettings;
  private readonly framework: BotFramework;
  private readonly store: AdapterStore;

  constructor(settings: TeamsSettings, framework: BotFramework, store: AdapterStore) {
    this.settings = settings;
    this.framework = framework;
    this.store = store;
  }

  /** Service addresses are regional and can change, so every activity refreshes the stored one. */
  async note(activity: Activity): Promise<void> {
    const { serviceUrl, channelData, conversation, type } = activity;
    const { channel, kind } = placeOf(activity);
    const tenant = tenantOf(activity);
    const team = teamOf(activity);
    const meant = channelMeant(activity);
    const isHome = tenant?.toLowerCase() === (this.settings.TEAMS_TENANT_ID ?? tenant?.toLowerCase());
    const channelName = channelData?.channel?.name ?? (meant === channel ? conversation.name : undefined);
    const teamName = channelData?.team?.name;
    await Promise.all([
      this.save(meant, {
        serviceUrl,
        tenant,
        ...(team && { team }),
        ...(kind === "channel" && channelName && { channelName }),
        ...(kind === "channel" && !team && teamName && { name: joinNames(teamName, channelName) }),
        ...(conversation.conversationType === "groupChat" && !team && { isChat: true }),
        ...ofType(channelData?.channel?.type),
        // A message proves that the bot is there, whatever event was missed.
        ...(type === "message" && { removed: false, deleted: false }),
      }),
      team && this.store.merge(`team:${team}`, { serviceUrl, tenant, ...(teamName && { name: teamName }) }),
      isHome && this.store.merge("home", { serviceUrl, tenant }),
    ]);
  }

  /** Stores what an event has changed, and returns that for the desk. An event that comes again returns the same. */
  async follow(given: ChannelEvent): Promise<Changed[]> {
    const event = inScope(given, (await this.stored(given.channel))?.type);
    const { happened, team } = event;
    const state = STATE_AFTER[happened] ?? {};
    if (team && state.removed !== undefined) await this.store.merge(`team:${team}`, state);
    const changes: Changed[] = [];
    for (const [channel, reference] of await this.touchedBy(event)) {
      await this.save(channel, state);
      const change = await this.changeOf(happened, reference);
      if (change && channel.startsWith("19:")) changes.push({ channel, change });
    }
    return changes;
  }

  /** Also for one that is gone. A channel that has sent nothing, such as triage, is taken to be in the home tenant. */
  async serviceOf(channel: string): Promise<Chat & Reference> {
    const reference = (await this.stored(channel)) ?? (await this.store.get<Reference>("home"));
    if (!reference) throw new ConnectorError({ outcome: "retry", reason: NOT_MET_YET });
    return { ...reference, conversation: channel, connector: this.connectorAt(reference) };
  }

  async chat(channel: string): Promise<Chat & Reference> {
    const reference = await this.serviceOf(channel);
    if (isGone(reference)) {
      const reason = reference.deleted ? "the channel was deleted" : "the app was removed there";
      throw new ConnectorError({ outcome: "refused", reason });
    }
    return reference;
  }

  save(conversation: string, fields: Partial<Reference>): Promise<void> {
    return this.store.merge(`conversation:${conversation}`, fields);
  }

  /** The ones that Teams has sent anything from or about. */
  async channels(): Promise<{ id: string; name: string }[]> {
    const known = (await this.storedChannels()).filter(([, reference]) => !isGone(reference));
    return Promise.all(known.map(async ([id, reference]) => ({ id, name: await this.nameOf(reference) })));
  }

  async nameOf({ team, channelName, name }: Reference): Promise<string> {
    const teamName = team ? (await this.store.get<Team>(`team:${team}`))?.name : undefined;
    if (name && !(teamName && channelName)) return name;
    return joinNames(teamName, channelName);
  }

  /** The teams that the app is in. */
  async teams(): Promise<TeamAt[]> {
    const known = (await this.store.list<Team>("team:")).filter(([, { removed }]) => !removed);
    return known.map(([id, { serviceUrl, tenant }]) => ({ id, serviceUrl, tenant }));
  }

  async channelsWithoutTeam(): Promise<TeamAt[]> {
    return (await this.storedChannels())
      .filter(
        ([id, reference]) => !(reference.team || reference.isChat || isGroupChat(id) || isGone(reference)),
      )
      .map(([id, { serviceUrl, tenant }]) => ({ id, serviceUrl, tenant }));
  }

  /** Stores what a team's list of channels says of one. */
  async noteListed(team: TeamAt, channel: string, { name, type }: ListedChannel): Promise<void> {
    const { id, serviceUrl, tenant } = team;
    await this.store.merge(`team:${id}`, { serviceUrl, tenant });
    await this.save(channel, {
      serviceUrl,
      tenant,
      team: id,
      ...(name && { channelName: name }),
      ...ofType(type),
    });
  }

  connectorAt({ serviceUrl }: Service): Connector {
    return withinLimits(this.framework.connector(serviceUrl), new Pauses(this.store));
  }

  private async touchedBy({ happened, channel, team }: ChannelEvent): Promise<[string, Reference][]> {
    if (!team) {
      const reference = await this.stored(channel);
      return reference ? [[channel, reference]] : [];
    }
    return (await this.storedChannels()).filter(([id, reference]) => {
      // Adding the app to a team does not add it to the team's private and shared channels.
      const isLeftOut = reference.deleted || (happened === "bot added" && hasOwnMembers(reference.type));
      return id === channel || (reference.team === team && !isLeftOut);
    });
  }

  private async changeOf(happened: Happening, reference: Reference): Promise<ChannelChange | null> {
    switch (happened) {
      case "renamed":
        return { became: "renamed", name: await this.nameOf(reference) };
      case "deleted":
      case "bot removed":
        return { became: "gone" };
      case "restored":
      case "unarchived":
      case "bot added":
        return { became: "restored" };
      // One team has left it, but it is still a shared channel.
      case "unshared":
        return reference.type === "shared" ? null : { became: "unshared" };
      case "created":
        return null;
      default:
        return { became: happened };
    }
  }

  private stored(conversation: string): Promise<Reference | null> {
    return this.store.get<Reference>(`conversation:${conversation}`);
  }

  private async storedChannels(): Promise<[string, Reference][]> {
    const known = await this.store.list<Reference>("conversation:19:");
    return known.map(([rest, reference]) => [`19:${rest}`, reference]);
  }
}

function joinNames(team: string | undefined, channel: string | undefined): string {
  return [team, channel].filter(Boolean).join(" / ");
}
