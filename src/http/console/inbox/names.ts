import { type Adapters, TERMINAL } from "../../../domain/adapter.ts";
import { type Address, type Person, splitAddress } from "../../../domain/people.ts";
import { truncate } from "../../../domain/text.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { listColleagues } from "../../../people/colleagues.ts";
import { listTokens, TOKEN } from "../../../people/tokens.ts";
import type { Owner } from "../../../tickets/ticket.ts";
import { namesOfAskers } from "../../../tickets/views.ts";
import { namesOf } from "../names.ts";

const NAME_LENGTH = 80;
/** A platform is asked for no more names than this in one answer. */
const MOST_ASKED = 20;
const ADDRESS = /\b(?:slack|teams|web|terminal|token|a2a):[^\s,“”]*[^\s,.“”]/g;

export interface NameSources {
  db: Sql;
  adapters: Adapters;
}

function addressesIn(text: string): Address[] {
  return text.match(ADDRESS) ?? [];
}

/** Their name, or their address if it has yet to be looked up. */
export function storedName({ id, name, isUnnamed }: Person): string {
  return isUnnamed ? id : name;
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

  private constructor(names: Map<Address, string>) {
    this.names = names;
  }

  /** `texts` are addresses, or hold some. */
  static async find({ db, adapters }: NameSources, texts: (string | null | undefined)[]): Promise<Names> {
    const people = [...new Set(texts.flatMap((text) => addressesIn(text ?? "")))];
    if (people.length === 0) return new Names(new Map());
    const [names, colleagues, tokens] = await Promise.all([
      namesOfAskers(db, people),
      listColleagues(db),
      people.some((person) => splitAddress(person).platform === TOKEN) ? listTokens(db) : [],
    ]);
    for (const { id, name } of colleagues) names.set(id, name);
    for (const { id, name } of tokens) names.set(`${TOKEN}:${id}`, name);
    for (const person of people) {
      const name = nameInAddress(person);
      if (name) names.set(person, name);
    }
    const unknown = people.filter((person) => !names.has(person)).slice(0, MOST_ASKED);
    for (const [person, name] of await namesOf(adapters, unknown)) names.set(person, name);
    return new Names(names);
  }

  /** A name, or any other text that is no address, stays as it is. */
  of(person: string, otherwise = "Someone"): string {
    return truncate(this.inPlaceOfAddresses(person, otherwise), NAME_LENGTH);
  }

  ofAll(people: Person[]): string {
    return people.map((person) => this.of(storedName(person))).join(" and ");
  }

  ofOwner({ name }: Pick<Owner, "name">): string {
    return this.of(name, "A colleague");
  }

  inPlaceOfAddresses(text: string, otherwise = "someone"): string {
    return text.replace(ADDRESS, (person) => this.names.get(person) ?? otherwise);
  }
}
