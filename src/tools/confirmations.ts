import { UUID } from "../domain/ids.ts";
import type { Address } from "../domain/people.ts";
import type { Confirmation } from "../domain/tools.ts";
import { LeaseLost, type TurnRef } from "../domain/turn.ts";
import { type Database, maybeOne, type Sql, transaction } from "../infra/postgres/database.ts";
import { holdFence } from "../infra/postgres/fence.ts";

const LIFETIME = { change: "24 hours", offer: "7 days", choice: "7 days" };
const COLUMNS = "id, kind, tool, args";

export interface Proposal extends Omit<Confirmation, "id"> {
  key: string;
  person: Address;
  shownPrivately: boolean;
}

export interface Waiting extends Confirmation {
  /** The asker has said nothing else to the bot since it was put to them. */
  isLatest: boolean;
}

export interface Answer {
  id: string;
  agrees: boolean;
}

export type Undecidable = "not_yours" | "expired" | "confirmed" | "cancelled" | "replaced" | "unknown";

/** Stores what the asker is to agree to. A correction replaces their earlier proposal for the same field. */
export function propose(
  db: Database,
  turn: TurnRef,
  proposal: Proposal,
  target: string,
): Promise<Confirmation> {
  const { key, kind, person, shownPrivately, tool, args } = proposal;
  const store = async (sql: Sql): Promise<Confirmation> => {
    // Nobody has seen what an earlier attempt at this turn proposed, so this attempt's version stands.
    const stored = await maybeOne<Confirmation>(
      sql,
      `insert into confirmations (key, kind, conversation_id, person, shown_privately, tool, args, expires_at)
       select $1, $2, id, $4, $5, $6, $7, now() + $8::interval from conversations where id = $3 and fence = $9 for no key update
       on conflict (key) do update set args = excluded.args, status = 'pending'
       returning ${COLUMNS}`,
      [key, kind, turn.conversationId, person, shownPrivately, tool, args, LIFETIME[kind], turn.fence],
    );
    if (!stored) throw new LeaseLost();
    return stored;
  };
  if (kind !== "change") return store(db);
  return transaction(db, async (sql) => {
    const stored = await store(sql);
    await sql.query(
      `update confirmations set status = 'replaced'
       where person = $1 and status = 'pending' and kind = 'change' and key <> $2
         and tool = $3 and args ->> $4 = $5 and args ?| $6`,
      [person, key, tool, target, String(args[target]), Object.keys(args).filter((name) => name !== target)],
    );
    return stored;
  });
}

/** Drops what a turn proposed in an attempt whose reply was never sent. */
export async function withdrawProposals(sql: Sql, turn: TurnRef): Promise<void> {
  await sql.query(
    `update confirmations set status = 'replaced'
     where conversation_id = $1 and starts_with(key, $2) and status = 'pending'
       and exists (select from conversations where id = $1 and fence = $3)`,
    [turn.conversationId, `${turn.id}:`, turn.fence],
  );
}

/** What waits for this person here, oldest first. A retried turn still sees what it has decided itself. */
export async function pendingFor(
  sql: Sql,
  turn: TurnRef,
  person: Address,
  isPrivate: boolean,
): Promise<Waiting[]> {
  const { rows } = await sql.query<Waiting>(
    `select ${COLUMNS}, not exists (
       select from inbox where sender = $1 and status = 'answered' and received_at > confirmations.created_at
     ) as "isLatest"
     from confirmations
     where person = $1 and (conversation_id = $2 or ($3 and shown_privately))
       and (status = 'pending' and expires_at > now() or decided_in = $4)
     order by created_at`,
    [person, turn.conversationId, isPrivate, turn.id],
  );
  return rows;
}

/** Uses up a confirmation, or says why this person cannot. */
export async function decide(
  db: Database,
  turn: TurnRef,
  person: Address,
  { agrees, id }: Answer,
): Promise<Confirmation | Undecidable> {
  if (!UUID.test(id)) return "unknown";
  return transaction(db, async (sql) => {
    await holdFence(sql, turn);
    const decided = await maybeOne<Confirmation>(
      sql,
      `update confirmations set status = $4, decided_in = $3
       where id = $1 and person = $2 and (status = 'pending' and expires_at > now() or decided_in = $3)
       returning ${COLUMNS}`,
      [id, person, turn.id, agrees ? "confirmed" : "cancelled"],
    );
    if (decided) return decided;
    const obstacle = await maybeOne<{ why: Undecidable }>(
      sql,
      `select case when person <> $2 then 'not_yours' when status = 'pending' then 'expired' else status end as why
       from confirmations where id = $1`,
      [id, person],
    );
    return obstacle?.why ?? "unknown";
  });
}
