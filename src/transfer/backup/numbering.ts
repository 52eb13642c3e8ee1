import type { Sql } from "../../infra/postgres/database.ts";
import { SECOND_MS } from "../../infra/time.ts";
import { describeSequences, setSequence } from "./catalogue.ts";

// The lost database went on giving out numbers after its backup, and nothing says how many. People, buttons and other
// systems still hold them, so a restore skips more than it can have given. The gap grows with the backup's age, which
// also takes a second restore of one backup past the numbers that the first gave out.

interface Allowance {
  /** Skipped however young the backup is. */
  atOnce: number;
  /** For each second of its age. */
  steady: number;
  /** For the square root of those seconds: a rush can last for minutes, but not for weeks. */
  rush: number;
}

/** Small enough to type. */
const USUAL: Allowance = { atOnce: 10_000, steady: 2, rush: 500 };
const FOR_EVERY_MESSAGE: Allowance = { atOnce: 1_000_000, steady: 200, rush: 50_000 };

const ALLOWANCES: Record<string, Allowance> = {
  // They come by the file, and a site's token that named the wrong one would show a stranger's records.
  customers: { atOnce: 200_000, steady: 2, rush: 10_000 },
  inbox: FOR_EVERY_MESSAGE,
  outbox: FOR_EVERY_MESSAGE,
  audit_log: FOR_EVERY_MESSAGE,
  ticket_events: FOR_EVERY_MESSAGE,
};

export function gapFor(table: string, ageMs: number): number {
  const { atOnce, steady, rush } = ALLOWANCES[table] ?? USUAL;
  const seconds = Math.max(ageMs, 0) / SECOND_MS;
  return Math.ceil(atOnce + steady * seconds + rush * Math.sqrt(seconds));
}

export interface Numbering {
  /** By table. */
  next: Record<string, bigint>;
  /** The tables whose column had no room for the whole gap. */
  cramped: string[];
}

/** Moves every sequence past what the lost database may have given out, and `extra` further. */
export async function skipNumbers(sql: Sql, backedUpAt: Date, extra: number): Promise<Numbering> {
  const ageMs = Date.now() - backedUpAt.getTime();
  const numbering: Numbering = { next: {}, cramped: [] };
  for (const { name, table, last, most } of await describeSequences(sql)) {
    const wanted = BigInt(gapFor(table, ageMs) + extra);
    // The other half is for the work to come.
    const room = (BigInt(most) - BigInt(last)) / 2n;
    const skippedTo = BigInt(last) + (wanted < room ? wanted : room);
    await setSequence(sql, name, String(skippedTo));
    numbering.next[table] = skippedTo + 1n;
    if (wanted > room) numbering.cramped.push(table);
  }
  return numbering;
}
