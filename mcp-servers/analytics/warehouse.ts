import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import type { Prices, Rows, TableSummary } from "../../src/domain/analytics.ts";
import { Refused } from "../../src/domain/errors.ts";
import { errorText } from "../../src/domain/text.ts";
import { MOST_REPORTS } from "../../src/infra/postgres/budget.ts";
import { type Database, withClient } from "../../src/infra/postgres/database.ts";
import { remedyFor } from "../../src/infra/postgres/failures.ts";
import { type ReadLimits, readUntrusted } from "../../src/infra/postgres/read-only.ts";
import { MINUTE_MS, SECOND_MS } from "../../src/infra/time.ts";
import type { Hours } from "../../src/tickets/hours.ts";
import { storeBusinessHours } from "./business-hours.ts";
import { refusalOf } from "./guard.ts";
import { readerUrl, withoutLogin } from "./login.ts";
import { storePrices } from "./prices.ts";

const MOST_WAITING = 4;
const LIMITS: ReadLimits = { timeMs: 10 * SECOND_MS, rows: 5000, bytes: 5_000_000 };

export interface WarehouseOptions {
  db: Database;
  ownUrl: string;
  /** Another Postgres to query, in place of the reporting views. */
  otherUrl: string | undefined;
  /** Each takes a connection. */
  queriesAtOnce?: number;
  hours: Hours;
  prices?: Prices;
  limits?: ReadLimits;
}

export interface Table extends TableSummary {
  columns: { name: string; type: string; description: string | null }[];
}

interface Catalogue {
  url: string;
  tables: Table[];
  volatile: Set<string>;
}

const TABLES = `
  select case when nspname in ('public', 'reporting') then '' else quote_ident(nspname) || '.' end || quote_ident(relname) as name,
         obj_description(c.oid, 'pg_class') as description,
         (select json_agg(json_build_object('name', quote_ident(attname), 'type', format_type(atttypid, null), 'description',
                   coalesce(col_description(c.oid, attnum), (select 'Joins ' || confrelid::regclass from pg_constraint
                     where conrelid = c.oid and contype = 'f' and conkey = array[attnum] limit 1))) order by attnum)
          from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped) as columns
  from pg_class c join pg_namespace n on n.oid = relnamespace
  where relkind in ('r', 'v', 'm', 'p', 'f') and not relispartition and relnatts > 0 and nspname !~ '^pg_|^information_schema$'
    and has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select')
  order by 1`;

function readCatalogue(url: string): Promise<Catalogue> {
  return withClient(url, async (client) => {
    const { rows: tables } = await client.query<Table>(TABLES);
    const { rows } = await client.query<{ name: string }>(
      "select distinct proname as name from pg_proc where provolatile = 'v'",
    );
    return { url, tables, volatile: new Set(rows.map(({ name }) => name)) };
  });
}

/** The database that staff's questions are put to. Its queries share no connection with the rest of Deskhand. */
export class Warehouse {
  private readonly options: WarehouseOptions;
  private readonly inTurn: LimitFunction;
  private readonly known = new LRUCache<"catalogue", Catalogue>({
    max: 1,
    ttl: 5 * MINUTE_MS,
    fetchMethod: () => this.inTurn(() => this.connect()),
  });

  constructor(options: WarehouseOptions) {
    this.options = options;
    this.inTurn = pLimit(options.queriesAtOnce ?? MOST_REPORTS);
  }

  async tables(): Promise<Table[]> {
    return (await this.known.forceFetch("catalogue")).tables;
  }

  async query(sql: string, planOnly: boolean): Promise<Rows> {
    const { url, volatile } = await this.known.forceFetch("catalogue");
    const refusal = await refusalOf(sql, volatile);
    if (refusal) throw new Refused(`Refused: ${refusal}.`);
    if (!this.options.otherUrl) await this.storePolicy();
    return this.read(url, sql, planOnly);
  }

  /** For SQL that our own code wrote. It is always about our own data, and needs no other login. */
  async report(sql: string): Promise<Rows> {
    await this.storePolicy();
    return this.read(this.options.ownUrl, sql, false);
  }

  /** A worker stores these too, but a command may run with none. */
  private async storePolicy(): Promise<void> {
    const { db, hours, prices } = this.options;
    await storeBusinessHours(db, hours);
    if (prices) await storePrices(db, prices);
  }

  private read(url: string, sql: string, planOnly: boolean): Promise<Rows> {
    const { hours, limits = LIMITS } = this.options;
    if (this.inTurn.pendingCount >= MOST_WAITING)
      throw new Refused("Too many queries are running. Try again in a moment.");
    return this.inTurn(readUntrusted, url, sql, { limits, timeZone: hours.zone, planOnly }).catch(
      (error: { code?: string; hint?: string }) => {
        const why =
          error.code === "57014"
            ? `Stopped: it ran past the limit of ${limits.timeMs / SECOND_MS} s`
            : errorText(error);
        throw new Refused([`${why}.`, error.hint].filter(Boolean).join(" "));
      },
    );
  }

  private async connect(): Promise<Catalogue> {
    const { db, ownUrl, otherUrl } = this.options;
    try {
      return await readCatalogue(otherUrl ?? (await readerUrl(db, ownUrl)));
    } catch (error) {
      if (!otherUrl) throw withoutLogin(error);
      const why = `Cannot read ANALYTICS_DATABASE_URL: ${errorText(error)}.`;
      throw new Refused([why, remedyFor(error)].filter(Boolean).join(" "));
    }
  }
}
