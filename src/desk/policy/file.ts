import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { SetupError } from "../../domain/errors.ts";
import type { Address } from "../../domain/people.ts";
import type { Environment } from "../../infra/config/environment.ts";
import { readTextFile } from "../../infra/config/text-file.ts";
import { type Listed, readListed } from "../../procedures/loading/files.ts";
import { parsePolicy, procedurePathsIn } from "./load.ts";
import type { Policy } from "./schema.ts";

const DEFAULT_FILE = "deskhand.yaml";

export interface PolicyFile {
  /** As the operator wrote it. */
  name: string;
  /** What it held when it was opened. */
  text: string;
  /** What the procedure files that it lists held then. */
  listed: Listed[];
  /** What it holds now. A missing file reads as an empty one. */
  read(): string;
  /** What the procedure files that this text lists hold now. */
  readListed(text: string): Listed[];
  /** Throws a `FileMistake`. */
  parse(text: string, listed: Listed[]): Policy;
}

/** The file that `DESKHAND_CONFIG` names, or else `deskhand.yaml`, which need not exist. */
export function openPolicyFile(
  environment: Environment,
  readAddress: (written: string) => Address,
): PolicyFile {
  const { DESKHAND_CONFIG: named } = environment;
  if (named && !existsSync(named))
    throw new SetupError(`DESKHAND_CONFIG names ${named}, which does not exist.`);
  const name = named ?? DEFAULT_FILE;
  // Symbolic links are left for each read to follow, since Kubernetes saves by swapping one.
  const path = resolve(name);
  const read = (): string => (existsSync(path) ? readTextFile(path) : "");
  const text = read();
  const canReadAgain = statSync(path, { throwIfNoEntry: false })?.isFile() ?? true;
  let latest = { text, paths: procedurePathsIn(text) };
  return {
    name,
    text,
    listed: readListed(name, latest.paths),
    readListed(written) {
      if (written !== latest.text) latest = { text: written, paths: procedurePathsIn(written) };
      return readListed(name, latest.paths);
    },
    read: canReadAgain ? read : () => text,
    parse: (written, listed) => parsePolicy(name, written, readAddress, environment, listed),
  };
}
