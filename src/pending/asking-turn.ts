import { UUID } from "../domain/ids.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";

/** The turn whose reply has the buttons of this confirmation or choice. Its key begins with that. */
export async function turnThatAsked(sql: Sql, id: string): Promise<string | null> {
  if (!UUID.test(id)) return null;
  const found = await maybeOne<{ turn: string }>(
    sql,
    "select split_part(key, ':', 1) as turn from confirmations where id = $1",
    [id],
  );
  return found && UUID.test(found.turn) ? found.turn : null;
}
