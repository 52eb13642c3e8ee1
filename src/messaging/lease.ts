import type { Sql } from "../infra/postgres/database.ts";
import { type Repeating, repeat, SECOND_MS } from "../infra/time.ts";

export const LEASE_MS = 10 * SECOND_MS;

/** The sole right to work on a row. It is renewed while its holder lives; `fence` tells holders apart. */
export class Lease {
  readonly id: string;
  readonly fence: number;
  private readonly sql: Sql;
  private readonly table: "conversations" | "outbox";
  private readonly renewal: Repeating;

  constructor(sql: Sql, table: Lease["table"], row: { id: string; fence: number }, lengthMs: number) {
    this.sql = sql;
    this.table = table;
    this.id = row.id;
    this.fence = row.fence;
    // A renewal that fails is tried again; if none gets through, the fence stops our writes.
    this.renewal = repeat(
      lengthMs / 4,
      () => this.keepOthersOutFor(lengthMs),
      () => {},
    );
  }

  /** For a row that is finished, or whose lease has ended in another way. */
  stopRenewing(): Promise<void> {
    return this.renewal.stop();
  }

  /** Lets the next worker in, after `pauseMs`. */
  async release(pauseMs = 0): Promise<void> {
    await this.stopRenewing();
    await this.keepOthersOutFor(pauseMs);
  }

  private async keepOthersOutFor(ms: number): Promise<void> {
    await this.sql.query(
      // A row that is free must stay so if the clock is set back.
      `update ${this.table} set busy_until = case when $3::float = 0 then '-infinity' else now() + $3 * interval '1 ms' end
       where id = $1 and fence = $2`,
      [this.id, this.fence, ms],
    );
  }
}
