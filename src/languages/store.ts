import { sha256 } from "../infra/hashing.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { Lines } from "./translate.ts";

function hashesOf(names: string[], sources: Lines): string[] {
  return names.map((name) => sha256(sources[name] ?? "").toString("hex"));
}

/** The translations of exactly these wordings. */
export async function storedLines(sql: Sql, language: string, sources: Lines): Promise<Lines> {
  const names = Object.keys(sources);
  const { rows } = await sql.query<{ name: string; text: string }>(
    `select name, text from translations join unnest($2::text[], $3::text[]) as wanted (name, source_hash)
     using (name, source_hash) where language = $1`,
    [language, names, hashesOf(names, sources)],
  );
  return Object.fromEntries(rows.map(({ name, text }) => [name, text]));
}

/** Where two processes translate at once, the first to finish decides. */
export async function storeLines(sql: Sql, language: string, sources: Lines, lines: Lines): Promise<void> {
  const names = Object.keys(lines);
  await sql.query(
    `insert into translations (language, name, source_hash, text)
     select $1, * from unnest($2::text[], $3::text[], $4::text[]) order by 2 on conflict do nothing`,
    [language, names, hashesOf(names, sources), Object.values(lines)],
  );
}
