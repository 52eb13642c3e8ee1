import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** The program that a process runs, or null if it has ended. A zombie has ended, though it keeps its id. */
function programOf(pid: number): string | null {
  if (process.platform !== "linux") {
    return spawnSync("ps", ["-o", "comm=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim() || null;
  }
  try {
    const [, program, state] = /\((.*)\) (\w)/s.exec(readFileSync(`/proc/${pid}/stat`, "utf8")) ?? [];
    return state === "Z" ? null : (program ?? null);
  } catch {
    return null;
  }
}

export function isAlive(pid: number): boolean {
  return programOf(pid) !== null;
}

export function isPostgres(pid: number): boolean {
  return programOf(pid)?.endsWith("postgres") ?? false;
}
