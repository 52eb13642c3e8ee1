import { LRUCache } from "lru-cache";
import type { Profile, Readers } from "../domain/adapter.ts";
import { PlatformUnavailable, RateLimited } from "../domain/adapter.ts";
import type { Directory } from "../domain/directory.ts";
import { failClosed, profilesOfReaders, whenUnavailable } from "../domain/directory.ts";
import type { Place } from "../domain/message.ts";
import { channelOf } from "../domain/message.ts";
import {
  type Address,
  type Audience,
  address,
  audienceKey,
  type Caller,
  type Person,
  rightsAndReadersKey,
  splitAddress,
} from "../domain/people.ts";
import type { Guard } from "../domain/post.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { MINUTE_MS } from "../infra/time.ts";
import { hurried } from "./hurried.ts";
import type { Link } from "./links.ts";
import { findLink, linkedCustomers } from "./links.ts";
import { isStaffChannel, type Roster, staffRole } from "./roster.ts";

const OPEN: Audience = { kind: "open" };
/** Longer than a rate limit lasts. */
const STAFF_AUDIENCE_KEPT_MS = 2 * MINUTE_MS;

function reachOf({ seesAll }: Link, audience: Audience): Pick<Person, "privateTickets"> {
  if (audience.kind === "customer") return { privateTickets: "none" };
  return seesAll ? {} : { privateTickets: "own" };
}

function preliminary(adapter: Directory): Directory {
  return {
    platform: adapter.platform,
    profile: (user) => adapter.profile(user),
    groupMembers: (id) => adapter.groupMembers(id),
    readers: (channel) => adapter.readers(channel, { isPreliminary: true }),
  };
}

/** Works out who is asking and who can read the place. Nothing that a person writes has a say in it. */
export class Identity {
  private readonly sql: Sql;
  private readonly roster: Roster;
  private readonly staffAudiences = new LRUCache<Address, Audience>({
    max: 1000,
    ttl: STAFF_AUDIENCE_KEPT_MS,
  });

  constructor(sql: Sql, roster: Roster) {
    this.sql = sql;
    this.roster = roster;
  }

  /** For the start of a turn. What the turn then posts is checked with `currentReaders`. */
  identify(adapter: Directory, sender: Address, place: Place): Promise<Caller> {
    return this.callerOf(preliminary(adapter), sender, place);
  }

  private async callerOf(adapter: Directory, sender: Address, place: Place): Promise<Caller> {
    const user = splitAddress(sender).id;
    const [profile, audience, link] = await Promise.all([
      adapter.profile(user),
      this.audienceOf(adapter, place),
      findLink(this.sql, sender),
    ]);
    const as = (role: Person["role"], more: Partial<Person> = {}): Caller => ({
      person: { id: sender, name: profile.name, role, customerId: null, ...more },
      audience,
    });
    if (profile.vouched) return as(profile.vouched.role, { customerId: profile.vouched.customerId });

    const role = await staffRole(this.roster, adapter, user, profile);
    if (role) return as(role);
    if (link)
      return as("customer", {
        customerId: link.customerId,
        ...(link.contactId !== null && { isContact: true }),
        ...reachOf(link, audience),
      });
    if (audience.kind === "customer" && profile.standing === "outsider")
      return as("customer", { customerId: audience.customerId, viaChannel: true, privateTickets: "none" });
    if (profile.standing !== "member") return as("guest");
    // What a colleague reports in a customer's channel is that customer's matter.
    return as("guest", {
      isMember: true,
      ...(audience.kind === "customer" && { channelCustomerId: audience.customerId }),
    });
  }

  /** For when the platform has failed too often to wait for it. It grants nothing, but keeps a channel's link. */
  async identifyInOutage(adapter: Directory, sender: Address, place: Place): Promise<Caller> {
    const known = await this.identify(adapter, sender, place).catch(whenUnavailable(null));
    return known ?? this.asFarAsKnown(adapter, sender, place);
  }

  /** For a message whose answer shows no record. It waits for no slow platform, and grants only what it can confirm. */
  async identifyQuickly(adapter: Directory, sender: Address, place: Place): Promise<Caller> {
    const directory = hurried(adapter);
    const known = await this.identify(directory, sender, place).catch(whenUnavailable(null));
    return known ?? this.asFarAsKnown(directory, sender, place);
  }

