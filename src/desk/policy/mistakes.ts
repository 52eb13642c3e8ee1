import type { Address } from "../../domain/people.ts";
import { say } from "../../domain/reply.ts";
import { lockKey, maybeOne, one, type Sql, type Transaction } from "../../infra/postgres/database.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { staffPost } from "../../messaging/outbox/staff-posts.ts";

// Every process reads the policy file for itself. These rows let them tell triage once between them.

const LOCK = "policy mistakes";
const KEPT = "The policy file has a mistake, so I'm keeping the policy that I had.";
const MENDED = "The policy file is mended, and its changes are now in force.";

export interface Mistake {
  /** The same in every process that reads the same save. */
  fingerprint: string;
  problem: string;
}

export interface Triage {
  outbox: Outbox;
  channel: Address | null;
}

/** The latest mistake that a running service has found, unless it has been mended. */
export async function unmendedMistake(sql: Sql): Promise<string | null> {
  const found = await maybeOne<{ problem: string }>(
    sql,
    "select problem from policy_mistakes where mended_at is null order by found_at desc limit 1",
  );
  return found && `the running service keeps its old policy: ${found.problem}`;
}

/**
 * `soundAt` is what `noteMended` last gave this process. A mistake that was mended after that has not been made
 * again: this process's copy of the file is only behind the others'.
 */
export async function noteMistake(
  tx: Transaction,
  { outbox, channel }: Triage,
  { fingerprint, problem }: Mistake,
  soundAt: string | null,
): Promise<void> {
  await lockKey(tx, LOCK);
  const { rowCount: isNews } = await tx.query(
    `insert into policy_mistakes as known (fingerprint, problem) values ($1, $2)
     on conflict (fingerprint) do update set problem = $2, found_at = excluded.found_at, mended_at = null
     where known.mended_at <= $3::timestamptz`,
    [fingerprint, problem, soundAt],
  );
  if (!isNews || !channel) return;
  const withheld = [say(`${KEPT} “deskhand doctor” names it.`)];
  await outbox.post(tx, staffPost(channel, "alert", [say(`${KEPT}\n${problem}`)], withheld));
}

/** Closes these mistakes, or with null all of them. Returns the database's time, as text to keep its microseconds. */
export async function noteMended(
  tx: Transaction,
  { outbox, channel }: Triage,
  fingerprints: string[] | null,
): Promise<string> {
  await lockKey(tx, LOCK);
  await tx.query("delete from policy_mistakes where mended_at < now() - interval '1 day'");
  const { rowCount: mended } = await tx.query(
    `update policy_mistakes set mended_at = clock_timestamp()
     where mended_at is null and ($1::text[] is null or fingerprint = any($1))`,
    [fingerprints],
  );
  if (mended && channel && (await unmendedMistake(tx)) === null)
    await outbox.post(tx, staffPost(channel, "alert", [say(MENDED)], [say(MENDED)]));
  return (await one<{ at: string }>(tx, "select to_json(clock_timestamp()) as at")).at;
}
