import type { Export } from "../infra/postgres/bulk.ts";

/** The column that holds a platform's people and channels which are linked to a customer. */
export interface LinkColumn {
  platform: string;
  column: `${string}_id`;
}

const CUSTOMER_COLUMNS = "id external_id name email phone company tier status created_at updated_at".split(
  " ",
);
const CONTACT_COLUMNS =
  "id external_id customer_id customer_name name email phone created_at updated_at".split(" ");

/** SQL that joins each record's links to it, by its `id`. */
function withLinks(linkColumns: LinkColumn[], key: "customer_id" | "contact_id"): string {
  const linked = linkColumns.map(
    ({ platform, column }) =>
      `string_agg(substring(address from ':(.*)'), ' ' order by address)
         filter (where address like '${platform}:%') as ${column}`,
  );
  return `left join (select ${key} as id, ${linked} from linked_addresses group by ${key}) linked using (id)`;
}

export function customersExport(linkColumns: LinkColumn[]): Export {
  return {
    columns: [...CUSTOMER_COLUMNS, ...linkColumns.map(({ column }) => column), "domains", "owner"],
    query: `select * from customers ${withLinks(linkColumns, "customer_id")}
      left join (select customer_id as id, string_agg(domain, ' ' order by domain) as domains
                 from customer_domains group by customer_id) owned using (id)
      order by id`,
  };
}

export function contactsExport(linkColumns: LinkColumn[]): Export {
  return {
    columns: [...CONTACT_COLUMNS, ...linkColumns.map(({ column }) => column)],
    query: `select * from contacts ${withLinks(linkColumns, "contact_id")}
      join (select id as customer_id, name as customer_name from customers) accounts using (customer_id)
      order by id`,
  };
}
