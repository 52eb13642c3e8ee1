import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { migrate } from "../../src/infra/postgres/migrate.ts";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../../src/infra/time.ts";
import { audit } from "../../src/tools/audit.ts";
import { listSequences, listTables } from "../../src/transfer/backup/catalogue.ts";
import { writeBackup } from "../../src/transfer/backup/file.ts";
import { gapFor } from "../../src/transfer/backup/numbering.ts";
import { restoreBackup } from "../../src/transfer/backup/restore.ts";
import { backUp, withSnapshot } from "../../src/transfer/backup/snapshot.ts";
import { runCommand } from "../support/command.ts";
import { scratchFolder, silentLog, testDatabase } from "../support/servers.ts";
import { surroundings, terminalWorld } from "../support/world.ts";
import { emptyDatabase, saved } from "./support.ts";

async function contents({ db, rows }) {
  const found = {
    sequences: await listSequences(db),
    constraints: await rows("select conname from pg_constraint order by 1"),
  };
  for (const { name } of await listTables(db))
    found[name] = await rows(`select t::text from ${name} t order by 1`);
  return found;
}

test("a restore brings back every table as it stood when the backup began", async () => {
  const [world, target] = [await terminalWorld(), await emptyDatabase()];
  await world.ask(5, "My export fails with error 500 😀\\.\n\\.\nplease open a ticket");
  for (const { db } of [world, target])
    await db.query(
      'create table "Later" (id serial primary key, bytes bytea, twice int generated always as (id * 2) stored)',
    );
  await world.db.query(`insert into "Later" (bytes) values (convert_to(repeat('é', 300000), 'utf8'))`);
  await world.db.query("insert into customers (name) values (repeat('😀', 300))");
  const before = await contents(world);
  expect(before["langgraph.checkpoints"]).not.toEqual([]);
  const path = join(scratchFolder(), "backup");
  await withSnapshot(world.url, async (backup) => {
    await world.db.query("update tickets set issue = 'written meanwhile'");
    await writeBackup(path, backup);
  });
  expect(statSync(path).mode & 0o777).toBe(0o600);
  await restoreBackup(target.url, path, silentLog);
  const after = await contents(target);
  expect({ ...after, sequences: null }).toEqual({ ...before, sequences: null });
  for (const [name, last] of Object.entries(before.sequences))
    expect(Number(after.sequences[name]), name).toBeGreaterThan(Number(last) + 10_000);
  await expect(target.db.query("delete from audit_log")).rejects.toThrow("append-only");
  await expect(restoreBackup(target.url, path, silentLog)).rejects.toThrow(/holds data.*customers/);
});

test("checking a new database does not keep a backup out of it, and what a user would miss is kept", async () => {
  const policy = { mcpServers: { shop: { command: "no-such-program" } } };
  const [source, target] = [await surroundings({ policy }), await emptyDatabase()];
  const env = { ...source.env, DATABASE_URL: target.url };
  for (const args of [["doctor"], ["status"], ["tools", "call", "list_customers"]])
    await runCommand(args, env);
  for (const [{ db }, token] of [
    [source, "older"],
    [target, "newer"],
  ])
    await db.query(`insert into model_usage values (current_date, 'm', 1, 30, 20, 10);
      insert into adapter_state values ('slack', 'pause:auth.test', '{}');
      insert into plugin_logins (plugin, url_hash, registration, access_token)
      values ('crm', '', '{}', '${token}'), ('${token}', '', '{}', '${token}')`);
  await audit(source.db, { actor: "command line", action: "pause" });
  const path = join(scratchFolder(), "backup");
  await backUp(source.url, path);

  await target.rows("insert into adapter_state values ('teams', 'home', '{}')");
  const before = await contents(target);
  expect(before["public.reporting_login"]).toHaveLength(1);
  expect((await runCommand(["restore", path], env)).stderr).toContain("holds data, in adapter_state. ");
  expect(await contents(target)).toEqual(before);

  await target.rows("delete from adapter_state where key = 'home'");
  expect((await runCommand(["restore", path], env)).stderr).toBe("");
  expect(await target.table("select calls, tokens::int from model_usage")).toEqual([[2, 60]]);
  expect(await target.table("select plugin, access_token from plugin_logins order by 1")).toEqual([
    ["crm", "newer"],
    ["newer", "newer"],
    ["older", "older"],
  ]);
  expect(await target.table("select action from audit_log order by id")).toEqual([
    ["pause"],
    ["list_customers"],
  ]);
});

