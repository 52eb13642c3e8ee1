import type { Sql } from "../postgres/database.ts";

// An import's file is staged in the temporary table `incoming`. What is said of its rows goes into `notes`.

export const STRANGER =
  "its id belongs to a different record here. If the file is from another system, add --source";

/** Takes rows out of the import. `query` gives a line and a reason, which is null for a row that may stay. */
export async function refuse(sql: Sql, query: string): Promise<void> {
  await sql.query(
    `with refused as (
       insert into notes select line, 'refused', reason from (${query}) as judged (line, reason)
       where reason is not null returning line
     )
     delete from incoming where line = any(array(select line from refused))`,
  );
}

/** `query` gives a line and the value that the warning is about. */
export async function warn(sql: Sql, reason: string, query: string): Promise<void> {
  await sql.query(
    `insert into notes select line, 'warning', $1, value from (${query}) as found (line, value)`,
    [reason],
  );
}
