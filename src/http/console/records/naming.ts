import { unescape as percentDecoded } from "node:querystring";
import { LRUCache } from "lru-cache";
import { contactNames } from "../../../customers/search.ts";
import { factsOf } from "../../../desk/channel-life/store.ts";
import { type Adapter, type Adapters, TERMINAL } from "../../../domain/adapter.ts";
import { type Address, splitAddress } from "../../../domain/people.ts";
import { platformName } from "../../../domain/platform-names.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { MINUTE_MS, SECOND_MS, within } from "../../../infra/time.ts";
import type { ConversationHit } from "../../../messaging/search.ts";
import { listColleagues } from "../../../people/colleagues.ts";
import { askerNames } from "../../../tickets/search.ts";
import { namesOf } from "../names.ts";

// People and places, as people say them.

export interface Sources {
  db: Sql;
  adapters: Adapters;
}

export type NameOf = (person: Address) => string;

const LIMIT_MS = 2 * SECOND_MS;
/** `deskhand console --name` puts the name in the address. */
const NAMED_AT_SIGN_IN = new RegExp(`^${TERMINAL}:(?:lead|staff)-(.+)$`);

/** A search asks at every pause in the typing, which a platform's rate limit would not bear. */
const channelLists = new LRUCache<Adapter, { id: string; name: string }[]>({
  max: 10,
  ttl: 5 * MINUTE_MS,
  fetchMethod: async (adapter) => (await adapter.channels?.().catch(() => [])) ?? [],
});

/** A platform is asked only about those whose names are not stored. */
export async function namesFor({ db, adapters }: Sources, people: Address[]): Promise<NameOf> {
  const [askers, contacts, colleagues] = await Promise.all([
    askerNames(db, people),
    contactNames(db, people),
    listColleagues(db),
  ]);
  const names = new Map([...askers, ...contacts]);
  for (const { id, name } of colleagues) names.set(id, name);
  for (const person of people) {
    const given = NAMED_AT_SIGN_IN.exec(person)?.[1];
    if (given) names.set(person, percentDecoded(given));
  }
  const asked = await namesOf(
    adapters,
    people.filter((person) => !names.has(person)),
  );
  return (person) => {
    const { platform, id } = splitAddress(person);
    const name = names.get(person) ?? asked.get(person);
    return name && name !== id ? name : `Someone in ${platformName(platform)}`;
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
