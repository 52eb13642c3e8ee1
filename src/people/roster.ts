import type { Adapter, Profile } from "../domain/adapter.ts";
import { type Address, splitAddress } from "../domain/people.ts";

/** Stands for every full member of a platform's home workspace. */
const ALL_MEMBERS = "members";

type Groups = Pick<Adapter, "platform" | "groupMembers">;

/** Who the operator has made staff, and where escalations go. */
export interface Roster {
  triage: Address | null;
  leads: Address[];
  staff: Address[];
  /** The channels, beside triage, that the policy sends cards to. */
  cardChannels: Address[];
  /** The leads that routing rules add. */
  ruleLeads: Address[];
}

export function idsOn(platform: string, entries: Address[]): string[] {
  return entries
    .map(splitAddress)
    .filter((entry) => entry.platform === platform)
    .map((entry) => entry.id);
}

export async function isListed(
  entries: Address[],
  adapter: Groups,
  user: string,
  profile: Profile,
): Promise<boolean> {
  const ids = idsOn(adapter.platform, entries);
  if (ids.includes(user)) return true;
  // Only being named makes an outsider staff.
  if (profile.standing !== "member") return false;
  if (ids.includes(ALL_MEMBERS)) return true;
  const groups = await Promise.all(ids.map((id) => adapter.groupMembers(id)));
  return groups.some((members) => members?.includes(user));
}

export async function staffRole(
  roster: Roster,
  adapter: Groups,
  user: string,
  profile: Profile,
): Promise<"lead" | "staff" | null> {
  if (await isListed([...roster.leads, ...roster.ruleLeads], adapter, user, profile)) return "lead";
  return (await isListed(roster.staff, adapter, user, profile)) ? "staff" : null;
}

export function isStaffChannel(roster: Roster, channel: Address): boolean {
  return channel === roster.triage || roster.staff.includes(channel) || roster.cardChannels.includes(channel);
}

/** The leads and groups of leads that can be mentioned. */
export function namedLeads(roster: Roster): Address[] {
  return roster.leads.filter((lead) => splitAddress(lead).id !== ALL_MEMBERS);
}
