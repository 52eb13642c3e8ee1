import { accountNamed, accountNames } from "../../customers/naming.ts";
import { activeAccountIds, tiersInUse } from "../../customers/selection.ts";
import { accountIdsTagged } from "../../customers/tags.ts";
import { factsOf } from "../../desk/channel-life/store.ts";
import { channelState } from "../../desk/channels.ts";
import { Refused } from "../../domain/errors.ts";
import { type Address, splitAddress } from "../../domain/people.ts";
import { truncate } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { addressesOfAccounts } from "../../people/account-links.ts";
import { isStaffChannel, type Roster } from "../../people/roster.ts";
import { accountIdsWithTaggedTickets } from "../../tickets/of-account.ts";
import { asTag } from "../../tickets/tags.ts";

// Which accounts an announcement is for, and where each is written to.

const MOST_CHOICES = 20;
const EVERYONE = /^(?:all|everyone|everybody|every)?$/i;
const FILLER =
  /^(?:(?:all|our|the|every|of|on|in|with|customers?|accounts?)(?: |$))+|(?: (?:customers?|accounts?))+$/gi;
const TIER = /^(?:tier|plan):? (.+)$|^(.+?)[ -](?:tier|plan)$/i;
const TAG = /^(?:tag|tagged):? (.+)$|^(.+?) tag$|^#(\D.*)$/i;

export interface Reach {
  roster: Roster;
  /** The chat platforms on which the bot can write first. */
  platforms: string[];
  isChannel(address: Address): boolean;
}

export interface AccountAddress {
  customerId: number;
  address: Address;
  isChannel: boolean;
}

function named(pattern: RegExp, text: string): string | undefined {
  return pattern.exec(text)?.slice(1).find(Boolean);
}

async function taggedAccounts(sql: Sql, written: string): Promise<number[]> {
  const tag = asTag(written);
  return tag ? [...(await accountIdsTagged(sql, tag)), ...(await accountIdsWithTaggedTickets(sql, tag))] : [];
}

/** A bare word is a tier if there is one of that name, or else a tag, or else an account. */
async function accountsMeant(sql: Sql, written: string): Promise<number[]> {
  const choice = written.replace(FILLER, "");
  if (EVERYONE.test(choice)) return activeAccountIds(sql, {});
  const [tier, tag] = [named(TIER, choice), named(TAG, choice)];
  const tiers = await tiersInUse(sql);
  const knownTier = tiers.find((one) => one.toLowerCase() === (tier ?? choice).toLowerCase());
  if (knownTier && !tag) return activeAccountIds(sql, { tier: knownTier });
  if (tier)
    throw new Refused(`No account has the tier “${truncate(tier, 40)}”. The tiers are ${tiers.join(", ")}.`);
  const tagged = await taggedAccounts(sql, tag ?? choice);
  if (tagged.length > 0) return activeAccountIds(sql, { among: tagged });
  if (tag)
    throw new Refused(
      `No account, and no open ticket, has the tag “${truncate(tag, 40)}”. “tag account Acme: beta” gives an account one.`,
    );
  return [(await accountNamed(sql, choice)).id];
}

/** For tiers, tags and accounts with commas between them, or "all". An account that fits any of them is chosen. */
export async function chooseAccounts(sql: Sql, audience: string): Promise<number[]> {
  const choices = audience.split(/,| and | or /i).flatMap((choice) => choice.trim() || []);
  if (choices.length === 0 || choices.length > MOST_CHOICES)
    throw new Refused(`Name from 1 to ${MOST_CHOICES} tiers, tags or accounts, or say “all”.`);
  const ids: number[] = [];
  for (const choice of choices) ids.push(...(await accountsMeant(sql, choice)));
  return [...new Set(ids)];
}

async function isUsable(sql: Sql, roster: Roster, channel: Address): Promise<boolean> {
  if (isStaffChannel(roster, channel) || (await factsOf(sql, channel))?.isClosed) return false;
  return (await channelState(sql, channel)).mode !== "off";
}

/** Each account's linked channels. Only one that has none is written to in its people's direct messages. */
export async function addressesFor(sql: Sql, reach: Reach, accountIds: number[]): Promise<AccountAddress[]> {
  const found: AccountAddress[] = [];
  for (const [customerId, linked] of await addressesOfAccounts(sql, accountIds)) {
    const inChats = linked.filter((address) => reach.platforms.includes(splitAddress(address).platform));
    const channels = inChats.filter(reach.isChannel);
    if (channels.length === 0)
      found.push(...inChats.map((address) => ({ customerId, address, isChannel: false })));
    for (const address of channels)
      if (await isUsable(sql, reach.roster, address)) found.push({ customerId, address, isChannel: true });
  }
  return found;
}

export async function namesOf(sql: Sql, accountIds: number[]): Promise<string[]> {
  return [...(await accountNames(sql, accountIds)).values()].sort();
}
