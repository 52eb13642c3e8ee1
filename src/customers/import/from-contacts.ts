import { refuse, STRANGER } from "../../infra/import/notes.ts";
import { assignments, batchOf, differs, merged, newId } from "../../infra/import/plan.ts";
import type { IdColumn } from "../../infra/import/rounded-ids.ts";
import { keepStoredValues } from "../../infra/import/stored-values.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { findNamedAccounts, folded } from "./named-accounts.ts";

// Imports a file of contacts. A contact who exists never moves to another account.

const VALUES = merged("k", ["external_id", "name", "email", "phone", "created_at"]);
const BATCH = batchOf("contact_plan", "incoming");

export const CONTACT_IDS: IdColumn = {
  field: "external_id",
  column: "external_id",
  table: "contacts",
  isSame: "lower(p.email) = lower(r.email) or lower(p.name) = lower(r.name)",
};

/** SQL for whether the row `p`, which has the id of the contact `k`, is plainly someone else. */
export const IS_OTHER_PERSON = `coalesce(lower(p.name) <> lower(k.name) and lower(p.email) <> lower(k.email), false)`;

/** Fills `accounts`. An id that no customer has gives way to the company's name, if that account has no other id. */
async function findAccounts(sql: Sql): Promise<void> {
  await findNamedAccounts(sql);
  await sql.query(
    `create temp table accounts as
     select line, coalesce(own.id, theirs.id, by_name.id) as id, named.company is not null and named.id is null as is_tied
     from incoming p
     left join customers own on own.id = p.customer_id
     left join customers theirs on theirs.external_id = p.customer_external_id and p.customer_id is null
     left join named_accounts named on named.company = p.company
     left join customers by_name on by_name.id = named.id and p.customer_id is null
       and (p.customer_external_id is null or by_name.external_id is null);
     analyze accounts`,
  );
}

/** Fills `known_contacts`. An id decides, then an address. A name does only within the account. */
async function matchKnown(sql: Sql): Promise<void> {
  await sql.query(
    `create temp table known_contacts as
     select distinct on (line) line, id from (
       select line, k.id, 0 as rank from incoming p join contacts k on k.id = p.id
       union all
       select line, k.id, 0 from incoming p join contacts k using (external_id) where p.id is null
       union all
       select line, k.id, 1 from incoming p join contacts k on lower(k.email) = lower(p.email)
       where p.id is null and (p.external_id is null or k.external_id is null)
       union all
       select line, k.id, 2 from incoming p join accounts a using (line)
       join contacts k on k.customer_id = a.id and lower(coalesce(k.name, k.phone)) = lower(coalesce(p.name, p.phone))
       where p.id is null and num_nonnulls(k.email, k.external_id) = 0 and coalesce(p.phone = k.phone, true)
     ) candidates order by line, rank, id;
     analyze known_contacts`,
  );
}

function refuseDoubtfulAccounts(sql: Sql): Promise<void> {
  const company = folded("p.company");
  return refuse(
    sql,
    `select line, case
       when k.customer_id <> a.id then 'it is a contact of customer ' || k.customer_id || ', and a file does not move one'
       when k.id is not null then null
       when a.id is null and p.customer_id is not null then 'there is no customer ' || p.customer_id
       when a.id is null and p.customer_external_id is not null then 'no customer has the external id ' || p.customer_external_id
         || '. Import the customers first or, if the ids are Deskhand''s, add --map deskhand_customer_id=COLUMN'
       when a.id is null and is_tied then 'several customers are called "' || p.company || '"; give the account''s id'
       when a.id is null and p.company is not null then 'no customer is called "' || p.company || '". Import the customers first'
       when a.id is null then 'it names no account'
       when ${company} not in (${folded("c.name")}, ${folded("coalesce(c.company, c.name)")})
         then 'its account''s id is that of "' || c.name || '", and not of "' || p.company || '"'
     end
     from incoming p join accounts a using (line) left join customers c on c.id = a.id
     left join known_contacts known using (line) left join contacts k on k.id = known.id`,
  );
}

