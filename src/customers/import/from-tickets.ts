import { warn } from "../../infra/import/notes.ts";
import { batchOf, newId } from "../../infra/import/plan.ts";
import type { Sql } from "../../infra/postgres/database.ts";

// Imports the customers that a file of tickets names. They are in `people`, and `owners` gets each one's id.

/** Plans the customers that are named and unknown. Those that we have stay as they are. */
export async function planOwners(sql: Sql, isDryRun: boolean): Promise<void> {
  await sql.query(
    `create temp table customer_plan as
     select line, coalesce(id, ${await newId(sql, "customers", "select customer_id from incoming", isDryRun)}) as id, true as is_new
     from people p
     where num_nonnulls(name, email) > 0 and not exists (select from matches where line = p.line)
       and exists (select from incoming where person_key = p.person_key)
     order by line;
     analyze customer_plan;
     create temp table owners as
     select person_key, coalesce(c.id, plan.id) as customer_id, coalesce(c.name, p.name) as name, is_tied,
            line in (select line from account_people) as is_contact
     from people p left join customer_plan plan using (line) left join matches m using (line)
     left join customers c on c.id = m.id and not is_tied;
     analyze owners`,
  );
  const rows = "incoming p join owners o using (person_key)";
  await warn(
    sql,
    "its customer is unknown, and is left out; import the customers, then this file again",
    `select line, coalesce(customer_external_id, p.customer_id::text) from ${rows} where o.customer_id is null and is_tied is null`,
  );
  await warn(
    sql,
    "several customers match it, so it is given to none",
    `select line, coalesce(email, p.name) from ${rows} where is_tied`,
  );
  await warn(
    sql,
    "it goes to the customer with its email address, who has another name",
    `select line, p.name from ${rows} where starts_with(person_key, 'email ') and not is_contact and lower(p.name) <> lower(o.name)`,
  );
}

export function writeOwners(sql: Sql, bounds: number[]): Promise<unknown> {
  return sql.query(
    `insert into customers (id, external_id, name, email, phone, company)
     select plan.id, external_id, coalesce(name, email), email, phone, company from ${batchOf("customer_plan", "people")}`,
    bounds,
  );
}
