import type { Export } from "../../infra/postgres/bulk.ts";

/** `text` is the answer that was delivered, which is made from the `body`. */
export const memoryExport: Export = {
  columns: "kind id customer_id person person_name place audience at words status text".split(" "),
  query: `select kind, id, customer_id, person, person_name, (place ->> 'platform') || ':' || (place ->> 'channel') as place,
                 audience, at, words, status, null as text, answer as body
          from memory_items order by customer_id, at, kind, id`,
};
