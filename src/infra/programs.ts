import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline/promises";

export const isRoot = process.getuid?.() === 0;

/** Where programs that Deskhand installed are kept. Root's home is closed to the account that runs them. */
export const installFolder = isRoot ? "/var/cache/deskhand" : join(homedir(), ".cache", "deskhand");

export function pathFolders(): string[] {
  return (process.env.PATH ?? "").split(delimiter).filter(Boolean);
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function findOnPath(...names: string[]): string | undefined {
  return names.flatMap((name) => pathFolders().map((folder) => join(folder, name))).find(isExecutable);
}

/** Installs conda-forge's build of a package in `prefix`. False when there is no conda, or it failed. */
export function installWithConda(spec: string, prefix: string): boolean {
  const conda = findOnPath("micromamba", "mamba", "conda");
  if (!conda) return false;
  process.stderr.write(`Installing ${spec} from conda-forge in ${prefix}. This happens once.\n`);
  const args = [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    prefix,
    "--override-channels",
    "-c",
    "conda-forge",
    spec,
  ];
  // Packages are otherwise linked from a cache that the database's account may be unable to read.
  const env = { ...process.env, CONDA_PKGS_DIRS: join(installFolder, "packages") };
  return spawnSync(conda, args, { stdio: ["ignore", 2, 2], env }).status === 0;
}

/** The line that installs a package with this machine's package manager. */
export function installCommand(packages: { apt: string; brew: string }): string {
  if (process.platform === "darwin" || findOnPath("brew")) return `brew install ${packages.brew}`;
  const sudo = isRoot ? "" : "sudo ";
  return `${sudo}apt-get update && ${sudo}apt-get install -y ${packages.apt}`;
}

/** Runs `command` if there is a person at the terminal and they agree. */
export async function offerToRun(command: string, why: string): Promise<boolean> {
  if (!process.stdin.isTTY || !findOnPath("apt-get", "brew")) return false;
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question(`${why} Run \`${command}\` now? [y/N] `).finally(() => prompt.close());
  return /^y/i.test(answer.trim()) && spawnSync(command, { shell: true, stdio: [0, 2, 2] }).status === 0;
}
