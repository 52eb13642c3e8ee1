import type { Address } from "../domain/people.ts";
import type { Sql } from "../infra/postgres/database.ts";

/** Lets someone who has signed in answer, by its button, a question that they were asked as a guest. */
export async function carryQuestion(sql: Sql, id: string, guests: Address[], to: Address): Promise<void> {
  await sql.query("update confirmations set person = $3 where person = any($2) and id::text = $1", [
    id,
    guests,
    to,
  ]);
}
