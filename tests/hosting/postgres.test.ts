import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Warehouse } from "../../mcp-servers/analytics/warehouse.ts";
import { openStorage } from "../../src/app/storage.ts";
import { seedDemo } from "../../src/demo/seed.ts";
import { SetupError } from "../../src/domain/errors.ts";
import { loadSettings } from "../../src/infra/config/settings.ts";
import { refuseTooFewConnections } from "../../src/infra/postgres/capacity.ts";
import { openConnection } from "../../src/infra/postgres/connection.ts";
import { createPool, transaction, withClient } from "../../src/infra/postgres/database.ts";
import { SUPERUSER } from "../../src/infra/postgres/embedded/cluster.ts";
import { refuseTransactionPooler } from "../../src/infra/postgres/pooler.ts";
import { runCommand } from "../support/command.ts";
import {
  canHost,
  certificates,
  directAddress,
  PASSWORD,
  pgBouncer,
  sharedPooler,
  withOwner,
} from "../support/hosted.ts";
import { colleague, openStream, sessionFor } from "../support/live.ts";
import { gate, scratchFolder, silentLog, testDatabase, until } from "../support/servers.ts";
import { serveHere, surroundings } from "../support/world.ts";

const emptyDatabase = async () => withOwner(await testDatabase({ template: "template0" }));

function poolAt(url, log = silentLog) {
  const db = createPool(url, log);
  onTestFinished(() => db.end());
  return db;
}

/** What `start` prints as it refuses, once `doctor` is seen to say the same. */
async function refusalOf(DATABASE_URL, env = {}) {
  const started = await runCommand(["start"], { DATABASE_URL, PORT: "0", ...env });
  const examined = await runCommand(["doctor"], { DATABASE_URL, ...env });
  expect([started.code, examined.code, examined.stdout]).toEqual([1, 1, `FAIL  database: ${started.stderr}`]);
  expect(started.stderr.trim().split("\n")).toHaveLength(1);
  expect(started.stderr).not.toContain(PASSWORD);
  return started.stderr;
}

