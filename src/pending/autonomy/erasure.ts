import { randomUUID } from "node:crypto";
import { THE_CUSTOMER, THE_PERSON } from "../../infra/erasure/conditions.ts";
import type { Sql } from "../../infra/postgres/database.ts";

const IS_THEIR_ACCOUNT = `customer = ${THE_CUSTOMER}::text`;

/** Their answers stay on each topic's record, so that no figure moves, but nothing leads from them to anyone. */
export async function forgetAskers(sql: Sql): Promise<void> {
  await sql.query(
    `update topic_answers
     set customer = case when customer = asker or ${IS_THEIR_ACCOUNT} then $1 else customer end,
         asker = $1, turn_id = null, conversation_id = null, draft_id = null
     where ${IS_THEIR_ACCOUNT} or asker in ${THE_PERSON} or customer = asker and asker in (table their_people)`,
    [randomUUID()],
  );
}
