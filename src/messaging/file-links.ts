import { type FileLink, imageType, SIGNATURE_BYTES } from "../domain/files.ts";
import type { Sql } from "../infra/postgres/database.ts";

// Files as a page lists them, with no more than their first bytes read. `prefix` is the route's, as in "/chat/api/files/".

/** Of the file `f`. */
const FACTS = `f.id, octet_length(f.bytes) as bytes, substring(f.bytes for ${SIGNATURE_BYTES}) as start, f.problem`;

interface Row {
  owner: string;
  id: string | null;
  name: string;
  bytes: number | null;
  start: Buffer | null;
  problem: string | null;
  isPending?: boolean;
}

function whyMissing({ problem, isPending }: Row): string {
  if (problem) return `It could not be fetched: ${problem}.`;
  return isPending ? "It is being fetched." : "No copy of it is kept here.";
}

function linkTo(row: Row, prefix: string): FileLink {
  const { id, name, bytes, start } = row;
  return start
    ? { name, bytes, url: prefix + id, isImage: imageType(start) !== null, problem: null }
    : { name, bytes: null, url: null, isImage: false, problem: whyMissing(row) };
}

async function linksBy(
  sql: Sql,
  query: string,
  ids: string[],
  prefix: string,
): Promise<Map<string, FileLink[]>> {
  const links = new Map<string, FileLink[]>();
  if (ids.length === 0) return links;
  const { rows } = await sql.query<Row>(query, [ids]);
  for (const row of rows) links.set(row.owner, [...(links.get(row.owner) ?? []), linkTo(row, prefix)]);
  return links;
}

/** By the inbox's id, from any platform, and also before the message's turn. A message with no files is left out. */
export function linksOfMessages(sql: Sql, ids: string[], prefix: string): Promise<Map<string, FileLink[]>> {
  const query = `
    select i.id as owner, coalesce(f.name, attached ->> 'name') as name, i.status = 'pending' as "isPending", ${FACTS}
    from inbox i
    cross join jsonb_array_elements(content -> 'files') with ordinality listed (attached, number)
    left join files f on f.id = coalesce(
      (attached ->> 'uploadId')::bigint, (select id from files where turn_id = i.turn_id and position = number - 1))
    where i.id = any($1) order by number`;
  return linksBy(sql, query, ids, prefix);
}

/**
 * By the outbox's id. Each file of a reply is a post of its own, whose body is only the file's name, so show the link in
 * place of that body. The bot's own charts and results are left out, since the transcript has them as `file`.
 */
export function linksOfPosts(sql: Sql, ids: string[], prefix: string): Promise<Map<string, FileLink[]>> {
  const query = `select o.id as owner, f.name, ${FACTS} from outbox o join files f on f.id = file_id
    where o.id = any($1) and position >= 0`;
  return linksBy(sql, query, ids, prefix);
}

/** By the file's own id, as a reply or a note was given it. One that has been removed since is left out. */
export function linksOfFiles(sql: Sql, ids: string[], prefix: string): Promise<Map<string, FileLink[]>> {
  return linksBy(sql, `select f.id as owner, f.name, ${FACTS} from files f where id = any($1)`, ids, prefix);
}
