import { refuse, STRANGER, warn } from "../../infra/import/notes.ts";
import { assignments, batchOf, differs, merged, newId } from "../../infra/import/plan.ts";
import { keepStoredValues } from "../../infra/import/stored-values.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { matchPeople } from "./matching.ts";

// Imports a file of customers.

const VALUES = merged("c", [
  "external_id",
  "name",
  "email",
  "phone",
  "company",
  "tier",
  "status",
  "owner",
  "created_at",
]);
const BATCH = batchOf("customer_plan", "incoming");

function refuseDoubtful(sql: Sql): Promise<void> {
  return refuse(
    sql,
    `select line, case
       when is_stranger then '${STRANGER}'
       when is_tied then 'several customers match it; give it an id'
       when line <> first_line then 'it is the same record as line ' || first_line
       when holder.id <> p.id then 'its external_id belongs to customer ' || holder.id
       when m.id is null and num_nonnulls(p.name, p.email, p.company) = 0 then 'it has no name or email address'
     end
     from incoming p left join matches m using (line) left join customers holder using (external_id)`,
  );
}

/** A row that matches nobody because its id, address or name is damaged must not add its customer again. */
function refuseDamagedTwins(sql: Sql): Promise<void> {
  return refuse(
    sql,
    `select line, case
       when email is null and 'name' = any(damaged) then 'its name is damaged, and it has no address or id'
       when lower(name) in (select lower(name) from customers)
         then 'a customer has its name, and what would tell them apart is damaged: ' || array_to_string(damaged, ', ')
     end
     from incoming p where id is null and external_id is null and not exists (select from matches where line = p.line)
       and (damaged && '{external_id,email}' or email is null and damaged && '{name,company,phone}')`,
  );
}

export async function writeCustomers(sql: Sql, bounds: number[]): Promise<void> {
  await sql.query(
    `insert into customers (id, external_id, name, email, phone, company, owner, tier, status, created_at, updated_at)
     select plan.id, external_id, coalesce(name, email, company), email, phone, company, owner, coalesce(tier, 'standard'),
            coalesce(status, 'active'), coalesce(created_at, updated_at, now()), coalesce(updated_at, created_at, now())
     from ${BATCH} where is_new`,
    bounds,
  );
  await sql.query(
    `update customers c set ${assignments("c", VALUES)} from ${BATCH} where c.id = plan.id and not is_new`,
    bounds,
  );
}

/** Fills `matches`, and refuses the rows whose customer is in doubt. */
export async function matchCustomers(sql: Sql): Promise<void> {
  await matchPeople(sql, "incoming");
  await refuseDoubtful(sql);
  await refuseDamagedTwins(sql);
  await keepStoredValues(sql, {
    table: "customers",
    known: "matches",
    keptIfDamaged: ["external_id", "name", "email", "phone", "company", "tier", "status", "owner"],
    textColumns: ["name", "email", "company", "owner"],
    phoneColumns: ["phone"],
  });
}

/** Fills `customer_plan`. `alsoChanged` selects the lines that count as a change though their fields are the same. */
export async function planCustomers(sql: Sql, alsoChanged: string, isDryRun: boolean): Promise<void> {
  await sql.query(
    `create temp table customer_plan as
     select line, coalesce(c.id, p.id, ${await newId(sql, "customers", "select id from incoming", isDryRun)}) as id, c.id is null as is_new
     from incoming p left join matches m using (line) left join customers c on c.id = m.id
     where c.id is null or ${differs("c", VALUES)} or line in (${alsoChanged})
     order by line`,
  );
  await warn(
    sql,
    "it shares its email address with another customer, and is kept apart",
    `select line, email from (
       select line, email, count(*) over (partition by lower(email) collate "C") as holders from (
         select line, email from incoming join customer_plan using (line) where is_new
         union all select null, email from customers
         union all select null, email from contacts
       ) everyone where email is not null
     ) counted where line is not null and holders > 1`,
  );
}

/** Until the planner has new statistics, look-ups are planned for the table as it was. */
export async function analyzeCustomers(sql: Sql): Promise<void> {
  await sql.query("analyze customers, contacts, customer_domains");
}
