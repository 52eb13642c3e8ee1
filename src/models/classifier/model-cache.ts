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

/** What `build` makes of these phrases, from the cache if it can be. A broken cache only costs time. */
export function cached<Value>(
  { folder: cacheDir, name }: { folder: string; name: string },
  phrasesSource: string,
  build: () => Value,
): Value {
  const key = checksum(`${ALGORITHM_VERSION}\n${phrasesSource}`).toString("hex");
  const file = join(cacheDir, `${name}-${key}.bin`);
  attempt(() => removeOlderFiles(cacheDir, name, basename(file)));
  const stored = attempt(() => read(file) as Value | undefined);
  if (stored !== undefined) return stored;

  const value = build();
  // Renaming is atomic, so a process that starts meanwhile never reads half a file.
  const draft = `${file}.${randomUUID()}.tmp`;
  attempt(() => {
    const body = serialize(value);
    mkdirSync(cacheDir, { recursive: true });
    writeFileSync(draft, Buffer.concat([checksum(body), body]));
    renameSync(draft, file);
  });
  attempt(() => rmSync(draft, { force: true }));
  return value;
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
