import type { Page } from "../../domain/tools.ts";
import type { Sql } from "./database.ts";

export const DEFAULT_LIMIT = 50;
export const MAX_LIMIT = 200;
/** Counting further would make a look-up slower the more records there are. */
const MOST_COUNTED = 5000;

export interface Paging {
  limit?: number | undefined;
  offset?: number | undefined;
}

/** SQL conditions and their values. Each `?` in a condition stands for its one value. */
export class Conditions {
  readonly values: unknown[] = [];
  private readonly conditions: string[] = ["true"];

  always(condition: string): this {
    this.conditions.push(`(${condition})`);
    return this;
  }

  /** Does nothing when the value is undefined, so that optional filters can be chained. */
  add(condition: string, value: unknown): this {
    if (value === undefined) return this;
    this.values.push(value);
    return this.always(condition.replaceAll("?", () => `$${this.values.length}`));
  }

  toString(): string {
    return this.conditions.join(" and ");
  }
}

export interface Listing {
  columns: string;
  from: string;
  where: Conditions;
  orderBy: string;
  /** It reads one customer's rows, which one plan suits whoever that is. */
  isNarrow?: boolean;
}

export async function listPage<Row extends object>(
  sql: Sql,
  listing: Listing,
  paging: Paging,
): Promise<Page<Row>> {
  const { columns, from, where, orderBy } = listing;
  const limit = Math.min(paging.limit ?? DEFAULT_LIMIT, MAX_LIMIT);
  const offset = paging.offset ?? 0;
  const { values } = where;
  const text = `select ${columns} from ${from} where ${where} order by ${orderBy} limit ${limit} offset ${offset}`;
  const { rows } = await (listing.isNarrow ? sql.query<Row>(text, values) : sql.query<Row>({ text, values }));
  const mostCounted = offset + MOST_COUNTED;
  const count = `select count(*)::int as total from (select from ${from} where ${where} limit ${mostCounted + 1}) counted`;
  const isAll = offset === 0 && rows.length < limit;
  const counted = isAll
    ? rows.length
    : ((await sql.query<{ total: number }>({ text: count, values })).rows[0]?.total ?? 0);
  const truncated = offset + rows.length < counted;
  return {
    data: rows,
    total: Math.min(counted, mostCounted),
    ...(counted > mostCounted && { more_than_total: true }),
    truncated,
    next_offset: truncated ? offset + rows.length : null,
  };
}
