import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../../../domain/errors.ts";
import {
  installCommand,
  installFolder,
  installWithConda,
  isExecutable,
  isRoot,
  offerToRun,
  pathFolders,
} from "../../programs.ts";
import { MINIMUM_VERSION } from "../database.ts";

const INSTALLED_VERSION = 17;

/** Debian, Homebrew (Arm and Intel), Postgres.app and our own installs each keep one folder a version. */
const VERSION_FOLDERS = [
  "/usr/lib/postgresql",
  "/opt/homebrew/opt",
  "/usr/local/opt",
  "/Applications/Postgres.app/Contents/Versions",
  installFolder,
];

export class MissingPrograms extends SetupError {}

export type Account = { uid: number; gid: number } | Record<string, never>;

/** Postgres refuses to run as root, so root runs it as another account. */
export function serverAccount(): Account {
  if (!isRoot) return {};
  const name = spawnSync("id", ["postgres"]).status === 0 ? "postgres" : "nobody";
  const lookUp = (flag: string): number => Number(execFileSync("id", [flag, name], { encoding: "utf8" }));
  return { uid: lookUp("-u"), gid: lookUp("-g") };
}

function candidateFolders(): string[] {
  const versioned = VERSION_FOLDERS.filter(existsSync).flatMap((parent) =>
    readdirSync(parent)
      .sort()
      .reverse()
      .map((entry) => join(parent, entry, "bin")),
  );
  return [...pathFolders(), ...versioned].filter((folder) =>
    ["postgres", "initdb"].every((program) => isExecutable(join(folder, program))),
  );
}

function versionIn(folder: string, account: Account): number {
  const { stdout } = spawnSync(join(folder, "postgres"), ["--version"], {
    ...account,
    cwd: "/",
    encoding: "utf8",
  });
  return Number(/\) (\d+)/.exec(stdout ?? "")?.[1] ?? 0);
}

/**
 * The folder with Postgres's programs, installed first if need be.
 * Existing data opens only with the major version that wrote it, given as `dataVersion`.
 */
export async function findBinaries(account: Account, dataVersion: number | null): Promise<string> {
  const find = (): string | undefined =>
    candidateFolders().find((folder) => {
      const version = versionIn(folder, account);
      return dataVersion === null ? version >= MINIMUM_VERSION : version === dataVersion;
    });

  const present = find();
  if (present) return present;

  const version = dataVersion ?? INSTALLED_VERSION;
  const need = `Deskhand needs the programs of Postgres ${dataVersion ?? `${MINIMUM_VERSION} or later`}.`;
  const command = installCommand({
    apt: dataVersion ? `postgresql-${dataVersion}` : "postgresql",
    brew: `postgresql@${version}`,
  });
  const installed =
    installWithConda(`postgresql=${version}`, join(installFolder, `postgresql-${version}`)) ||
    (await offerToRun(command, need));
  const folder = installed ? find() : undefined;
  if (folder) return folder;
  throw new MissingPrograms(`${need} Set DATABASE_URL to use a server of your own, or run:\n  ${command}`);
}
