import type { Mode } from "../domain/modes.ts";
import type { Address } from "../domain/people.ts";
import { one, type Sql } from "../infra/postgres/database.ts";
import { type AuditEntry, audit } from "../tools/audit.ts";

export interface ChannelState {
  mode: Mode;
  /** Of the whole bot. */
  paused: boolean;
}

/** A channel with no mode of its own is `auto` once it is linked to a customer, and `mention` until then. */
export function channelState(sql: Sql, channel: Address): Promise<ChannelState> {
  return one<ChannelState>(
    sql,
    `select coalesce((select mode from channel_modes where address = $1),
                     (select 'auto' from linked_addresses where address = $1), 'mention') as mode,
            exists (select from pause) as paused`,
    [channel],
  );
}

export async function setMode(
  sql: Sql,
  channel: Address,
  mode: Mode,
  actor: AuditEntry["actor"],
): Promise<void> {
  await sql.query(
    "insert into channel_modes values ($1, $2) on conflict (address) do update set mode = excluded.mode",
    [channel, mode],
  );
  await audit(sql, { actor, action: `mode_${mode}`, subject: channel });
}

export async function channelsWithModes(sql: Sql): Promise<Address[]> {
  return (await sql.query<{ address: Address }>("select address from channel_modes")).rows.map(
    (row) => row.address,
  );
}

/** Returns what to tell whoever threw the switch. */
export async function setPaused(sql: Sql, paused: boolean, actor: AuditEntry["actor"]): Promise<string> {
  await sql.query(paused ? "insert into pause default values on conflict do nothing" : "delete from pause");
  await audit(sql, { actor, action: paused ? "pause" : "resume" });
  return paused
    ? "Paused: only staff are answered, and everyone else's requests go to triage."
    : "Resumed: the bot is answering again.";
}
