import { LRUCache } from "lru-cache";
import { whenUnavailable } from "../../src/domain/directory.ts";
import { MINUTE_MS } from "../../src/infra/time.ts";
import { hasOwnMembers } from "./channel-events.ts";
import type { Conversations, Reference, TeamAt } from "./conversations.ts";
import { ask, ConnectorError, type ListedChannel } from "./framework.ts";
import { isGroupChat } from "./ids.ts";

/** A team, or a channel that may be a team's first and so have its id. */
type Candidate = TeamAt & { isGuess?: boolean };

function isOwnRoster(channel: string, { isChat, type, shared, team }: Reference): boolean {
  return isChat || isGroupChat(channel) || hasOwnMembers(type) || (shared === true && !team);
}

/** Teams might answer for any of a team's channels, so the id that was asked about proves nothing. */
function teamIn(listed: ListedChannel[]): string | undefined {
  const nameless = listed.filter(({ name }) => !name);
  return nameless.length === 1 ? nameless[0]?.id : undefined;
}

/** Which of Teams' lists of members say who can read a chat or channel. */
export class Rosters {
  private readonly conversations: Conversations;
  /** By channel and team, so that a team which any process has met since is asked at once. */
  private readonly asked = new LRUCache<string, true>({ max: 10_000, ttl: 10 * MINUTE_MS });

  constructor(conversations: Conversations) {
    this.conversations = conversations;
  }

  /**
   * The ids of the lists. Microsoft's sources disagree on whether a standard channel's own list is whole, so its team's
   * counts too, and this is null while that team is unknown.
   */
  async of(channel: string): Promise<string[] | null> {
    const chat = await this.conversations.chat(channel);
    if (isOwnRoster(channel, chat)) return [channel];
    return chat.team ? [...new Set([channel, chat.team])] : null;
  }

  /** Looks up and stores a channel's team and type, if no activity has given them. */
  async learn(channel: string): Promise<void> {
    const chat = await this.conversations.chat(channel);
    if (isOwnRoster(channel, chat)) return;
    const { serviceUrl, tenant, team, type } = chat;
    if (!team) return this.findTeam(channel, { id: channel, serviceUrl, tenant });
    // Without its type it counts as standard, which can only add readers.
    if (!type && team !== channel)
      await this.lookIn({ id: team, serviceUrl, tenant }, channel).catch(whenUnavailable(false));
  }

  /** Release 0.1.0 stored no teams, but did store the channel that each installation came through. */
  private async findTeam(channel: string, itself: TeamAt): Promise<void> {
    const guesses = [itself, ...(await this.conversations.channelsWithoutTeam())];
    const candidates = [
      ...(await this.conversations.teams()),
      ...guesses.map((guess) => ({ ...guess, isGuess: true })),
    ];
    for (const candidate of candidates) if (await this.lookIn(candidate, channel)) return;
  }

  /** True when the candidate's list has the channel. Being left out of it says nothing of a channel's type. */
  private async lookIn(candidate: Candidate, channel: string): Promise<boolean> {
    const question = JSON.stringify([channel, candidate.id, candidate.isGuess]);
    if (this.asked.has(question)) return false;
    const listed = await this.channelsOf(candidate);
    const found = listed.find(({ id }) => id === channel);
    const team = candidate.isGuess ? teamIn(listed) : candidate.id;
    if (found && team) await this.conversations.noteListed({ ...candidate, id: team }, channel, found);
    this.asked.set(question, true);
    return Boolean(found && team);
  }

  private async channelsOf(candidate: Candidate): Promise<ListedChannel[]> {
    const listed = await ask(() =>
      this.conversations
        .connectorAt(candidate)
        .channels(candidate.id)
        .catch((error) => {
          // How Teams answers an id that is no team's is not documented, and a wrong guess must hold up no card.
          if (candidate.isGuess && error instanceof ConnectorError && error.status === 500) return null;
          throw error;
        }),
    );
    return listed ?? [];
  }
}
