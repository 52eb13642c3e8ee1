import { readdirSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { errorText } from "../../domain/text.ts";
import { readTextFile } from "../../infra/config/text-file.ts";

const MOST_BYTES = 200_000;

export interface ProcedureFile {
  name: string;
  text: string;
}

/** What one entry of the policy's `procedures` stands for. */
export interface Listed {
  files: ProcedureFile[];
  /** Why it cannot be read, or null. */
  problem: string | null;
}

/** Editors keep their locks and copies under such names, and Kubernetes its own folders. */
function isProcedureName(name: string): boolean {
  return /\.ya?ml$/i.test(name) && !/^[.~#]/.test(name);
}

function readProcedureFile(name: string): ProcedureFile {
  const stats = statSync(name);
  if (!stats.isFile()) throw new Error(`"${name}" is not a file`);
  if (stats.size > MOST_BYTES) throw new Error(`"${name}" is too large to be a procedure`);
  return { name, text: readTextFile(name) };
}

function filesAt(path: string, policyFile: string): ProcedureFile[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`"${path}" does not exist. A path starts from the policy file's folder`);
  if (!stats.isDirectory()) return [readProcedureFile(path)];
  return readdirSync(path)
    .filter(isProcedureName)
    .sort()
    .map((name) => join(path, name))
    .filter((name) => resolve(name) !== resolve(policyFile))
    .map(readProcedureFile);
}

/** Reads the files and folders that a policy lists. A folder's own folders are left out. */
export function readListed(policyFile: string, paths: string[]): Listed[] {
  return paths.map((path) => {
    try {
      const fromPolicy = isAbsolute(path) ? path : join(dirname(policyFile), path);
      return { files: filesAt(fromPolicy, policyFile), problem: null };
    } catch (error) {
      return { files: [], problem: errorText(error) };
    }
  });
}