describe.skipIf(!canHost)("hosted Postgres", () => {
  test("serves everything through PgBouncer over TLS, within the fewest connections", {
    tags: ["long"],
  }, async () => {
    const database = await emptyDatabase();
    // With auth_user, PgBouncer asks Postgres about a login that is not in its file, as the reports' is not.
    const { url, clients } = await pgBouncer(database, { tls: certificates(), auth_user: SUPERUSER });
    const world = await surroundings({ database, env: { DATABASE_URL: url, DATABASE_CONNECTIONS: "7" } });
    const troubles = [];
    // On a busy machine a wake-up may be late, which the sweeper makes up for.
    const note = (fields, message) => /within 250 ms/.test(fields.error) || troubles.push([fields, message]);
    const log = Object.assign(Object.create(silentLog), { warn: note, error: note });
    const storage = await openStorage(loadSettings(world.env), "real", log);
    await seedDemo(storage.db);
    const service = await serveHere(Object.assign(world, { storage }), { log, isDemo: false });
    await world.link("UCUSTOMER", 5);
    const page = await openStream(service.url, await sessionFor(storage.db, colleague("Ada")));

    const events = [
      ...Array.from({ length: 20 }, () => ["UGUEST", "<@UBOT> what can you do?", { channel: "COPEN" }]),
      ["UCUSTOMER", "I was charged twice"],
      ["USTAFF", "how many tickets are open?"],
      ["ULEAD", "tickets by priority"],
    ].map((said) => world.slack.event(...said));
    const answers = await Promise.all(events.map((event) => world.deliver(event)));
    expect(answers.map(({ status }) => status)).toEqual(events.map(() => 200));
    await world.settled();
    expect(await world.rows("select status, count(*)::int from inbox group by 1")).toEqual([
      { status: "answered", count: events.length },
    ]);
    expect(await world.newTickets()).toHaveLength(1);
    await expect.poll(() => page.of("changed").map(({ topic }) => topic)).toContain("tickets");
    expect(JSON.stringify(world.slack.posts.filter(({ channel }) => channel === "DULEAD"))).toMatch(
      /medium/i,
    );
    expect(await world.rows("select from langgraph.checkpoints")).toHaveLength(events.length);
    expect((await storage.db.query("show idle_in_transaction_session_timeout")).rows).toEqual([
      { idle_in_transaction_session_timeout: "10s" },
    ]);
    await service.stop();
    await storage.close();
    expect([clients.mostAtOnce, troubles]).toEqual([7, []]);

    // With no budget of its own, a process fits PgBouncer's usual pool.
    const { DATABASE_CONNECTIONS: _, ...env } = world.env;
    expect(await runCommand(["doctor"], env)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/ok +database\nok +free-form SQL\n.*ok +queue/s),
    });
    expect(await runCommand(["backup", join(scratchFolder(), "all.backup")], env)).toMatchObject({ code: 0 });
    expect((await runCommand(["status", "--demo"], env)).stderr).toMatch(
      /^Cannot create the demo's database/,
    );

    // As a role may be limited after its tables were made.
    await database.rows(`alter role ${database.owner} connection limit 12`);
    const tooFew = expect.stringMatching(
      /role's CONNECTION LIMIT allows only 12 .* take 12 or fewer.*ok +queue/s,
    );
    expect(await runCommand(["doctor"], env)).toMatchObject({ code: 1, stdout: tooFew });
  });

  test("refuses what cannot work in one line with the remedy, and writes nothing", async () => {
    const database = await emptyDatabase();
    const [tls, stranger] = [certificates(), certificates()];
    const secure = (await pgBouncer(database, { tls })).url.split("?")[0];
    const misnamed = secure.replace("127.0.0.1", "localhost");
    const direct = await directAddress(database);
    const pooledBy = async (pool_mode) => (await pgBouncer(database, { pool_mode })).url;
    const warnings = [];
    const noteWarning = ({ message }) => warnings.push(message);
    process.on("warning", noteWarning);
    onTestFinished(() => process.off("warning", noteWarning));

    for (const [url, remedy] of [
      [await pooledBy("transaction"), /pooler in transaction .* pool_mode = session/],
      [await pooledBy("statement"), /pool_mode = session/],
      [secure, /only over TLS.*sslmode=verify-full/],
      [`${secure}?sslmode=require`, /not trusted.*sslrootcert=FILE.*uselibpqcompat=true/],
      [`${secure}?sslmode=prefer`, /not trusted/],
      [`${secure}?sslrootcert=system`, /not trusted/],
      [`${secure}?sslmode=verify-full&sslrootcert=${stranger.ca}`, /not trusted/],
      [`${misnamed}?sslmode=require&sslrootcert=${tls.ca}`, /Use the host name that is in/],
      [`${misnamed}?sslmode=verify-ca&sslrootcert=${tls.ca}`, /Use the host name that is in/],
      [`${secure}?sslmode=verify-full&sslrootcert=/no/ca.pem`, /\/no\/ca\.pem.*files that Deskhand can read/],
      [`${secure}?sslmode=verify-ca&uselibpqcompat=true`, /Add sslrootcert/],
      [`${secure}?sslrootcert=${tls.ca}&options=-c%20jit%3Doff`, /does not pass that on/],
      [`${direct}?sslmode=require`, /Turn TLS on/],
      [(await sharedPooler(database, "abc")).replace(".abc", ""), /ROLE\.PROJECT-REF/],
      [(await pgBouncer(database, { max_client_conn: 1 })).url, /allow more connections/],
    ])
      expect(await refusalOf(url), url).toMatch(remedy);
    expect(warnings.filter((warning) => /SSL/.test(warning))).toEqual([]);
    expect(await database.rows("select from pg_tables where schemaname = 'public'")).toEqual([]);

    // The looser checks that the remedies name.
    for (const url of [
      `${secure}?sslmode=require&uselibpqcompat=true`,
      `${misnamed}?sslmode=verify-ca&sslrootcert=${tls.ca}&uselibpqcompat=true`,
    ]) {
      const { rows } = await withClient(loadSettings({ DATABASE_URL: url }).DATABASE_URL, (sql) =>
        sql.query("select"),
      );
      expect(rows).toHaveLength(1);
    }

    // A warm pooler that takes its connections in turn never gives two clients the same one in a row.
    const inTurn = await pgBouncer(database, { pool_mode: "transaction", server_round_robin: 1 });
    const warm = await Promise.all([1, 2].map(() => openConnection(inTurn.url)));
    for (const { client } of warm) await client.query("begin");
    for (const { client } of warm) await client.query("commit").finally(() => client.end());
    await expect(refuseTransactionPooler(inTurn.url)).rejects.toThrow("transaction or statement mode");
  });

  test("counts the connections that are allowed, also those that other processes hold", async () => {
    const database = await emptyDatabase();
    const budget = (DATABASE_CONNECTIONS) => ({ DATABASE_CONNECTIONS });
    const { url } = await pgBouncer(database, { max_client_conn: 8 });
    const others = await Promise.all([1, 2, 3].map(() => openConnection(url)));
    // The pooler takes a moment to notice that an earlier count's connections have gone.
    const verdict = (connections, check = {}) =>
      expect.poll(() =>
        refuseTooFewConnections(url, budget(connections), check).then(
          () => "fits",
          ({ message }) => message,
        ),
      );
    await verdict(8).toBe("fits");
    await verdict(20).toMatch(/pooler allows only 8 .* 8 or fewer/);
    const warningsOfCount = async () => {
      const told = [];
      await refuseTooFewConnections(url, budget(20), { warn: (problem) => told.push(problem) });
      return told;
    };
    await expect.poll(warningsOfCount).toEqual([expect.stringContaining("pooler allows only 8")]);
    await verdict(8, { startingWith: poolAt(url) }).toContain("others hold so many");

    // A running process that cannot have its whole share does its work with fewer.
    const warnings = [];
    const db = poolAt(url, { ...silentLog, warn: (_, message) => warnings.push(message) });
    await until(() => db.query("select").catch(() => false));
    const work = Array.from({ length: 16 }, () => [
      db.query("select"),
      transaction(db, (tx) => tx.query("select")),
    ]);
    expect(await Promise.all(work.flat())).toHaveLength(32);
    expect(warnings).toEqual([expect.stringContaining("lower DATABASE_CONNECTIONS")]);
    await Promise.all(others.map(({ client }) => client.end()));

    // The same without a pooler.
    const limited = await emptyDatabase();
    await limited.rows(`alter database ${limited.name} connection limit 8`);
    const direct = await directAddress(limited);
    const warn = (problem) => warnings.push(problem);
    await refuseTooFewConnections(direct, budget(20), { warn });
    expect(warnings.at(-1)).toContain("allows only 8");
    const start = () => refuseTooFewConnections(direct, budget(8), { startingWith: poolAt(direct) });
    await withClient(direct, () =>
      withClient(direct, () => expect(start()).rejects.toThrow(/database's CONNECTION LIMIT .* others hold/)),
    );

    // A pool that could get only one connection takes a second as soon as there is one.
    const shortage = gate();
    const pool = poolAt(direct, { ...silentLog, warn: shortage.open });
    await transaction(pool, async () => {
      await limited.rows(`alter database ${limited.name} connection limit 1`);
      const second = pool.query("select");
      await shortage.wait();
      await limited.rows(`alter database ${limited.name} connection limit 8`);
      expect((await second).rowCount).toBe(1);
    });
    await transaction(pool, () =>
      transaction(pool, () => {
        pool.options.connectionTimeoutMillis = 1;
        return expect(pool.query("select")).rejects.toThrow("No database connection came free");
      }),
    );

    // A full pool does not refuse a client, but leaves it waiting.
    const other = await emptyDatabase();
    const small = await pgBouncer(other, { default_pool_size: 2 });
    const warm = await Promise.all([1, 2].map(() => openConnection(small.url)));
    await Promise.all(warm.map(({ client }) => client.end()));
    const refusal = await refuseTooFewConnections(small.url, budget(7), { patienceMs: 300 }).catch(
      (error) => error,
    );
    expect(refusal).toBeInstanceOf(SetupError);
    expect(refusal.message).toMatch(/pooler allows only 2 .* at least 7, or 3 with REDIS_URL/);
  });

  test("the reports' login passes a shared pooler, and is never swapped for a stronger one", async () => {
    const database = await withOwner(await testDatabase());
    await database.rows(`alter role ${database.owner} superuser`);
    const tablesThrough = (ownUrl) => new Warehouse({ db: poolAt(ownUrl), ownUrl }).tables();

    const names = (await tablesThrough(await sharedPooler(database, "abcdefgh"))).map(({ name }) => name);
    expect(names).toContain("tickets");
    expect(names).not.toContain("tokens");
    await expect(tablesThrough((await pgBouncer(database)).url)).rejects.toThrow(/SQL is off.*auth_user/s);
    const forced = await pgBouncer(database, { auth_type: "any", target: `user=${database.owner}` });
    await expect(tablesThrough(forced.url)).rejects.toThrow(/SQL is off.*the pooler logs \w+ in as owner/);
  });
});
