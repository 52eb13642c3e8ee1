import { createWriteStream } from "node:fs";
import { mkdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { HubApiError, type ListFileEntry, listFiles, modelInfo } from "@huggingface/hub";
import type { HubModel } from "./choice.ts";
import { checksumOf, neededFiles } from "./files.ts";

/** A larger model would not fit in the memory that WebAssembly has. */
const MAX_BYTES = 1_000_000_000;

export interface DownloadOptions {
  hubUrl: string;
  signal: AbortSignal;
  onProgress(doneBytes: number, totalBytes: number): void;
}

interface Source {
  repo: string;
  revision: string;
  hubUrl: string;
  fetch: typeof fetch;
}

function refusal(status: number | undefined, hubUrl: string): Error {
  const { host } = new URL(hubUrl);
  if (status === undefined) return new Error(`${host} cannot be reached`);
  // For a model that does not exist, the hub asks for a sign-in.
  return [401, 403, 404].includes(status)
    ? new Error(`${host} offers no public model of that name and revision`)
    : new Error(`${host} answered ${status}`);
}

async function listModel(
  { repo, revision }: HubModel,
  { hubUrl, signal }: DownloadOptions,
): Promise<{ source: Source; files: ListFileEntry[] }> {
  const hub = {
    hubUrl,
    fetch: ((address, options) => fetch(address, { ...options, signal })) as typeof fetch,
  };
  try {
    const { sha } = await modelInfo({
      ...hub,
      name: repo,
      revision: revision ?? "main",
      additionalFields: ["sha"],
    });
    const source = { ...hub, repo, revision: sha };
    const files: ListFileEntry[] = [];
    for await (const file of listFiles({ ...source, recursive: true })) files.push(file);
    return { source, files };
  } catch (error) {
    throw refusal(error instanceof HubApiError ? error.statusCode : undefined, hubUrl);
  }
}

async function save(
  source: Source,
  { path, size, lfs }: ListFileEntry,
  target: string,
  count: (bytes: number) => void,
): Promise<void> {
  const { hubUrl, repo, revision } = source;
  const response = await source.fetch(`${hubUrl}/${repo}/resolve/${revision}/${path}`).catch(() => null);
  if (!response?.ok || !response.body) throw refusal(response?.status, hubUrl);
  const cutOff = new Error(`the download of ${path} was cut off`);
  async function* chunks(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of body) {
        count(chunk.length);
        yield chunk;
      }
    } catch {
      throw cutOff;
    }
  }
  await mkdir(dirname(target), { recursive: true });
  await pipeline(chunks(response.body), createWriteStream(target));
  if ((await stat(target)).size !== size) throw cutOff;
  if (lfs && (await checksumOf([target])) !== lfs.oid) throw new Error(`${path} arrived damaged`);
}

/** Fetches a model's files into a folder, all from one revision. */
export async function download(model: HubModel, folder: string, options: DownloadOptions): Promise<void> {
  const { source, files } = await listModel(model, options);
  const needed = neededFiles(
    (path) => files.some((file) => file.path === path),
    `its copy at ${new URL(options.hubUrl).host}`,
  );
  const wanted = files.filter(({ path }) => needed.includes(path));
  const total = wanted.reduce((sum, { size }) => sum + size, 0);
  if (total > MAX_BYTES) throw new Error(`it is larger than the limit of ${MAX_BYTES / 1e9} GB`);
  let done = 0;
  for (const file of wanted)
    await save(source, file, join(folder, file.path), (bytes) => {
      done += bytes;
      options.onProgress(done, total);
    });
}
