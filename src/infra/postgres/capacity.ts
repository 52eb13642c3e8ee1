import type pg from "pg";
import { SetupError } from "../../domain/errors.ts";
import { SECOND_MS } from "../time.ts";
import { type Budget, describeFewest, fewestConnections } from "./budget.ts";
import { openConnection } from "./connection.ts";
import { type Database, one, type Sql } from "./database.ts";
import { cannotConnect, HOSTING_PAGE, isOutOfConnections } from "./failures.ts";

/** Under the time for which other processes wait for a connection, since the count may take a pooler's last ones. */
const POOLER_PATIENCE_MS = 3 * SECOND_MS;

interface Capacity {
  /** Whose limit it is. */
  limit: string;
  allowed: number;
  /** Not held by another process. */
  free: number;
}

/** The limits of Postgres itself, tightest first. A superuser is bound only by the first. */
const SERVER_LIMITS = `
  with me as (select oid, rolsuper, rolconnlimit from pg_roles where rolname = session_user),
  clients as (select usesysid, datname from pg_stat_activity where datid is not null and usesysid is not null)
  select "limit", allowed, allowed - used::int as free from (
    select 'The server''s max_connections' as "limit", (select count(*) from clients) as used,
           current_setting('max_connections')::int - case when rolsuper then 0 else
             current_setting('superuser_reserved_connections')::int
             + coalesce(current_setting('reserved_connections', true)::int, 0) end as allowed
    from me
    union all
    select 'The role''s CONNECTION LIMIT', (select count(*) from clients where usesysid = me.oid), rolconnlimit
    from me where not rolsuper and rolconnlimit >= 0
    union all
    select 'The database''s CONNECTION LIMIT', (select count(*) from clients where datname = current_database()), datconnlimit
    from me, pg_database where not rolsuper and datconnlimit >= 0 and datname = current_database()
  ) limits order by allowed`;

async function connectionsOfThisLogin(sql: Sql): Promise<number> {
  const query =
    "select count(*)::int from pg_stat_activity where usename = session_user and datname = current_database()";
  return (await one<{ count: number }>(sql, query)).count;
}

/**
 * A pooler does not tell its size. So this takes connections until it has `wanted.free`, and Postgres sees
 * `wanted.allowed` from this login, counting those of other processes; or until the pooler has no more.
 */
async function countPooler(
  url: string,
  first: pg.Client,
  wanted: Omit<Capacity, "limit">,
  patienceMs: number,
): Promise<Capacity> {
  const others: pg.Client[] = [];
  const found = { limit: "The pooler", allowed: await connectionsOfThisLogin(first), free: 1 };
  try {
    while (found.free < wanted.free || found.allowed < wanted.allowed) {
      others.push((await openConnection(url, patienceMs)).client);
      found.free++;
      found.allowed = Math.max(found.free, await connectionsOfThisLogin(first));
    }
  } catch (error) {
    if (!isOutOfConnections(error)) throw error;
    found.allowed = await connectionsOfThisLogin(first);
  } finally {
    await Promise.all(others.map((client) => client.end()));
  }
  return found;
}

function refuseIfTooSmall({ limit, allowed }: Capacity, budget: Budget, warn?: CapacityCheck["warn"]): void {
  const wanted = budget.DATABASE_CONNECTIONS;
  if (allowed >= wanted) return;
  const canWork = allowed >= fewestConnections(budget);
  const remedy = canWork
    ? `Raise that limit, or set DATABASE_CONNECTIONS so that all processes together take ${allowed} or fewer.`
    : `Raise that limit: a process needs at least ${describeFewest(budget)}.`;
  const problem = `${limit} allows only ${allowed} connections, and this process may take ${wanted}. ${remedy} ${HOSTING_PAGE}`;
  if (!canWork || !warn) throw new SetupError(problem);
  warn(problem);
}

function refuseIfTaken({ limit, allowed, free }: Capacity, needed: number): void {
  if (free >= needed) return;
  throw new SetupError(
    `${limit} allows ${allowed} connections, and others hold so many that this process cannot have the ${needed} more that it needs. ` +
      `Raise that limit, or lower DATABASE_CONNECTIONS in the other processes. ${HOSTING_PAGE}`,
  );
}

export interface CapacityCheck {
  /** The pool of a service that is starting, which needs its fewest connections now. `doctor` may run beside one. */
  startingWith?: Database;
  /**
   * Takes the place of a refusal where less than the budget is allowed, but enough to work. Release 0.1.0 started there.
   * A service that is starting is still refused such a pooler, which would leave its work waiting.
   */
  warn?(problem: string): void;
  patienceMs?: number;
}

/** Refuses a server, or a pooler, that would not give this process the connections of its budget. */
export async function refuseTooFewConnections(
  url: string,
  budget: Budget,
  { startingWith, warn, patienceMs = POOLER_PATIENCE_MS }: CapacityCheck = {},
): Promise<void> {
  const { client, isPooled } = await openConnection(url).catch((error) => {
    throw cannotConnect("DATABASE_URL", error, "Try again.");
  });
  try {
    const { rows: limits } = await client.query<Capacity>(SERVER_LIMITS);
    for (const limit of limits) refuseIfTooSmall(limit, budget, warn);
    const needed = startingWith ? fewestConnections(budget) - startingWith.totalCount : 0;
    if (isPooled) {
      // Postgres counts a pooler's idle connections as taken, so only the pooler can show what is free.
      // It cannot give more than Postgres allows, and is not to blame for that.
      const allowed = Math.min(budget.DATABASE_CONNECTIONS, ...limits.map((limit) => limit.allowed));
      const pooler = await countPooler(url, client, { allowed, free: needed }, patienceMs);
      if (pooler.allowed < allowed) refuseIfTooSmall(pooler, budget, startingWith ? undefined : warn);
      refuseIfTaken(pooler, needed);
    } else {
      // This connection is about to be free too.
      for (const limit of limits) refuseIfTaken({ ...limit, free: limit.free + 1 }, needed);
    }
  } finally {
    await client.end();
  }
}
