import { warn } from "../../infra/import/notes.ts";
import { batchOf } from "../../infra/import/plan.ts";
import type { Sql } from "../../infra/postgres/database.ts";

// Imports the domains in a file of customers.

export const LINES_WITH_NEW_DOMAINS = "select line from new_domains where is_free";

/** A file never takes a domain from an account. Of the rows that want a new one, the first gets it. */
export async function planDomains(sql: Sql): Promise<void> {
  await sql.query(
    `create temp table new_domains as
     select line, domain, d.customer_id is null and line = min(line) over (partition by domain) as is_free
     from (select distinct line, unnest(domains) as domain from incoming where domains <> '{}') wanted
     left join matches m using (line) left join customer_domains d using (domain)
     where d.customer_id is null or d.customer_id is distinct from m.id;
     create index on new_domains (line); analyze new_domains`,
  );
  await warn(
    sql,
    "a domain is another customer's, and is left out",
    "select line, domain from new_domains where not is_free",
  );
}

/** One that staff have given to another account meanwhile stays there. */
export async function writeDomains(sql: Sql, bounds: number[]): Promise<void> {
  await sql.query(
    `insert into customer_domains (domain, customer_id)
     select domain, plan.id from ${batchOf("customer_plan", "new_domains")} where is_free on conflict do nothing`,
    bounds,
  );
}
