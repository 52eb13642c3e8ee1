import type { Export } from "../infra/postgres/bulk.ts";

/** The column that holds a platform's people and channels which are linked to a customer. */
export interface LinkColumn {
  platform: string;
  column: `${string}_id`;
}

const COLUMNS = "id external_id name email phone company tier status created_at updated_at".split(" ");

export function customersExport(linkColumns: LinkColumn[]): Export {
  const linked = linkColumns.map(
    ({ platform, column }) =>
      `string_agg(substring(address from ':(.*)'), ' ' order by address)
         filter (where address like '${platform}:%') as ${column}`,
  );
  return {
    columns: [...COLUMNS, ...linkColumns.map(({ column }) => column)],
    query: `select * from customers
      left join (select customer_id as id, ${linked} from linked_addresses group by customer_id) linked using (id)
      order by id`,
  };
}
