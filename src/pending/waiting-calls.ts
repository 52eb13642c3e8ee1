import { type Database, maybeOne, transaction } from "../infra/postgres/database.ts";
import { holdFence } from "../infra/postgres/fence.ts";
import type { WaitingCalls } from "../tools/plugin-calls.ts";

const AWAITS_LEAD = `
  select from approvals
  where status = 'pending' and expires_at > now() and asker ->> 'id' = $1 and tool = $2 and args = $3 limit 1`;

/** The key of a confirmation begins with its turn. */
const REPLACE = `
  update confirmations set status = 'replaced'
  where person = $1 and status = 'pending' and kind = 'change' and procedure is null and not starts_with(key, $2)
    and tool = $3 and (args = $4 or id = any($5))
  returning id`;

export function waitingCalls(db: Database): WaitingCalls {
  return {
    awaitsLead: async (person, { tool, args }) =>
      (await maybeOne(db, AWAITS_LEAD, [person, tool, args])) !== null,

    replace: (turn, person, { tool, args }, ids) =>
      transaction(db, async (sql) => {
        await holdFence(sql, turn);
        const { rows } = await sql.query<{ id: string }>(REPLACE, [person, `${turn.id}:`, tool, args, ids]);
        return rows.map(({ id }) => id);
      }),
  };
}
