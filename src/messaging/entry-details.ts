import type { FileLink } from "../domain/files.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { linksOfMessages, linksOfPosts } from "./file-links.ts";
import { rowIdsOf } from "./transcript.ts";

/** What the web chat shows of an entry beside its words. */
export interface EntryDetails {
  /** A message's key in the inbox. */
  key: string | null;
  hasWords: boolean;
  /** Set for a reply from staff. The first release stored no name. */
  staff: { name: string | null } | null;
  files: FileLink[];
}

/** By entry. `filePrefix` is the route that serves files. */
export async function detailsOf(
  sql: Sql,
  entries: { id: string }[],
  filePrefix: string,
): Promise<Map<string, EntryDetails>> {
  const [messages, posts] = [rowIdsOf(entries, "m"), rowIdsOf(entries, "p")];
  const [{ rows }, ofMessages, ofPosts] = await Promise.all([
    sql.query<Omit<EntryDetails, "files"> & { id: string }>(
      `select 'm' || id as id, key, content ->> 'text' <> '' as "hasWords", null::jsonb as staff from inbox where id = any($1)
       union all
       select 'p' || id, null, file_id is null,
              case when delivery_ref #>> '{reply,writer}' is not null
                   then jsonb_build_object('name', delivery_ref #>> '{reply,writerName}') end
       from outbox where id = any($2)`,
      [messages, posts],
    ),
    linksOfMessages(sql, messages, filePrefix),
    linksOfPosts(sql, posts, filePrefix),
  ]);
  return new Map(
    rows.map(({ id, ...details }) => {
      const files = (id.startsWith("m") ? ofMessages : ofPosts).get(id.slice(1)) ?? [];
      return [id, { ...details, files }];
    }),
  );
}
