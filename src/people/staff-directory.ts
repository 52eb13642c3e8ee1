import type { Adapter, Adapters, Profile } from "../domain/adapter.ts";
import { profilesOfReaders, whenUnavailable } from "../domain/directory.ts";
import type { Address } from "../domain/people.ts";
import { address, splitAddress } from "../domain/people.ts";
import type { Database } from "../infra/postgres/database.ts";
import { MINUTE_MS, SECOND_MS, within } from "../infra/time.ts";
import type { FoundColleague } from "./colleagues.ts";
import { keepOnlyColleagues, listColleagues, saveColleagues } from "./colleagues.ts";
import type { Roster } from "./roster.ts";
import { idsOn, isListed, staffRole } from "./roster.ts";

const FRESH_FOR_MS = 10 * MINUTE_MS;
const BRIEF_WAIT_MS = 2 * SECOND_MS;

export interface StaffDirectoryOptions {
  db: Database;
  adapters: Adapters;
  roster: Roster;
  /** Who shares the tickets. Left out, it is all staff. */
  among: Address[] | undefined;
}

/** Asks the chat platforms who the staff are, and stores that. */
export class StaffDirectory {
  private readonly options: StaffDirectoryOptions;
  private readAt = Number.NEGATIVE_INFINITY;
  private reading: Promise<void> | null = null;

  constructor(options: StaffDirectoryOptions) {
    this.options = options;
  }

  /** Where a platform cannot be asked, what was last stored stands. Callers who come together share one reading. */
  refresh(): Promise<void> {
    this.reading ??= this.readIfStale().finally(() => {
      this.reading = null;
    });
    return this.reading;
  }

  /** For a page, which shows what was last stored rather than wait for a slow platform. The reading goes on. */
  async refreshBriefly(): Promise<void> {
    await within(BRIEF_WAIT_MS, this.refresh()).catch(() => {});
  }

  private async readIfStale(): Promise<void> {
    if (performance.now() - this.readAt < FRESH_FOR_MS) return;
    const chats = [...this.options.adapters.values()].filter((adapter) => adapter.channels);
    const read = await Promise.all(
      chats.map((adapter) => this.read(adapter).then(() => true, whenUnavailable(false))),
    );
    if (read.every(Boolean)) this.readAt = performance.now();
  }

  /** Before a command that names a colleague. Someone whom it mentions may be staff, and yet be found nowhere else. */
  async refreshWith(mentioned: Address[] = []): Promise<void> {
    const { db, adapters } = this.options;
    await this.refresh();
    const known = await listColleagues(db);
    for (const person of mentioned.filter((one) => !known.some(({ id }) => id === one))) {
      const { platform, id } = splitAddress(person);
      const adapter = adapters.get(platform);
      const found = adapter ? await this.ifStaff(adapter, id, await adapter.profile(id)) : [];
      await saveColleagues(db, found);
    }
  }

  /** No platform lists staff, so they are looked for in triage, in the settings, and among those who are known already. */
  private async read(adapter: Adapter): Promise<void> {
    const { db, roster } = this.options;
    const { platform } = adapter;
    const [triage] = idsOn(platform, roster.triage ? [roster.triage] : []);
    const readers = triage ? await adapter.readers(triage) : null;
    const profiles = readers ? await profilesOfReaders(adapter, readers) : new Map<string, Profile>();
    const known = (await listColleagues(db)).map(({ id }) => id);
    for (const id of idsOn(platform, [...roster.leads, ...roster.ruleLeads, ...roster.staff, ...known])) {
      for (const user of (await adapter.groupMembers(id)) ?? [id])
        if (!profiles.has(user)) profiles.set(user, await adapter.profile(user));
    }
    const found = await Promise.all(
      [...profiles].map(([user, profile]) => this.ifStaff(adapter, user, profile)),
    );
    await saveColleagues(db, found.flat());
    await keepOnlyColleagues(
      db,
      platform,
      found.flat().map(({ id }) => id),
    );
  }

  private async ifStaff(adapter: Adapter, user: string, profile: Profile): Promise<FoundColleague[]> {
    const { roster, among } = this.options;
    // The settings also name channels, and people who have left.
    if (profile.isBot || profile.standing === "unknown" || !(await staffRole(roster, adapter, user, profile)))
      return [];
    const takesTickets = among === undefined || (await isListed(among, adapter, user, profile));
    return [
      { id: address(adapter.platform, user), name: profile.name, email: profile.email ?? null, takesTickets },
    ];
  }
}
