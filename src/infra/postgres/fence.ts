import { LeaseLost, type TurnRef } from "../../domain/turn.ts";
import type { Sql } from "./database.ts";

/** Throws unless the turn still holds its conversation, and keeps it held until this transaction ends. */
export async function holdFence(sql: Sql, turn: Pick<TurnRef, "conversationId" | "fence">): Promise<void> {
  const { rowCount } = await sql.query(
    "select from conversation_fences where id = $1 and fence = $2 for no key update",
    [turn.conversationId, turn.fence],
  );
  if (!rowCount) throw new LeaseLost();
}
