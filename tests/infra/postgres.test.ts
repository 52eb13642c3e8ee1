import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { one, withClient } from "../../src/infra/postgres/database.ts";
import { joinEmbeddedServer } from "../../src/infra/postgres/embedded/server.ts";
import { migrate } from "../../src/infra/postgres/migrate.ts";
import { runCommand } from "../support/command.ts";
import { scratchFolder, silentLog, testDatabase } from "../support/servers.ts";

describe("migrations", () => {
  test("run once when three start together on an empty database", async () => {
    const { url, db, rows } = await testDatabase({ template: "template0" });
    await Promise.all([1, 2, 3].map(() => migrate(url, db)));
    const schemas = await rows("select distinct table_schema as name from information_schema.tables");
    expect(schemas.map(({ name }) => name)).toEqual(
      expect.arrayContaining(["public", "langgraph", "bullmq"]),
    );
  });

  test("refuse a database from a newer release", async () => {
    const { url, db, rows } = await testDatabase();
    await rows("insert into deskhand_migrations (name, run_on) values ('9999_future', now())");
    await expect(migrate(url, db)).rejects.toThrow("newer Deskhand");
  });
});

describe("the embedded server", () => {
  test("is shared, private, UTF-8 under any locale, works at a long path and stops with its last user", async () => {
    vi.stubEnv("LANG", "xx_XX.UTF-8");
    const dataDir = join(scratchFolder(), "a long folder name ".repeat(6));
    const [first, second] = await Promise.all([1, 2].map(() => joinEmbeddedServer(dataDir, silentLog)));
    vi.unstubAllEnvs();
    await first.leave();
    const settings =
      "select current_setting('server_encoding') as encoding, current_setting('listen_addresses') as tcp";
    expect(await withClient(second.url, (client) => one(client, settings))).toEqual({
      encoding: "UTF8",
      tcp: "",
    });
    expect(statSync(join(dataDir, "postgres")).mode & 0o777).toBe(0o700);
    await second.leave();
    expect(existsSync(join(dataDir, "postgres/cluster/postmaster.pid"))).toBe(false);
  });

  test("shows the real error when it cannot be created, and leaves nothing half made", async () => {
    const programs = scratchFolder();
    chmodSync(programs, 0o755);
    writeFileSync(join(programs, "postgres"), "#!/bin/sh\necho 'postgres (PostgreSQL) 16.1'\n", {
      mode: 0o755,
    });
    writeFileSync(
      join(programs, "initdb"),
      '#!/bin/sh\ntouch "$2/half"\necho "initdb: disk on fire"\nexit 1\n',
      { mode: 0o755 },
    );
    const DATA_DIR = scratchFolder();
    const { code, stderr } = await runCommand(["status"], {
      DATA_DIR,
      PATH: `${programs}:${process.env.PATH}`,
    });
    expect([code, stderr]).toEqual([1, expect.stringContaining("disk on fire")]);
    expect(readdirSync(join(DATA_DIR, "postgres")).sort()).toEqual(["server.log", "users"]);
  });

  test("names the line to run when the programs for its data are missing", async () => {
    const DATA_DIR = scratchFolder();
    mkdirSync(join(DATA_DIR, "postgres/cluster"), { recursive: true });
    writeFileSync(join(DATA_DIR, "postgres/cluster/PG_VERSION"), "99\n");
    const { code, stderr } = await runCommand(["status"], { DATA_DIR, PATH: "/usr/bin:/bin" });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/Postgres 99.*install.*postgresql.99/s)]);
  });
});
