import { onTestFinished, vi } from "vitest";
import { withClient } from "../../src/infra/postgres/database.ts";
import { migrate } from "../../src/infra/postgres/migrate.ts";
import { testDatabase } from "./databases.ts";

// Postgres finds these before its own functions, so the tables' defaults are made with them too.
const MOVED_FUNCTIONS = ["now", "clock_timestamp"].map(
  (
    name,
  ) => `create function moved.${name}() returns timestamptz language sql ${name === "now" ? "stable" : "volatile"}
    return pg_catalog.${name}() + (select ahead from moved.clock)`,
);

/** An empty database, and a clock that it shares with this process. The clock keeps running from wherever it is set. */
export async function databaseWithClock() {
  const database = await testDatabase({ template: "template0" });
  await withClient(database.url, (client) =>
    client.query(
      `create schema moved; create table moved.clock as select interval '0' as ahead; ${MOVED_FUNCTIONS.join(";")};
       alter database ${client.database} set search_path = public, moved, pg_catalog`,
    ),
  );
  await migrate(database.url, database.db);

  const RealDate = Date;
  let aheadMs = 0;
  const now = () => RealDate.now() + aheadMs;
  vi.stubGlobal(
    "Date",
    new Proxy(RealDate, {
      construct: (_, args, target) => Reflect.construct(RealDate, args.length > 0 ? args : [now()], target),
      get: (_, key) => (key === "now" ? now : RealDate[key]),
    }),
  );
  onTestFinished(() => void vi.unstubAllGlobals());

  async function setClock(time) {
    aheadMs = new RealDate(time).getTime() - RealDate.now();
    await database.rows("update moved.clock set ahead = $1 * interval '1 ms'", [aheadMs]);
  }
  return { database, setClock };
}
