import type { Address } from "../../domain/people.ts";
import { maybeOne, type Sql } from "../../infra/postgres/database.ts";

/** The last that this person wrote in a turn. Null once it is no longer kept. */
export async function writtenIn(sql: Sql, turnId: string, sender: Address): Promise<string | null> {
  const query = `select content ->> 'text' as text from inbox where turn_id = $1 and sender = $2 order by id desc limit 1`;
  return (await maybeOne<{ text: string }>(sql, query, [turnId, sender]))?.text ?? null;
}
