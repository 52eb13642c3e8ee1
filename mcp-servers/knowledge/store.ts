import {
  type Database,
  lockKey,
  maybeOne,
  one,
  type Sql,
  transaction,
} from "../../src/infra/postgres/database.ts";
import type { HelpPage, IndexedPage, PageVectors } from "./page.ts";

const PAGES_PER_READ = 200;

export interface SourceSummary {
  name: string;
  pages: number;
  internal: boolean;
  syncedAt: Date;
}

export interface PageState {
  hash: string;
  model: string | null;
  dimension: number | null;
}

interface PageKey {
  source: string;
  path: string;
}

export interface StoredPage extends HelpPage, PageKey {
  hash: string;
}

interface PageRow extends HelpPage {
  internal: boolean;
  dimension: number;
  vectors: Buffer | null;
}

export async function listSources(db: Database): Promise<SourceSummary[]> {
  const { rows } = await db.query<SourceSummary>(
    `select name, (select count(*)::int from help_pages where source = name) as pages,
       internal, synced_at as "syncedAt"
     from help_sources order by name`,
  );
  return rows;
}

/** One lock for all, since one source can lie inside another. */
export function lockSources(sql: Sql): Promise<void> {
  return lockKey(sql, "help sources");
}

/** Deletes the public copies of pages that lie inside an internal source, and returns them. */
export async function withdrawInternal(sql: Sql): Promise<{ source: string; path: string }[]> {
  const { rows } = await sql.query<{ source: string; path: string }>(
    `with withdrawn as (
       delete from help_pages using help_sources own, help_sources closed
       where own.name = source and not own.internal and closed.internal
         and starts_with(case when path ~* '^https?://' then path else source || '/' || path end || '/', closed.name || '/')
       returning source, path
     ), renewed as (update help_sources set version = gen_random_uuid() where name in (select source from withdrawn))
     select source, path from withdrawn`,
  );
  return rows;
}

/** Returns how many pages went with it. */
export function removeSource(db: Database, name: string): Promise<number> {
  return transaction(db, async (sql) => {
    await lockSources(sql);
    const { rowCount } = await sql.query("delete from help_pages where source = $1", [name]);
    await sql.query("delete from help_sources where name = $1", [name]);
    return rowCount ?? 0;
  });
}

export async function isInternal(sql: Sql, name: string): Promise<boolean> {
  return (await maybeOne(sql, "select from help_sources where name = $1 and internal", [name])) !== null;
}

export async function saveSource(
  sql: Sql,
  name: string,
  internal: boolean,
  pagesChanged: boolean,
): Promise<void> {
  await sql.query(
    `insert into help_sources as old (name, internal) values ($1, $2)
     on conflict (name) do update set internal = $2, synced_at = now(),
       version = case when $3 or old.internal <> $2 then excluded.version else old.version end`,
    [name, internal, pagesChanged],
  );
}

export async function pageStates(sql: Sql, source: string): Promise<Map<string, PageState>> {
  const { rows } = await sql.query<PageState & { path: string }>(
    `select path, hash, embedding_model as model, embedding_dimension as dimension
     from help_pages where source = $1`,
    [source],
  );
  return new Map(rows.map((row) => [row.path, row]));
}

export async function deletePages(sql: Sql, source: string, paths: string[]): Promise<void> {
  await sql.query("delete from help_pages where source = $1 and path = any($2)", [source, paths]);
}

export async function insertPage(
  sql: Sql,
  source: string,
  page: HelpPage,
  hash: string,
  vectors?: PageVectors,
): Promise<void> {
  const { path, title, description, url, passages } = page;
  await sql.query(
    `insert into help_pages
       (source, path, title, description, url, passages, hash, embedding_model, embedding_dimension, vectors)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
    [
      source,
      path,
      title,
      description,
      url,
      JSON.stringify(passages),
      hash,
      vectors?.model,
      vectors?.dimension,
      vectors && Buffer.from(vectors.values.buffer),
    ],
  );
}

/** The pages that have no vectors and, if a model is named, those that have another's. Shuffled, so that workers share the work. */
export async function pagesToEmbed(sql: Sql, model: string | null): Promise<PageKey[]> {
  const { rows } = await sql.query<PageKey>(
    `select source, path from help_pages
     where embedding_model is null or ($1::text is not null and embedding_model <> $1) order by random()`,
    [model],
  );
  return rows;
}

/** Null if it is gone, or has that model's vectors by now. */
export function pageWithout(sql: Sql, { source, path }: PageKey, model: string): Promise<StoredPage | null> {
  return maybeOne<StoredPage>(
    sql,
    `select source, hash, path, title, description, url, passages from help_pages
     where source = $1 and path = $2 and embedding_model is distinct from $3`,
    [source, path, model],
  );
}

/** A page that a sync has changed meanwhile is left alone. */
export async function saveVectors(
  sql: Sql,
  { source, path, hash }: StoredPage,
  { model, dimension, values }: PageVectors,
): Promise<void> {
  await sql.query(
    `update help_pages set embedding_model = $4, embedding_dimension = $5, vectors = $6
     where source = $1 and path = $2 and hash = $3`,
    [source, path, hash, model, dimension, Buffer.from(values.buffer)],
  );
}

/** Has every process read the pages again. */
export function renewSources(db: Database): Promise<void> {
  return transaction(db, async (sql) => {
    await lockSources(sql);
    await sql.query("update help_sources set version = gen_random_uuid()");
  });
}

/** Differs whenever the pages that a search may see do. Empty when there are none. */
export function visibleVersion(
  sql: Sql,
  includeInternal: boolean,
): Promise<{ version: string; hasInternal: boolean }> {
  return one(
    sql,
    `select coalesce(string_agg(version::text, ',' order by name), '') as version,
       coalesce(bool_or(internal), false) as "hasInternal"
     from help_sources where $1 or not internal`,
    [includeInternal],
  );
}

/** Reads one snapshot a little at a time, so that other work goes on between. Only `model`'s vectors come. */
export function loadPages(
  db: Database,
  includeInternal: boolean,
  model: string | null,
): Promise<IndexedPage[]> {
  return transaction(db, async (sql) => {
    await sql.query(
      `declare pages no scroll cursor for
       select path, title, description, url, passages, internal, embedding_dimension as dimension,
         case when embedding_model = $2 then vectors end as vectors
       from help_pages join help_sources on name = source
       where $1 or not internal order by source, path`,
      [includeInternal, model],
    );
    const pages: IndexedPage[] = [];
    for (;;) {
      const { rows } = await sql.query<PageRow>(`fetch ${PAGES_PER_READ} from pages`);
      for (const { vectors, dimension, ...page } of rows) {
        // Copied, because the driver's buffer need not be aligned for floats.
        const values = vectors && new Float32Array(new Uint8Array(vectors).buffer);
        pages.push({ ...page, vectors: values && model ? { model, dimension, values } : null });
      }
      if (rows.length < PAGES_PER_READ) return pages;
    }
  });
}
