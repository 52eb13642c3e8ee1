import type { Export } from "../infra/postgres/bulk.ts";

/** Each change that an asker or a lead was asked about, with the words that they were shown. */
export const changesExport: Export = {
  columns:
    "kind id at conversation_id asker tool arguments words procedure status decided_by decline_reason".split(
      " ",
    ),
  query: `select 'confirmation' as kind, id::text, created_at as at, conversation_id, person as asker, tool,
                 args as arguments, words, procedure,
                 case when status = 'pending' and expires_at <= now() then 'expired' else status end as status,
                 null as decided_by, null as decline_reason
          from confirmations where kind = 'change'
          union all
          select 'approval', id::text, created_at, conversation_id, asker ->> 'id', tool, args, words, procedure, status,
                 decided_by, decline_reason
          from approvals
          order by at, id`,
};