function refuseDoubtfulPeople(sql: Sql): Promise<void> {
  return refuse(
    sql,
    `with shared as (
       select line, min(c.id) as customer_id from incoming p join accounts a using (line)
       join customers c on lower(c.email) = lower(p.email)
       left join known_contacts known using (line) left join contacts k on k.id = known.id
       where c.id <> coalesce(k.customer_id, a.id) and lower(p.email) is distinct from lower(k.email) group by line
     )
     select line, case
       when ${IS_OTHER_PERSON} then '${STRANGER}'
       when k.id is null and num_nonnulls(p.name, p.email, p.phone) = 0 then 'it has no name, email address or phone number'
       when k.id is null and p.external_id is null and p.id is null
         and (damaged && '{external_id,email}' or p.email is null and damaged && '{name,phone}')
         and exists (select from contacts where customer_id = a.id and (p.email is null or lower(name) = lower(p.name)))
         then 'it may be a contact that exists, and what would tell is damaged: ' || array_to_string(damaged, ', ')
       when by_id.id <> p.id then 'its external_id belongs to another contact, of customer ' || by_id.customer_id
       when by_email.id is distinct from k.id and by_email.id is not null
         then 'its email address belongs to another contact, of customer ' || by_email.customer_id
       when shared.customer_id is not null then 'its email address belongs to customer ' || shared.customer_id
     end
     from incoming p join accounts a using (line) left join shared using (line)
     left join known_contacts known using (line) left join contacts k on k.id = known.id
     left join contacts by_id on by_id.external_id = p.external_id
     left join contacts by_email on lower(by_email.email) = lower(p.email)`,
  );
}

/** Rows with different ids can still be one contact, or bring one address. The first counts. */
function refuseRepeatedPeople(sql: Sql): Promise<void> {
  return refuse(
    sql,
    `select line, case
       when known.id is not null and line <> min(line) over same_contact
         then 'it is the same record as line ' || min(line) over same_contact
       when email is not null and line <> min(line) over same_address
         then 'it has the email address of line ' || min(line) over same_address
     end
     from incoming left join known_contacts known using (line)
     window same_contact as (partition by known.id), same_address as (partition by lower(email))`,
  );
}

/** Refuses the rows that are in doubt, and fills `matches` with the account and the stored contact of each other row. */
export async function matchContacts(sql: Sql): Promise<void> {
  await findAccounts(sql);
  await matchKnown(sql);
  await refuseDoubtfulAccounts(sql);
  await refuseDoubtfulPeople(sql);
  await refuseRepeatedPeople(sql);
  await keepStoredValues(sql, {
    table: "contacts",
    known: "known_contacts",
    keptIfDamaged: ["external_id", "name", "email", "phone"],
    textColumns: ["name", "email"],
    phoneColumns: ["phone"],
  });
  await sql.query(
    `create temp table matches as
     select line, coalesce(k.customer_id, a.id) as id, k.id as contact_id
     from incoming join accounts a using (line) left join known_contacts known using (line) left join contacts k on k.id = known.id;
     analyze matches`,
  );
}

/** Fills `contact_plan`. `alsoChanged` selects the lines that count as a change though their fields are the same. */
export async function planContacts(sql: Sql, alsoChanged: string, isDryRun: boolean): Promise<void> {
  await sql.query(
    `create temp table contact_plan as
     select line, coalesce(k.id, p.id, ${await newId(sql, "contacts", "select id from incoming", isDryRun)}) as id,
            k.id is null as is_new, m.id as customer_id
     from incoming p join matches m using (line) left join contacts k on k.id = m.contact_id
     where k.id is null or ${differs("k", VALUES)} or line in (${alsoChanged})
     order by line`,
  );
}

export async function writeContacts(sql: Sql, bounds: number[]): Promise<void> {
  await sql.query(
    `insert into contacts (id, customer_id, external_id, name, email, phone, created_at, updated_at)
     select plan.id, plan.customer_id, external_id, name, email, phone,
            coalesce(created_at, updated_at, now()), coalesce(updated_at, created_at, now())
     from ${BATCH} where is_new`,
    bounds,
  );
  await sql.query(
    `update contacts k set ${assignments("k", VALUES)} from ${BATCH} where k.id = plan.id and not is_new`,
    bounds,
  );
}
