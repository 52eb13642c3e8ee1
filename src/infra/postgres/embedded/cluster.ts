import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SetupError } from "../../../domain/errors.ts";
import { isRoot } from "../../programs.ts";
import { MINUTE_MS } from "../../time.ts";
import { withClient } from "../database.ts";
import { type Account, findBinaries, serverAccount } from "./binaries.ts";
import { isAlive, isPostgres } from "./processes.ts";

export const SUPERUSER = "deskhand";
const POLL_MS = 25;
const START_LIMIT_MS = 2 * MINUTE_MS;

/** One Postgres data directory and its server. The caller holds the folder's lock. */
export class Cluster {
  readonly dataFolder: string;
  private readonly logFile: string;

  constructor(folder: string) {
    this.dataFolder = join(folder, "cluster");
    this.logFile = join(folder, "server.log");
  }

  /** The server's process id, or null when it is not running. */
  pid(): number | null {
    const pid = Number(this.read("postmaster.pid")?.split("\n")[0]);
    return pid > 0 && isPostgres(pid) ? pid : null;
  }

  /** Returns once the server at `url` answers, creating and starting it as needed. */
  async ensureRunning(url: string): Promise<void> {
    const deadline = Date.now() + START_LIMIT_MS;
    let server: ChildProcess | undefined;
    let launches = 0;
    while (!(await answers(url))) {
      const starting = server ? server.exitCode === null && server.signalCode === null : this.pid() !== null;
      if (Date.now() > deadline) throw this.failure("did not start in time");
      if (!starting) {
        // After a crash, the old server's helpers hold its memory for a moment, and a new one refuses to start.
        if (launches === 5) throw this.failure("could not start");
        await sleep(launches++ * 250);
        server = await this.launch();
      }
      await sleep(POLL_MS);
    }
  }

  async stop(): Promise<void> {
    const pid = this.pid();
    if (pid === null) return;
    process.kill(pid, "SIGINT");
    while (isAlive(pid) && this.read("postmaster.pid") !== null) await sleep(POLL_MS);
  }

  private async launch(): Promise<ChildProcess> {
    const account = serverAccount();
    const dataVersion = this.read("PG_VERSION");
    const binaries = await findBinaries(account, dataVersion === null ? null : Number(dataVersion));
    if (dataVersion === null) await this.create(binaries, account);
    // Postgres would take a reused process id in these for a live server.
    for (const stale of ["postmaster.pid", ".s.PGSQL.5432.lock"]) {
      if (this.pid() === null) fs.rmSync(join(this.dataFolder, stale), { force: true });
    }
    // No TCP port. The socket is inside the data directory, which only its owner can enter.
    const args = [
      "-p",
      "5432",
      "-c",
      "listen_addresses=",
      "-c",
      "unix_socket_directories=.",
      "-c",
      "timezone=UTC",
      "-c",
      "max_connections=300",
    ];
    const server = this.run(join(binaries, "postgres"), this.dataFolder, args, account);
    server.unref();
    return server;
  }

  /** Builds the data directory beside its final place, so that a half-made one is never taken for data. */
  private async create(binaries: string, account: Account): Promise<void> {
    const draft = `${this.dataFolder}.new`;
    fs.rmSync(draft, { recursive: true, force: true });
    fs.mkdirSync(draft, { mode: 0o700 });
    if ("uid" in account) fs.chownSync(draft, account.uid, account.gid);
    const args = ["--username", SUPERUSER, "--auth=trust", "--encoding=UTF8", "--locale=C"];
    const [exitCode] = await once(this.run(join(binaries, "initdb"), draft, args, account), "exit");
    if (exitCode === 0) return fs.renameSync(draft, this.dataFolder);
    fs.rmSync(draft, { recursive: true, force: true });
    throw this.failure("could not be created");
  }

  private run(program: string, dataFolder: string, args: string[], account: Account): ChildProcess {
    const log = fs.openSync(this.logFile, "a", 0o600);
    const folder = fs.openSync(dataFolder, "r");
    // The server's account may be unable to walk down to the folder, as under /root. An open descriptor needs no walk.
    const path = isRoot && process.platform === "linux" ? "/proc/self/fd/3" : dataFolder;
    try {
      return spawn(program, ["-D", path, ...args], {
        ...account,
        cwd: "/",
        env: { PATH: process.env.PATH, LC_ALL: "C" },
        stdio: ["ignore", log, log, folder],
        detached: true,
      });
    } finally {
      fs.closeSync(log);
      fs.closeSync(folder);
    }
  }

  private read(file: string): string | null {
    try {
      return fs.readFileSync(join(this.dataFolder, file), "utf8");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
      throw error;
    }
  }

  private failure(what: string): SetupError {
    const log = fs.existsSync(this.logFile) ? fs.readFileSync(this.logFile, "utf8") : "";
    const lastLines = log.trim().split("\n").slice(-6).join("\n");
    return new SetupError(`The embedded database ${what}. The end of ${this.logFile}:\n${lastLines}`);
  }
}

function answers(url: string): Promise<boolean> {
  return withClient(url, async () => true).catch(() => false);
}
