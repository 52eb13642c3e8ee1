import type { Address } from "../../domain/people.ts";
import { maybeOne, type Sql } from "../../infra/postgres/database.ts";

export interface ChannelFacts {
  name: string | null;
  /** Null until that is known. */
  isShared: boolean | null;
  /** Nothing can be posted there. */
  isClosed: boolean;
  movedTo: Address | null;
}

export const NOTHING_KNOWN: ChannelFacts = { name: null, isShared: null, isClosed: false, movedTo: null };

export function factsOf(sql: Sql, channel: Address): Promise<(ChannelFacts & { changedAt: Date }) | null> {
  return maybeOne(
    sql,
    `select name, is_shared as "isShared", is_closed as "isClosed", moved_to as "movedTo", changed_at as "changedAt"
     from channels where address = $1`,
    [channel],
  );
}

export async function saveFacts(sql: Sql, channel: Address, facts: ChannelFacts): Promise<void> {
  await sql.query(
    `insert into channels (address, name, is_shared, is_closed, moved_to) values ($1, $2, $3, $4, $5)
     on conflict (address) do update set name = $2, is_shared = $3, is_closed = $4, moved_to = $5, changed_at = now()`,
    [channel, facts.name, facts.isShared, facts.isClosed, facts.movedTo],
  );
}

/** For staff to read: its name where that is known. */
export async function nameOfChannel(sql: Sql, channel: Address): Promise<string> {
  const name = (await factsOf(sql, channel))?.name;
  return name ? `#${name}` : channel;
}
