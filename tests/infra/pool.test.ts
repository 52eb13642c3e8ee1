import { expect, test } from "vitest";
import { mayShareConnection } from "../../src/infra/postgres/pool.ts";
import { testDatabase, until } from "../support/servers.ts";

test.each([
  ["select name from customers where id = $1", true],
  ["\n  SELECT name FROM customers WHERE id = $1", true],
  ["select from customers for update", false],
  ["select from customers\n  FOR NO KEY\n  UPDATE", false],
  ["select from customers for share", false],
  ["select from customers for key share", false],
  ["select pg_advisory_xact_lock($1)", false],
  ["select pg_sleep($1)", false],
  ["select set_config('timezone', $1, false)", false],
  ["with gone as (delete from customers returning id) select id from gone", false],
  ["update customers set name = $1", false],
])("%j may share a connection: %s", (text, mayShare) => {
  expect(mayShareConnection(text)).toBe(mayShare);
});

test("reads that come together share a connection, fail alone, and give it back", async () => {
  const { db } = await testDatabase();
  const text = "select pg_backend_pid() as pid, 1 / $1::int";
  const [first, failed, last] = await Promise.allSettled(
    [1, 0, 1].map((divisor) => db.query(text, [divisor])),
  );
  expect(failed.reason.message).toBe("division by zero");
  expect(last.value.rows[0].pid).toBe(first.value.rows[0].pid);
  await until(() => db.idleCount === db.totalCount);
});

test("a read that waits for a lock holds up no other", async () => {
  const { db } = await testDatabase();
  const holder = await db.connect();
  await holder.query("begin; select from customers where id = 5 for update");
  const waiting = db.query("select id from customers where id = $1 for share", [5]);
  const { rows } = await db.query("select id from customers where id = $1", [5]);
  expect(rows).toEqual([{ id: 5 }]);
  await holder.query("rollback");
  holder.release();
  expect((await waiting).rows).toEqual(rows);
});
