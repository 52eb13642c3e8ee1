import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openStorage } from "../../src/app/storage.ts";
import { loadSettings } from "../../src/infra/config/settings.ts";
import { packagePath } from "../../src/infra/package-path.ts";
import { MINUTE_MS, within } from "../../src/infra/time.ts";
import { startProgram } from "../support/crowd.ts";
import { scratchFolder, silentLog, until } from "../support/servers.ts";

/** A Postgres server that no other test uses, so that it can be crashed. It comes back by itself. */
export async function crashableDatabase() {
  const DATA_DIR = scratchFolder();
  const { db, url, close } = await openStorage(loadSettings({ DATA_DIR }), "demo", silentLog);
  onTestFinished(close);
  const postmaster = () =>
    Number.parseInt(readFileSync(join(DATA_DIR, "postgres/cluster/postmaster.pid"), "utf8"), 10);
  return {
    db,
    url,
    rows: async (text, values?) => (await db.query(text, values)).rows,
    async crashPostgres() {
      const crashed = postmaster();
      process.kill(crashed, "SIGQUIT");
      await until(() =>
        db.query("select").then(
          () => postmaster() !== crashed,
          () => false,
        ),
      );
    },
  };
}

/** One web process and two workers, under a supervisor that replaces whichever dies. */
export async function startFleet(name, env) {
  const CRASH_STEP_FILE = join(scratchFolder(), "step");
  const preload = ["--import", packagePath("tests/chaos/crash-at.js")];
  const members = ["web", "worker", "worker"].map((role) => ({ role, program: null }));
  const deaths = [];
  let isStopping = false;

  async function start(member) {
    // A start fails while Postgres is down.
    while (!member.program && !isStopping)
      member.program = await startProgram(name, member.role, { ...env, CRASH_STEP_FILE }, preload).catch(
        () => null,
      );
    member.program?.child.once("exit", (_code, signal) => {
      member.program = null;
      deaths.push({ role: member.role, at: Date.now(), wasKilled: signal === "SIGKILL" });
      void start(member);
    });
  }
  await Promise.all(members.map(start));

  const alive = (role) =>
    members
      .filter((member) => member.program && (member.role === role || !role))
      .map(({ program }) => program);
  return {
    deaths,
    alive,
    whole: () => until(() => alive().length === members.length),
    /** Resolves once one process of this role has died there. */
    crashAt(step, role) {
      writeFileSync(CRASH_STEP_FILE, step);
      const [{ child, ended }] = alive(role);
      child.kill("SIGUSR2");
      return within(MINUTE_MS, ended);
    },
    stopReplacing() {
      isStopping = true;
    },
  };
}
