import { factsOf } from "../../../desk/channel-life/store.ts";
import { type Address, splitAddress } from "../../../domain/people.ts";
import { platformName } from "../../../domain/platform-names.ts";
import { SECOND_MS, within } from "../../../infra/time.ts";
import type { ConversationHit } from "../../../messaging/search.ts";
import { channelsOf } from "../channel-lists.ts";
import type { NameSources } from "../names.ts";

// Places, as people say them.

const LIMIT_MS = 2 * SECOND_MS;

/** Its name and its platform's, as in "#billing in …". */
export async function channelInWords({ db, adapters }: NameSources, channel: Address): Promise<string> {
  const { platform, id } = splitAddress(channel);
  const adapter = adapters.get(platform);
  async function listedName(): Promise<string | undefined> {
    const listed = adapter && (await within(LIMIT_MS, channelsOf(adapter)).catch(() => null));
    return listed?.find((one) => one.id === id)?.name;
  }
  const name = (await factsOf(db, channel))?.name ?? (await listedName());
  return `${name ? `#${name.replace(/^#/, "")}` : "A channel"} in ${platformName(platform)}`;
}

export async function placeInWords(sources: NameSources, { key, place }: ConversationHit): Promise<string> {
  const { platform } = splitAddress(key);
  const name = platformName(platform);
  if (place?.kind === "channel") return channelInWords(sources, `${platform}:${place.channel}`);
  if (!place || !sources.adapters.get(platform)?.channels) return name;
  return `${place.kind === "group" ? "Group chat" : "Direct message"} in ${name}`;
}
