import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localhostMistakes } from "../../src/health/hosting.ts";
import { loadSettings } from "../../src/infra/config/settings.ts";
import { runCommand } from "../support/command.ts";
import { freePort } from "../support/redis.ts";
import { listen, scratchFolder, testDatabase } from "../support/servers.ts";

const IN_IMAGE = { DESKHAND_CONTAINER: "on" };

test("an image with no database says how to give it one", async () => {
  // No machine has the programs for this version, as the image has none for any.
  const DATA_DIR = scratchFolder();
  mkdirSync(join(DATA_DIR, "postgres/cluster"), { recursive: true });
  writeFileSync(join(DATA_DIR, "postgres/cluster/PG_VERSION"), "99\n");
  const bare = await runCommand(["start"], { ...IN_IMAGE, DATA_DIR, PATH: "/usr/bin:/bin" });
  expect([bare.code, bare.stderr]).toEqual([
    1,
    expect.stringMatching(/^This image has no Postgres.*DATABASE_URL/),
  ]);

  const DATABASE_URL = `postgres://me@localhost:${await freePort()}/deskhand`;
  expect((await runCommand(["start"], { ...IN_IMAGE, DATABASE_URL })).stderr).toContain(
    "host.docker.internal",
  );
  expect((await runCommand(["start"], { DATABASE_URL })).stderr).toContain("the embedded database");
});

test("localhost is blamed only in a container, and only where nothing answers", async () => {
  const [closed, open] = [`http://localhost:${await freePort()}/v1`, (await listen(() => {})).url];
  const blamed = async (env) => (await localhostMistakes(loadSettings(env))).map(({ what }) => what);
  expect(await blamed({ ...IN_IMAGE, OPENAI_BASE_URL: closed })).toEqual(["OPENAI_BASE_URL"]);
  expect(await blamed({ ...IN_IMAGE, OPENAI_BASE_URL: open })).toEqual([]);
  expect(await blamed({ OPENAI_BASE_URL: closed })).toEqual([]);
});

test("a policy that was not mounted, or was mounted as a folder, does not go unsaid", async () => {
  const env = { ...IN_IMAGE, DATABASE_URL: (await testDatabase()).url };
  const cwd = scratchFolder();
  expect((await runCommand(["doctor"], env, { cwd })).stdout).toMatch(
    /policy: the defaults, since the container has no \/\S+deskhand\.yaml/,
  );
  mkdirSync(join(cwd, "deskhand.yaml"));
  expect((await runCommand(["start"], env, { cwd })).stderr).toContain("it is a folder");
});
