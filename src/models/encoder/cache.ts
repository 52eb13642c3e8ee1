import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { SECOND_MS } from "../../infra/time.ts";
import type { HubModel } from "./choice.ts";
import { filesIn, type ModelFiles } from "./files.ts";
import type { DownloadOptions } from "./hub.ts";

const CHECKSUM_FILE = "checksum";

export function cacheFolder(cacheDir: string, { repo, revision }: HubModel): string {
  return join(cacheDir, "encoders", repo, revision ?? "first-fetched");
}

/** Null unless the files are all as they were fetched. Damaged weights would still run, and give nonsense. */
export async function wholeCopy(folder: string): Promise<ModelFiles | null> {
  try {
    const files = await filesIn(folder);
    return files.checksum === (await readFile(join(folder, CHECKSUM_FILE), "utf8")) ? files : null;
  } catch {
    return null;
  }
}

/** Another process may be fetching the same model. */
async function lockWhenFree(folder: string, signal: AbortSignal): Promise<() => Promise<void>> {
  for (;;) {
    try {
      // Losing the lock can only spoil the draft, and that is checked.
      return await lock(folder, { realpath: false, onCompromised: () => {} });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
      await sleep(SECOND_MS, null, { signal });
    }
  }
}

/** The folder appears only once the model is whole. */
export async function fetchInto(
  folder: string,
  model: HubModel,
  options: DownloadOptions,
): Promise<ModelFiles> {
  const draft = `${folder}.part`;
  const clear = (path: string): Promise<void> => rm(path, { recursive: true, force: true });
  await mkdir(join(folder, ".."), { recursive: true });
  const release = await lockWhenFree(folder, options.signal);
  try {
    const fetchedMeanwhile = await wholeCopy(folder);
    if (fetchedMeanwhile) return fetchedMeanwhile;
    await clear(draft);
    await (await import("./hub.ts")).download(model, draft, options);
    const files = await filesIn(draft);
    await writeFile(join(draft, CHECKSUM_FILE), files.checksum);
    await clear(folder);
    await rename(draft, folder);
    return { ...files, folder };
  } finally {
    await clear(draft);
    await release().catch(() => {});
  }
}
