import type { Address } from "../../domain/people.ts";
import type { Focus } from "../../domain/turn.ts";
import { maybeOne, type Sql } from "../../infra/postgres/database.ts";

export async function carriedFocus(sql: Sql, person: Address): Promise<Focus | null> {
  const row = await maybeOne<{ focus: Focus }>(sql, "select focus from carried_focus where person = $1", [
    person,
  ]);
  return row?.focus ?? null;
}

export async function carryFocus(sql: Sql, person: Address, focus: Focus): Promise<void> {
  await sql.query(
    "insert into carried_focus values ($1, $2) on conflict (person) do update set focus = excluded.focus",
    [person, focus],
  );
}
