import type { Profile } from "../domain/adapter.ts";
import type { Directory } from "../domain/directory.ts";
import { failClosed, whenUnavailable } from "../domain/directory.ts";
import type { Place } from "../domain/message.ts";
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
import { linkedCustomers } from "./links.ts";
import { isStaffChannel, type Roster, staffRole } from "./roster.ts";

const OPEN: Audience = { kind: "open" };

/** Works out who is asking and who can read the place. Nothing that a person writes has a say in it. */
export class Identity {
  private readonly sql: Sql;
  private readonly roster: Roster;

  constructor(sql: Sql, roster: Roster) {
    this.sql = sql;
    this.roster = roster;
  }

  async identify(adapter: Directory, sender: Address, place: Place): Promise<Caller> {
    const user = splitAddress(sender).id;
    const [profile, audience, links] = await Promise.all([
      adapter.profile(user),
      this.audienceOf(adapter, place),
      linkedCustomers(this.sql, [sender]),
    ]);
    const as = (role: Person["role"], customerId: number | null = null): Caller => ({
      person: { id: sender, name: profile.name, role, customerId },
      audience,
    });

    if (profile.vouched) return as(profile.vouched.role, profile.vouched.customerId);
    const role = await staffRole(this.roster, adapter, user, profile);
    if (role) return as(role);
    const throughChannel =
      audience.kind === "customer" && profile.standing === "outsider" ? audience.customerId : null;
    const customerId = links.get(sender) ?? throughChannel;
    const caller = as(customerId === null ? "guest" : "customer", customerId);
    return customerId === null || links.has(sender)
      ? caller
      : { ...caller, person: { ...caller.person, viaChannel: true } };
  }

  /** For when the platform has failed too often to wait for it. It grants nothing, but keeps a channel's link. */
  async identifyInOutage(adapter: Directory, sender: Address, place: Place): Promise<Caller> {
    const known = await this.identify(adapter, sender, place).catch(whenUnavailable(null));
    if (known) return known;
    const { person, audience } = await this.identify(failClosed(adapter), sender, place);
    const channel = address(place.platform, place.channel);
    const channelCustomerId = (await linkedCustomers(this.sql, [channel])).get(channel);
    const isUnplaced = person.role === "guest" && channelCustomerId !== undefined;
    return { person: isUnplaced ? { ...person, channelCustomerId } : person, audience };
  }

  /** Null for anyone but staff. It needs no look-up of the place, and so is quick enough for the inbox. */
  async staffMember(adapter: Directory, id: Address): Promise<Person | null> {
    const user = splitAddress(id).id;
    const profile = await adapter.profile(user);
    const role = profile.vouched?.role ?? (await staffRole(this.roster, adapter, user, profile));
    return role === "lead" || role === "staff" ? { id, name: profile.name, role, customerId: null } : null;
  }

  /** Who can read a guarded post's place now, to compare with whom it was written for. */
  async currentReaders(adapter: Directory, { place, asker }: Guard): Promise<string> {
    if (asker) return rightsAndReadersKey(await this.identify(adapter, asker, place));
    return audienceKey(await this.audienceOf(adapter, place));
  }

  async audienceOf(adapter: Directory, place: Place): Promise<Audience> {
    if (place.kind === "direct") return { kind: "private" };
    const channel = address(place.platform, place.channel);
    const forStaff = isStaffChannel(this.roster, channel);
    const customerId = forStaff ? undefined : (await linkedCustomers(this.sql, [channel])).get(channel);
    if (!forStaff && customerId === undefined) return OPEN;

    const readers = await adapter.readers(place.channel);
    if (!readers) return OPEN;
    const others = await this.nonStaff(adapter, readers.members);
    if (others.some(({ profile }) => profile.standing === "unknown")) return OPEN;
    const links = await linkedCustomers(
      this.sql,
      others.map(({ id }) => id),
    );

    if (customerId === undefined) {
      const onlyColleagues = links.size === 0 && others.every(({ profile }) => profile.standing === "member");
      return onlyColleagues && !readers.shared ? { kind: "staff" } : OPEN;
    }
    const organisations = new Set(others.flatMap(({ profile }) => profile.organisation ?? []));
    const oneCustomer =
      organisations.size <= 1 && [...links.values()].every((linked) => linked === customerId);
    return oneCustomer ? { kind: "customer", customerId } : OPEN;
  }

  private async nonStaff(adapter: Directory, users: string[]): Promise<{ id: Address; profile: Profile }[]> {
    const members = await Promise.all(
      users.map(async (user) => {
        const profile = await adapter.profile(user);
        const ours =
          (profile.isBot && profile.organisation === null) ||
          (await staffRole(this.roster, adapter, user, profile));
        return ours ? [] : [{ id: address(adapter.platform, user), profile }];
      }),
    );
    return members.flat();
  }
}