test("a damaged or newer file changes nothing, nor does an interrupted backup", async () => {
  const [source, target] = [await testDatabase(), await emptyDatabase()];
  const path = join(scratchFolder(), "backup");
  await backUp(source.url, path);
  const bytes = readFileSync(path);
  await expect(backUp(source.url, path, AbortSignal.abort())).rejects.toThrow("Cannot write");
  await expect(backUp(source.url, dirname(path))).rejects.toThrow("not a plain file");
  expect(readdirSync(dirname(path))).toEqual(["backup"]);
  expect(readFileSync(path)).toEqual(bytes);

  const edited = (from, to) => gzipSync(gunzipSync(bytes).toString().replace(from, to));
  const before = await contents(target);
  for (const [content, message] of [
    [bytes.subarray(0, bytes.length / 2), "cut short"],
    [bytes.subarray(0, -4), "cut short"],
    [edited(/null\n$/, ""), "cut short"],
    [edited('"version":1', '"version":2'), "newer Deskhand"],
    [edited('],"tables"', ',"9999_later"],"tables"'), "newer Deskhand"],
    [edited("public.tickets", "public.other"), "public.other"],
    [edited("\\tactive\\t", "\\tasleep\\t"), "Nothing was restored"],
    [edited(/"createdAt":"[^"]*"/, '"createdAt":"lately"'), "first line is incomplete"],
    [edited("\nnull\n", `\n[${"{},".repeat(2_000_000)}{}]\n`), "a line is over"],
    ["name,email\n", "not a file from"],
  ]) {
    await expect(restoreBackup(target.url, saved(content), silentLog)).rejects.toThrow(message);
  }
  expect(await contents(target)).toEqual(before);
});

test("a backup from an older schema is brought up to date", async () => {
  const [old, target] = [await testDatabase({ template: "template0" }), await emptyDatabase()];
  await migrate(old.url, old.db, 2);
  await old.db.query("insert into customers (name) values ('Ada')");
  const path = join(scratchFolder(), "backup");
  expect((await backUp(old.url, path)).migrations).toEqual(["0001_records", "0002_pipeline"]);
  const { numbering } = await restoreBackup(target.url, path, silentLog);
  expect(numbering.next.customers).toBeGreaterThan(200_000);
  await target.db.query("insert into customers (name) values ('Bo')");
  expect(await target.table("select id, name from customers order by id")).toEqual([
    [1, "Ada"],
    [Number(numbering.next.customers), "Bo"],
  ]);
  expect(await target.table("select from pg_database where datname like 'deskhand_restore%'")).toEqual([]);
});

test("the gap in ticket numbers stays short enough to type, and grows with every second", () => {
  const ages = [0, HOUR_MS, DAY_MS, 30 * DAY_MS, 365 * DAY_MS];
  expect(ages.map((age) => String(gapFor("tickets", age)).length)).toEqual([5, 5, 6, 7, 8]);
  for (const age of ages)
    expect(gapFor("tickets", age + SECOND_MS) - gapFor("tickets", age)).toBeGreaterThanOrEqual(2);
  expect(gapFor("tickets", -DAY_MS), "on a clock that is behind").toBe(gapFor("tickets", 0));
});

test("a second restore of one backup goes past the first, and numbers stay inside their column", async () => {
  const [source, first, second] = [await emptyDatabase(), await emptyDatabase(), await emptyDatabase()];
  await source.db.query("select setval('customers_id_seq', 2147483000)");
  const path = join(scratchFolder(), "backup");
  await backUp(source.url, path);
  const insert = (database, query) =>
    database.table(`insert into ${query} returning id`).then((rows) => rows.at(-1)[0]);

  const { numbering } = await restoreBackup(first.url, path, silentLog);
  expect(numbering.cramped).toEqual(["customers"]);
  expect(await insert(first, "customers (name) values ('Ada')")).toBe(2147483324);
  const givenOut = await insert(first, "tickets (issue) values ('One'), ('Two')");
  await restoreBackup(second.url, path, silentLog);
  expect(await insert(second, "tickets (issue) values ('Three')")).toBeGreaterThan(givenOut);
});
