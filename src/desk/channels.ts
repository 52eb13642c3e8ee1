import type { Place } from "../domain/message.ts";
import { channelOf } from "../domain/message.ts";
import type { Mode } from "../domain/modes.ts";
import type { Address } from "../domain/people.ts";
import { lockKey, maybeOne, one, type Sql, type Transaction } from "../infra/postgres/database.ts";
import { isStaffChannel, type Roster } from "../people/roster.ts";
import { type AuditEntry, audit } from "../tools/audit.ts";

/** In place of an address, for the mode of linked channels that have none of their own. */
const ALL_LINKED = "*";

export interface ChannelState {
  mode: Mode;
  /** Of the whole bot. */
  paused: boolean;
  /** To a customer. */
  isLinked: boolean;
}

/** A channel with no mode of its own is in `mention` until it is linked, and then in the last mode set for all, or `auto`. */
export function channelState(sql: Sql, channel: Address, { isDirect = false } = {}): Promise<ChannelState> {
  return one<ChannelState>(
    sql,
    `select coalesce((select mode from channel_modes where address = $1),
                     (select mode from channel_modes, linked_addresses l where channel_modes.address = $2 and l.address = $1),
                     (select 'auto' from linked_addresses where address = $1), 'mention') as mode,
            exists (select from pause) as paused,
            exists (select from linked_addresses where address = $1) as "isLinked"`,
    // A direct chat can have the address of its person, who may be linked.
    [channel, isDirect ? null : ALL_LINKED],
  );
}

export function placeState(sql: Sql, place: Place): Promise<ChannelState> {
  return channelState(sql, channelOf(place), { isDirect: place.kind === "direct" });
}

async function storeMode(sql: Sql, channels: Address[], mode: Mode, followsAll: boolean): Promise<void> {
  await sql.query(
    `insert into channel_modes (address, mode, follows_all) select unnest($1::text[]), $2, $3
     on conflict (address) do update set mode = excluded.mode, follows_all = excluded.follows_all`,
    [channels, mode, followsAll],
  );
}

export async function setMode(
  sql: Sql,
  channel: Address,
  mode: Mode,
  actor: AuditEntry["actor"],
): Promise<void> {
  await storeMode(sql, [channel], mode, false);
  await audit(sql, { actor, action: `mode_${mode}`, subject: channel });
}

async function addresses(sql: Sql, query: string, values: string[] = []): Promise<Address[]> {
  return (await sql.query<{ address: Address }>(query, values)).rows.map((row) => row.address);
}

export interface Everywhere {
  roster: Roster;
  withOutsiders: Address[];
  /** People are linked too. */
  isChannel(linked: Address): boolean;
}

/**
 * Sets the mode of every channel that faces customers, and of those that are linked later. Returns the channels.
 * They are the linked ones, those where the bot listens unasked or that were set this way before, and `withOutsiders`.
 * Any other may be internal, where `auto` and `draft` would answer and store colleagues' talk.
 */
export async function setModeEverywhere(
  tx: Transaction,
  mode: Mode,
  actor: AuditEntry["actor"],
  { roster, withOutsiders, isChannel }: Everywhere,
): Promise<Address[]> {
  await lockKey(tx, "the mode of all channels");
  const linked = (await addresses(tx, "select address from linked_addresses")).filter(isChannel);
  const listening = await addresses(
    tx,
    "select address from channel_modes where address <> $1 and (follows_all or mode in ('auto', 'draft'))",
    [ALL_LINKED],
  );
  // A staff channel that is also linked would change with the others, unless it has a mode of its own.
  for (const channel of linked.filter((one) => isStaffChannel(roster, one)))
    await storeMode(tx, [channel], (await channelState(tx, channel)).mode, false);

  const channels = [...new Set([...linked, ...listening, ...withOutsiders])].filter(
    (channel) => !isStaffChannel(roster, channel),
  );
  const isLinked = new Set(linked);
  // With no mode of its own, a channel goes back to `mention` when its link is removed.
  await tx.query("delete from channel_modes where address = any($1)", [channels]);
  await storeMode(tx, [ALL_LINKED, ...channels.filter((channel) => !isLinked.has(channel))], mode, true);
  await audit(tx, {
    actor,
    action: `mode_${mode}`,
    subject: "all channels",
    args: { channels: channels.length },
  });
  return channels;
}

export function channelsWithModes(sql: Sql): Promise<Address[]> {
  return addresses(sql, "select address from channel_modes where address <> $1", [ALL_LINKED]);
}

export interface Pause {
  since: Date;
  /** Null for the command line. */
  by: string | null;
}

/** Null while the bot is answering. */
export function readPause(sql: Sql): Promise<Pause | null> {
  return maybeOne<Pause>(sql, 'select since, paused_by as "by" from pause', []);
}

/** Returns what to tell whoever threw the switch. */
export async function setPaused(sql: Sql, paused: boolean, actor: AuditEntry["actor"]): Promise<string> {
  const name = typeof actor === "string" ? null : actor.name;
  if (paused) await sql.query("insert into pause (paused_by) values ($1) on conflict do nothing", [name]);
  else await sql.query("delete from pause");
  await audit(sql, { actor, action: paused ? "pause" : "resume" });
  return paused
    ? "Paused: only staff are answered, and everyone else's requests go to triage."
    : "Resumed: the bot is answering again.";
}
