import { type Address, splitAddress } from "../domain/people.ts";
import type { Transaction } from "../infra/postgres/database.ts";

/** For a channel that has a new id: what was asked there, and what has its card there. */
export async function movePending(tx: Transaction, from: Address, to: Address): Promise<void> {
  await tx.query(
    `update approvals set place = jsonb_set(place, '{channel}', to_jsonb($2::text))
     where (place ->> 'platform') || ':' || (place ->> 'channel') = $1`,
    [from, splitAddress(to).id],
  );
  await tx.query("update approvals set triage = $2 where triage = $1", [from, to]);
  await tx.query("update drafts set triage = $2 where triage = $1", [from, to]);
  await tx.query("update topic_questions set triage = $2 where triage = $1", [from, to]);
}
