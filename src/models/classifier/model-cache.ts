import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { packagePath } from "../../infra/package-path.ts";
import { ALGORITHM_VERSION } from "./training.ts";

export const TRAINED_BY_BUILD = packagePath("dist", "trained");

const CHECKSUM_BYTES = 20;
const MODEL_FILE = /^[a-z]+-[0-9a-f]{40}\.bin$/;
const DRAFT_FILE = /^[a-z]+-[0-9a-f]{40}\.bin\.[0-9a-f-]{36}\.tmp$/;
// A younger draft may belong to a process that is still writing it.
const ABANDONED_DRAFT_MS = 60_000;

export interface CachePlace {
  folder: string;
  name: string;
}

function fileFor({ folder, name }: CachePlace, source: string): string {
  return join(folder, `${name}-${checksum(`${ALGORITHM_VERSION}\n${source}`).toString("hex")}.bin`);
}

/** What was stored for this source, if anything. A broken cache only costs time. */
export function readCached<Value>(place: CachePlace, source: string): Value | undefined {
  const file = fileFor(place, source);
  attempt(() => removeOlderFiles(place.folder, place.name, basename(file)));
  return attempt(() => read(file) as Value | undefined);
}

export function writeCached<Value>(place: CachePlace, source: string, value: Value): Value {
  const file = fileFor(place, source);
  // Renaming is atomic, so a process that starts meanwhile never reads half a file.
  const draft = `${file}.${randomUUID()}.tmp`;
  attempt(() => {
    const body = serialize(value);
    mkdirSync(place.folder, { recursive: true });
    writeFileSync(draft, Buffer.concat([checksum(body), body]));
    renameSync(draft, file);
  });
  attempt(() => rmSync(draft, { force: true }));
  return value;
}

/** What `build` makes of these phrases, from the cache if it can be. */
export function cached<Value>(place: CachePlace, source: string, build: () => Value): Value {
  return readCached(place, source) ?? writeCached(place, source, build());
}

/** The folder may be shared, so only files named as this cache names them are removed. */
function removeOlderFiles(cacheDir: string, model: string, currentName: string): void {
  for (const name of readdirSync(cacheDir).filter(
    (each) => each.startsWith(`${model}-`) && each !== currentName,
  )) {
    const file = join(cacheDir, name);
    attempt(() => {
      const abandoned = DRAFT_FILE.test(name) && Date.now() - statSync(file).mtimeMs > ABANDONED_DRAFT_MS;
      if (abandoned || MODEL_FILE.test(name)) rmSync(file);
    });
  }
}

/** Damaged weights would still deserialize, and then misroute without a sign; hence the checksum. */
function read(file: string): unknown {
  const bytes = readFileSync(file);
  const body = bytes.subarray(CHECKSUM_BYTES);
  return checksum(body).equals(bytes.subarray(0, CHECKSUM_BYTES)) ? deserialize(body) : undefined;
}

function checksum(data: string | Buffer): Buffer {
  return createHash("sha1").update(data).digest();
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