  private async asFarAsKnown(adapter: Directory, sender: Address, place: Place): Promise<Caller> {
    const { person, audience } = await this.identify(failClosed(adapter), sender, place);
    const channel = channelOf(place);
    const channelCustomerId = (await linkedCustomers(this.sql, [channel])).get(channel);
    const isUnplaced = person.role === "guest" && !person.isMember && channelCustomerId !== undefined;
    const isUnnamed = person.name === splitAddress(sender).id;
    return {
      person: { ...person, ...(isUnplaced && { channelCustomerId }), ...(isUnnamed && { isUnnamed }) },
      audience,
    };
  }

  /** Null for anyone but staff. It needs no look-up of the place, and so is quick enough for the inbox. */
  async staffMember(adapter: Directory, id: Address): Promise<Person | null> {
    const user = splitAddress(id).id;
    const profile = await adapter.profile(user);
    const role = profile.vouched?.role ?? (await staffRole(this.roster, adapter, user, profile));
    return role === "lead" || role === "staff" ? { id, name: profile.name, role, customerId: null } : null;
  }

  /** Known to be neither staff nor of our own workspace. */
  async isOutsider(adapter: Directory, id: Address): Promise<boolean> {
    const { standing } = await adapter.profile(splitAddress(id).id);
    return standing === "outsider" && !(await this.staffMember(adapter, id));
  }

  /** Who can read a guarded post's place now, to compare with whom it was written for. */
  async currentReaders(
    adapter: Directory,
    { place, asker, audienceKey: writtenFor }: Guard,
  ): Promise<string> {
    if (!asker) return audienceKey(await this.audienceOf(adapter, place));
    const readers = async (directory: Directory): Promise<string> =>
      rightsAndReadersKey(await this.callerOf(directory, asker, place));
    return readers(adapter).catch(async (error) => {
      // What they may read with no word from the platform need not wait for one.
      if (error instanceof PlatformUnavailable && (await readers(failClosed(adapter))) === writtenFor)
        return writtenFor;
      throw error;
    });
  }

  async audienceOf(adapter: Directory, place: Place): Promise<Audience> {
    if (place.kind === "direct") return { kind: "private" };
    const channel = channelOf(place);
    if (!isStaffChannel(this.roster, channel)) {
      const customerId = (await linkedCustomers(this.sql, [channel])).get(channel);
      return customerId === undefined ? OPEN : this.readAudience(adapter, place, customerId);
    }
    try {
      const audience = await this.readAudience(adapter, place, undefined);
      // "Open" can also mean "not known", which must be asked again.
      if (audience.kind === "staff") this.staffAudiences.set(channel, audience);
      else this.staffAudiences.delete(channel);
      return audience;
    } catch (error) {
      // A storm's cards use up these look-ups. Whoever has joined since the last one can read the earlier cards anyway.
      const last = error instanceof RateLimited && this.staffAudiences.get(channel);
      if (!last) throw error;
      return last;
    }
  }

  /** With no customer, the channel is meant for staff. */
  private async readAudience(
    adapter: Directory,
    place: Place,
    customerId: number | undefined,
  ): Promise<Audience> {
    const readers = await adapter.readers(place.channel);
    if (!readers || (customerId === undefined && readers.shared)) return OPEN;
    const others = await this.nonStaff(adapter, readers);
    if (others.some(({ profile }) => profile.standing === "unknown")) return OPEN;
    const links = await linkedCustomers(
      this.sql,
      others.map(({ id }) => id),
    );

    if (customerId === undefined) {
      const onlyColleagues = links.size === 0 && others.every(({ profile }) => profile.standing === "member");
      return onlyColleagues ? { kind: "staff" } : OPEN;
    }
    const organisations = new Set(others.flatMap(({ profile }) => profile.organisation ?? []));
    const oneCustomer =
      organisations.size <= 1 && [...links.values()].every((linked) => linked === customerId);
    return oneCustomer ? { kind: "customer", customerId } : OPEN;
  }

  private async nonStaff(adapter: Directory, readers: Readers): Promise<{ id: Address; profile: Profile }[]> {
    const members = await Promise.all(
      [...(await profilesOfReaders(adapter, readers))].map(async ([user, profile]) => {
        const ours =
          (profile.isBot && profile.organisation === null) ||
          (await staffRole(this.roster, adapter, user, profile));
        return ours ? [] : [{ id: address(adapter.platform, user), profile }];
      }),
    );
    return members.flat();
  }
}
