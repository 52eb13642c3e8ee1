import { findCustomer, listCustomers } from "../customers/store.ts";
import type { Adapter } from "../domain/adapter.ts";
import { profilesOfReaders } from "../domain/directory.ts";
import type { Mode } from "../domain/modes.ts";
import { type Address, address } from "../domain/people.ts";
import type { Customer } from "../domain/records.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { linkedCustomers } from "../people/links.ts";
import { isStaffChannel, type Roster, staffRole } from "../people/roster.ts";
import { channelState, channelsWithModes } from "./channels.ts";

/** Words that channel names and company names carry, and that say nothing of who it is. */
const NOISE = new Set(
  "ext external shared connect customer client support help team channel general and the inc ltd llc gmbh co corp".split(
    " ",
  ),
);

export interface ListedChannel {
  channel: Address;
  name: string;
  mode: Mode;
  linkedTo: Customer | null;
  /** For a channel that is not linked: the one customer whose name it bears. */
  proposed: Customer | null;
}

function wordsOf(name: string): string[] {
  const words =
    name
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !NOISE.has(word));
}

/** Null unless one customer fits better than all others. A wrong link would show one customer another's records. */
export async function proposeCustomer(sql: Sql, channelName: string): Promise<Customer | null> {
  const words = wordsOf(channelName);
  // The start of a word finds "Harbor Dental" for "harbordental" too.
  const found = await Promise.all(
    words.filter((word) => word.length >= 3).map((word) => listCustomers(sql, { query: word.slice(0, 4) })),
  );
  const fit = (name: string): number => {
    const wanted = wordsOf(name);
    if (wanted.length === 0) return 0;
    if (wanted.every((word) => words.includes(word)) || words.includes(wanted.join(""))) return 2;
    return words.includes(wanted[0] ?? "") ? 1 : 0;
  };
  const ranked = [
    ...new Map(found.flatMap(({ data }) => data).map((customer) => [customer.id, customer])).values(),
  ]
    .map((customer) => ({
      customer,
      score: Math.max(fit(customer.company ?? ""), fit(customer.name) === 2 ? 2 : 0),
    }))
    .sort((a, b) => b.score - a.score);
  const [best, next] = ranked;
  return best && best.score > (next?.score ?? 0) ? best.customer : null;
}

/** The channels that the bot is in, and any other that has been given a mode, whose name is empty. In order of name. */
export async function namedChannels(
  sql: Sql,
  adapters: Pick<Adapter, "platform" | "channels">[],
): Promise<[channel: Address, name: string][]> {
  const names = new Map<Address, string>((await channelsWithModes(sql)).map((channel) => [channel, ""]));
  for (const adapter of adapters) {
    for (const { id, name } of (await adapter.channels?.()) ?? [])
      names.set(address(adapter.platform, id), name);
  }
  return [...names].sort(([, a], [, b]) => a.localeCompare(b));
}

export async function describeChannels(sql: Sql, named: [Address, string][]): Promise<ListedChannel[]> {
  const links = await linkedCustomers(
    sql,
    named.map(([channel]) => channel),
  );
  const listed: ListedChannel[] = [];
  for (const [channel, name] of named) {
    const customerId = links.get(channel);
    const linkedTo = customerId === undefined ? null : await findCustomer(sql, customerId);
    const proposed = linkedTo ? null : await proposeCustomer(sql, name);
    listed.push({ channel, name, mode: (await channelState(sql, channel)).mode, linkedTo, proposed });
  }
  return listed;
}

export async function listChannels(sql: Sql, adapters: Adapter[]): Promise<ListedChannel[]> {
  return describeChannels(sql, await namedChannels(sql, adapters));
}

async function hasOutsiders(adapter: Adapter, roster: Roster, channel: string): Promise<boolean> {
  const readers = await adapter.readers(channel);
  if (!readers || readers.shared) return readers !== null;
  for (const [user, profile] of await profilesOfReaders(adapter, readers)) {
    if (profile.standing !== "outsider" || profile.isBot) continue;
    if (!(await staffRole(roster, adapter, user, profile))) return true;
  }
  return false;
}

export interface UnlinkedChannel {
  channel: Address;
  name: string;
  /** It is shared with another organisation, or has a guest who is not staff. False when its members cannot be listed. */
  hasOutsiders: boolean;
}

/** The channels that the bot is in, but for linked and staff ones. It asks the platforms, so call it outside a transaction. */
export async function unlinkedChannels(
  sql: Sql,
  adapters: Adapter[],
  roster: Roster,
): Promise<UnlinkedChannel[]> {
  const found: UnlinkedChannel[] = [];
  for (const adapter of adapters) {
    for (const { id, name } of (await adapter.channels?.()) ?? []) {
      const channel = address(adapter.platform, id);
      if (isStaffChannel(roster, channel) || (await channelState(sql, channel)).isLinked) continue;
      found.push({ channel, name, hasOutsiders: await hasOutsiders(adapter, roster, id) });
    }
  }
  return found;
}
