import { resolve } from "node:path";
import { SetupError } from "../../src/domain/errors.ts";
import { sha256 } from "../../src/infra/hashing.ts";
import { type Database, transaction } from "../../src/infra/postgres/database.ts";
import type { Embedder } from "../../src/models/embedder.ts";
import { dimensionOf, embedPages } from "./embedding.ts";
import type { FailedPage, HelpPage, PageVectors } from "./page.ts";
import { webAddress } from "./reading/addresses.ts";
import { isSite, readSource } from "./sources/read-source.ts";
import {
  deletePages,
  insertPage,
  isInternal,
  lockSources,
  pageStates,
  saveSource,
  withdrawInternal,
} from "./store.ts";

export interface SyncOptions {
  internal: boolean;
  baseUrl?: string | undefined;
  embedder: Embedder | null;
  /** Counts the pages as they are read. With an embedder, it then starts again and counts passages. */
  onProgress?(done: number, total: number): void;
  /** Told when a site asks for a wait. */
  onWait?(notice: string): void;
  /** The source that the pages belong to: by default the absolute path or the address. */
  name?: string;
}

export interface SyncReport {
  added: number;
  changed: number;
  unchanged: number;
  removed: number;
  failed: FailedPage[];
}

interface HashedPage extends HelpPage {
  hash: string;
}

function withHash(page: HelpPage): HashedPage {
  return { ...page, hash: sha256(JSON.stringify(page)).toString("hex") };
}

function defaultName(source: string): string {
  if (!isSite(source)) return resolve(source);
  return (webAddress(source) ?? source).replace(/\/$/, "");
}

/** Vectors for the pages that are new, changed, or embedded by another model. */
async function embedStale(
  db: Database,
  name: string,
  pages: HashedPage[],
  { embedder, onProgress }: SyncOptions,
): Promise<Map<string, PageVectors>> {
  if (!embedder?.isReady) return new Map();
  const dimension = await dimensionOf(embedder);
  const stored = await pageStates(db, name);
  const stale = pages.filter(({ path, hash }) => {
    const old = stored.get(path);
    return old?.hash !== hash || old.model !== embedder.name || old.dimension !== dimension;
  });
  return embedPages(embedder, dimension, stale, onProgress);
}

function hasFailed(path: string, failed: FailedPage[], inFolder: boolean): boolean {
  return failed.some(
    (page) => page.path === path || (inFolder && page.path.endsWith("/") && path.startsWith(page.path)),
  );
}

/** Makes the stored pages of one source match it. All slow work comes first, then one transaction. */
export async function syncPages(db: Database, source: string, options: SyncOptions): Promise<SyncReport> {
  if (options.baseUrl !== undefined && !webAddress(options.baseUrl))
    throw new SetupError(`The base URL must start with https:// or http://, but is ${options.baseUrl}`);
  const name = options.name ?? defaultName(source);
  const read = await readSource(source, options.baseUrl, options.onProgress, { onWait: options.onWait });
  const pages = read.pages.map(withHash);
  const vectors = await embedStale(db, name, pages, options);

  return transaction(db, async (sql) => {
    await lockSources(sql);
    // A forgotten flag must not publish a runbook.
    if (!options.internal && (await isInternal(sql, name))) {
      throw new SetupError(
        `${name} was synced with --internal. Give it again, or run \`deskhand docs remove\` first to make the pages public.`,
      );
    }
    const stored = await pageStates(sql, name);
    const present = new Set(pages.map(({ path }) => path));
    const removed = [...stored.keys()].filter(
      (path) => !present.has(path) && !hasFailed(path, read.failed, !isSite(source)),
    );
    const differs = ({ path, hash }: HashedPage): boolean => stored.get(path)?.hash !== hash;
    const written = pages.filter((page) => differs(page) || vectors.has(page.path));

    await saveSource(sql, name, options.internal, removed.length + written.length > 0);
    await deletePages(sql, name, [...removed, ...written.map(({ path }) => path)]);
    for (const page of written) await insertPage(sql, name, page, page.hash, vectors.get(page.path));

    const withheld = (await withdrawInternal(sql)).flatMap((page) =>
      page.source === name ? [page.path] : [],
    );
    const kept = pages.filter(({ path }) => !withheld.includes(path));
    const added = kept.filter(({ path }) => !stored.has(path)).length;
    const changed = kept.filter(differs).length - added;
    return {
      added,
      changed,
      unchanged: kept.length - added - changed,
      removed: removed.length,
      failed: [
        ...read.failed,
        ...withheld.map((path) => ({ path, reason: "it is inside a source that is internal" })),
      ],
    };
  });
}
