import type { Export } from "../infra/postgres/bulk.ts";

export const ticketsExport: Export = {
  columns: [
    ..."id external_id customer_id customer_name customer_email requester issue issue_is_internal".split(" "),
    ..."topic status priority assignee created_at updated_at resolved_at tags merged_into is_private".split(
      " ",
    ),
  ],
  query: `select t.*, array_to_string(t.tags, ' ') as tags, c.name as customer_name, c.email as customer_email
    from tickets t left join customer_summaries c on c.id = t.customer_id order by t.id`,
};
