import { readOwner } from "../customers/owner.ts";
import { TERMINAL } from "../domain/adapter.ts";
import { Refused } from "../domain/errors.ts";
import type { Address, Person } from "../domain/people.ts";
import { splitAddress } from "../domain/people.ts";
import { truncate } from "../domain/text.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { Owner } from "../tickets/ticket.ts";

// The staff whom the chat platforms have named or who use the console, and who of them is away.

/** No platform says when someone who uses only the console has left. */
const HAS_LEFT = "in_console_at < now() - interval '90 days' and coalesce(away_until < now(), true)";

export interface Colleague {
  id: Address;
  name: string;
  email: string | null;
  /** They are given tickets in turn, or by their load. */
  takesTickets: boolean;
  isAway: boolean;
  /** Null unless they are away and have said until when. */
  backAt: Date | null;
}

export type FoundColleague = Pick<Colleague, "id" | "name" | "email" | "takesTickets">;

/** Whoever was given a ticket longest ago comes first. */
export async function listColleagues(sql: Sql): Promise<Colleague[]> {
  const { rows } = await sql.query<Colleague>(
    `select address as id, name, email, takes_tickets as "takesTickets", coalesce(away_until > now(), false) as "isAway",
            case when away_until > now() and isfinite(away_until) then away_until end as "backAt"
     from colleagues where (${HAS_LEFT}) is not true order by assigned_at nulls first, address`,
    [],
  );
  return rows;
}

export async function saveColleagues(sql: Sql, found: FoundColleague[]): Promise<void> {
  await sql.query(
    `insert into colleagues (address, name, email, takes_tickets)
     select * from jsonb_to_recordset($1) as found (id text, name text, email text, "takesTickets" boolean)
     on conflict (address) do update set name = excluded.name, email = excluded.email, takes_tickets = excluded.takes_tickets`,
    [JSON.stringify(found)],
  );
}

/** Their link came from the command line, so no platform knows them. */
export function usesOnlyConsole(id: Address): boolean {
  return splitAddress(id).platform === TERMINAL;
}

/** Lets colleagues give tickets to someone who uses only the console. It writes at most once a day. */
export async function noteInConsole(sql: Sql, { id, name }: Person): Promise<void> {
  if (!usesOnlyConsole(id)) return;
  const isNoted = "select from colleagues where address = $1 and in_console_at > now() - interval '1 day'";
  if ((await sql.query(isNoted, [id])).rowCount) return;
  await sql.query(
    `insert into colleagues (address, name, in_console_at) values ($1, $2, now())
     on conflict (address) do update set name = excluded.name, in_console_at = now()`,
    [id, name],
  );
}

/** Forgets the rest of a platform's colleagues, but not that one of them is away. */
export async function keepOnlyColleagues(sql: Sql, platform: string, kept: Address[]): Promise<void> {
  await sql.query(
    "delete from colleagues where starts_with(address, $1 || ':') and address <> all($2) and coalesce(away_until < now(), true)",
    [platform, kept],
  );
}

/** `until` is null for someone who is back. */
export async function setAway(
  sql: Sql,
  { id, name }: Pick<Person, "id" | "name">,
  until: Date | "infinity" | null,
): Promise<void> {
  await sql.query(
    `insert into colleagues (address, name, away_until) values ($1, $2, $3)
     on conflict (address) do update set away_until = excluded.away_until`,
    [id, name, until],
  );
}

export async function markAssigned(sql: Sql, id: Address): Promise<void> {
  await sql.query("update colleagues set assigned_at = clock_timestamp() where address = $1", [id]);
}

function nameWords(text: string): string[] {
  return (
    text
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** Those whom this means: by a chat id or an email address, else by a whole name, else by part of one. */
export function colleaguesCalled<One extends FoundColleague>(colleagues: One[], written: string): One[] {
  const typed = (readOwner(written).id ?? written).trim().replace(/^@/, "").toLowerCase();
  const byId = colleagues.filter(({ id, email }) =>
    [id, splitAddress(id).id, email].some((one) => one?.toLowerCase() === typed),
  );
  if (byId.length > 0) return byId;
  const [local = "", domain] = typed.split("@");
  const words = nameWords(local);
  if (words.length === 0) return [];
  const byName = colleagues.filter(({ name }) => nameWords(name).join(" ") === words.join(" "));
  // A platform may keep addresses from us, but "eli.ross@" still names Eli Ross.
  if (domain !== undefined) return byName.filter(({ email }) => email === null);
  return byName.length > 0
    ? byName
    : colleagues.filter(({ name }) => words.every((word) => nameWords(name).includes(word)));
}

const NAMES_LISTED = 12;

/** It never guesses between two people. One name on two platforms is taken for one person, on the asker's platform. */
function requireColleague<One extends FoundColleague>(
  colleagues: One[],
  written: string,
  asker: Address,
): One {
  const called = colleaguesCalled(colleagues, written);
  const isOnePerson = new Set(called.map(({ name }) => name)).size === 1;
  const nearby = called.filter(({ id }) => splitAddress(id).platform === splitAddress(asker).platform);
  const [only, ...others] = isOnePerson && nearby.length > 0 ? nearby : called;
  if (only && others.length === 0) return only;
  const names = (people: One[]): string =>
    [...new Set(people.map(({ name }) => name))].sort().slice(0, NAMES_LISTED).join(", ");
  if (only)
    throw new Refused(
      `More than one colleague is called “${written}”, so I've changed nothing: ${names(called)}. Mention the one you mean.`,
    );
  const known = colleagues.length > 0 ? ` The staff I know include ${names(colleagues)}.` : "";
  throw new Refused(
    `I know no member of staff called “${truncate(written, 80)}”, so I've changed nothing.${known}`,
  );
}

export async function awayAmong(sql: Sql, people: Address[]): Promise<Address[]> {
  const query = "select address from colleagues where address = any($1) and away_until > now()";
  return (await sql.query<{ address: Address }>(query, [people])).rows.map(({ address }) => address);
}

/** The colleague whom a command names, by a mention or in words. */
export async function colleagueNamed(
  sql: Sql,
  written: string,
  mentions: Address[],
  asker: Person,
): Promise<Owner> {
  if (/^(?:me|myself)$/i.test(written)) return { id: asker.id, name: asker.name };
  const colleagues = await listColleagues(sql);
  const [mention] = mentions.length === 1 && /^@[^\s]+(?: \p{Lu}\S*)*$/u.test(written) ? mentions : [];
  const mentioned = colleagues.find(({ id }) => id === mention);
  if (mention && !mentioned && colleaguesCalled(colleagues, written).length === 0)
    throw new Refused("The person you mention is not listed as staff, so I've changed nothing.");
  const { id, name } = mentioned ?? requireColleague(colleagues, written, asker.id);
  return { id, name };
}
