import { LRUCache } from "lru-cache";
import { contactNames } from "../../../customers/search.ts";
import { factsOf } from "../../../desk/channel-life/store.ts";
import type { Adapter, Adapters } from "../../../domain/adapter.ts";
import { type Address, splitAddress } from "../../../domain/people.ts";
import { platformName } from "../../../domain/platform-names.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { MINUTE_MS, SECOND_MS, within } from "../../../infra/time.ts";
import type { ConversationHit } from "../../../messaging/search.ts";
import { Names } from "../inbox/names.ts";

// People and places, as people say them.

export interface Sources {
  db: Sql;
  adapters: Adapters;
}

export type NameOf = (person: Address) => string;

const LIMIT_MS = 2 * SECOND_MS;

/** A search asks at every pause in the typing, which a platform's rate limit would not bear. */
const channelLists = new LRUCache<Adapter, { id: string; name: string }[]>({
  max: 10,
  ttl: 5 * MINUTE_MS,
  fetchMethod: async (adapter) => (await adapter.channels?.().catch(() => [])) ?? [],
});

/** Someone who is linked to a contact goes by the contact's name. */
export async function namesFor(sources: Sources, people: Address[]): Promise<NameOf> {
  const contacts = new Map(await contactNames(sources.db, people));
  const names = await Names.find(
    sources,
    people.filter((person) => !contacts.has(person)),
  );
  return (person) => {
    const { platform, id } = splitAddress(person);
    const stranger = `Someone in ${platformName(platform)}`;
    const name = contacts.get(person) ?? names.of(person, stranger);
    return name && name !== id ? name : stranger;
  };
}

/** Such as "#billing in Slack". */
export async function channelInWords({ db, adapters }: Sources, channel: Address): Promise<string> {
  const { platform, id } = splitAddress(channel);
  const adapter = adapters.get(platform);
  async function listedName(): Promise<string | undefined> {
    const listed = adapter && (await within(LIMIT_MS, channelLists.fetch(adapter)).catch(() => null));
    return listed?.find((one) => one.id === id)?.name;
  }
  const name = (await factsOf(db, channel))?.name ?? (await listedName());
  return `${name ? `#${name.replace(/^#/, "")}` : "A channel"} in ${platformName(platform)}`;
}

export async function placeInWords(sources: Sources, { key, place }: ConversationHit): Promise<string> {
  const { platform } = splitAddress(key);
  const name = platformName(platform);
  if (place?.kind === "channel") return channelInWords(sources, `${platform}:${place.channel}`);
  if (!place || !sources.adapters.get(platform)?.channels) return name;
  return `${place.kind === "group" ? "Group chat" : "Direct message"} in ${name}`;
}
