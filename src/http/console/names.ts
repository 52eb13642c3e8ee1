import { A2A } from "../../../adapters/a2a/adapter.ts";
import { WAYS_IN } from "../../../adapters/platforms.ts";
import { contactNames, customersById, linkedAccountNames } from "../../customers/search.ts";
import { type Adapters, TERMINAL } from "../../domain/adapter.ts";
import { type Address, type Person, splitAddress } from "../../domain/people.ts";
import { platformName } from "../../domain/platform-names.ts";
import { truncate } from "../../domain/text.ts";
import { VISITOR_NAME } from "../../domain/web.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { SECOND_MS, within } from "../../infra/time.ts";
import { listColleagues } from "../../people/colleagues.ts";
import { listTokens, TOKEN } from "../../people/tokens.ts";
import type { Owner } from "../../tickets/ticket.ts";
import { namesOfAskers } from "../../tickets/views.ts";

const NAME_LENGTH = 80;
/** A platform is asked for no more names than this in one answer. */
const MOST_ASKED = 25;
const PLATFORM_WAIT_MS = 2 * SECOND_MS;
const PLATFORMS = [...WAYS_IN, TERMINAL, TOKEN, A2A];
const ADDRESS = new RegExp(String.raw`\b(?:${PLATFORMS.join("|")}):[^\s,“”]*[^\s,.“”]`, "g");

export interface NameSources {
  db: Sql;
  adapters: Adapters;
}

/** A person, an address, a text that may hold addresses, or an account's id. */
export type Mention = Person | string | number | null | undefined;

export function addressesIn(mention: Mention): Address[] {
  if (!mention || typeof mention === "number") return [];
  return typeof mention === "string" ? (mention.match(ADDRESS) ?? []) : [mention.id];
}

/** What their platforms call these people. Someone whose platform does not say in time is left out. */
export async function namesOnPlatforms(adapters: Adapters, people: Address[]): Promise<Map<Address, string>> {
  const named = [...new Set(people)].map(async (person): Promise<[Address, string][]> => {
    const { platform, id } = splitAddress(person);
    const asking = adapters.get(platform)?.profile(id);
    const profile = asking && (await within(PLATFORM_WAIT_MS, asking).catch(() => null));
    return profile ? [[person, profile.name]] : [];
  });
  return new Map((await Promise.all(named)).flat());
}

/** `deskhand console` puts the name in the address. */
function nameInAddress(person: Address): string | undefined {
  const { platform, id } = splitAddress(person);
  const [, name] = /^(?:lead|staff)-(.+)$/.exec(id) ?? [];
  return platform === TERMINAL && name
    ? (new URLSearchParams(`name=${name}`).get("name") ?? name)
    : undefined;
}

/** The names that one answer needs. They come from our own tables, and only the rest from the platforms. */
export class Names {
  private readonly names: Map<Address, string>;
  private readonly accounts: Map<number, { name: string }>;

  private constructor(names: Map<Address, string>, accounts: Map<number, { name: string }>) {
    this.names = names;
    this.accounts = accounts;
  }

  /** `known` are owners whose names came with them. */
  static async find({ db, adapters }: NameSources, mentions: Mention[], known: Owner[] = []): Promise<Names> {
    const people = [...new Set([...mentions.flatMap(addressesIn), ...known.map(({ id }) => id)])];
    const names = new Map<Address, string>();
    const accountIds = mentions.filter((one) => typeof one === "number");
    const accounts = accountIds.length > 0 ? await customersById(db, accountIds) : new Map();
    if (people.length === 0) return new Names(names, accounts);
    const [askers, colleagues, tokens, contacts] = await Promise.all([
      namesOfAskers(db, people),
      listColleagues(db),
      people.some((person) => splitAddress(person).platform === TOKEN) ? listTokens(db) : [],
      contactNames(db, people),
    ]);
    function note(person: Address, name: string | undefined): void {
      if (name && name !== person) names.set(person, name);
    }

    // Each source takes the place of those before it.
    for (const one of mentions) if (one && typeof one === "object" && !one.isUnnamed) note(one.id, one.name);
    for (const [person, name] of askers) note(person, name);
    for (const { id, name } of [...known, ...colleagues]) note(id, name);
    for (const { id, name } of tokens) note(`${TOKEN}:${id}`, name);
    for (const person of people) note(person, nameInAddress(person));
    for (const [person, name] of contacts) note(person, name);
    const unknown = people.filter((person) => !names.has(person)).slice(0, MOST_ASKED);
    // A platform gives the id of someone whom it does not know.
    for (const [person, name] of await namesOnPlatforms(adapters, unknown))
      if (name !== splitAddress(person).id) note(person, name);
    // A web chat's guest has no name of their own, so one who is linked goes by their account's.
    const visitors = people.filter((person) => names.get(person) === VISITOR_NAME);
    if (visitors.length > 0)
      for (const [person, name] of await linkedAccountNames(db, visitors)) note(person, name);
    return new Names(names, accounts);
  }

  /** Undefined for someone whose name is not known. */
  get(person: Address): string | undefined {
    return this.names.get(person);
  }

  /** A name, or any other text that is no address, stays as it is. */
  of(person: string, otherwise = `Someone in ${platformName(splitAddress(person).platform)}`): string {
    return truncate(this.get(person) ?? this.inPlaceOfAddresses(person, otherwise), NAME_LENGTH);
  }

  ofAll(people: Person[]): string {
    return people.map(({ id }) => this.of(id)).join(" and ");
  }

  ofOwner({ name }: Pick<Owner, "name">): string {
    return this.of(name, "A colleague");
  }

  ofAccount(id: number): string {
    const account = this.accounts.get(id);
    return account ? `the account of ${truncate(account.name, NAME_LENGTH)}` : "an account";
  }

  inPlaceOfAddresses(text: string, otherwise = "someone"): string {
    return text.replace(ADDRESS, (person) => this.names.get(person) ?? otherwise);
  }
}
