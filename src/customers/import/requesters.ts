import { warn } from "../../infra/import/notes.ts";
import { batchOf } from "../../infra/import/plan.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { IS_OTHER_PERSON } from "./from-contacts.ts";
import { findNamedAccounts } from "./named-accounts.ts";

// The requesters in a file of tickets who are not customers themselves, but people of an account. They are in
// `people`, and go into `account_people`. An email address's domain joins nobody to anything.

/** Fills `employers`. Its `id` is null for someone whose rows name several accounts, or an account and something else. */
async function findEmployers(sql: Sql): Promise<void> {
  await findNamedAccounts(sql);
  await sql.query(
    `create temp table employers as
     select person_key, case when count(a.id) = count(*) and min(a.id) = max(a.id) then min(a.id) end as id
     from incoming p left join named_accounts a using (company) where company is not null and person_key is not null
     group by person_key having count(a.company) > 0;
     analyze employers`,
  );
}

/** A system may number its people and its organisations apart, so requester 2 need not be the account with the id 2. */
const HAS_ONLY_ITS_NUMBER =
  "c.external_id = p.external_id and c.email is null and lower(c.name) <> lower(p.name)";

/** Call it after `matchPeople`. In `matches`, each of them then has their account. */
export async function matchAccountPeople(sql: Sql): Promise<void> {
  await findEmployers(sql);
  await sql.query(
    `create temp table account_people as
     with unmatched as (
       select p.*, e.id as employer_id
       from people p left join employers e using (person_key)
       left join matches m using (line) left join customers c on c.id = m.id
       where p.id is null and (m.line is null or ${HAS_ONLY_ITS_NUMBER})
     ), candidates (line, customer_id, is_new, is_stranger, rank) as (
       select line, k.customer_id, false, ${IS_OTHER_PERSON}, 0 from unmatched p join contacts k using (external_id)
       union all
       select line, k.customer_id, false, false, 1 from unmatched p join contacts k on lower(k.email) = lower(p.email)
       union all
       select line, k.customer_id, false, false, 2 from unmatched p
       join contacts k on k.customer_id = employer_id and lower(k.name) = lower(p.name)
       where num_nonnulls(p.external_id, p.email) = 0
       union all
       select line, employer_id, true, false, 3 from unmatched p
       where employer_id is not null
         and not exists (select from customers where lower(email) = lower(p.email) and id <> employer_id)
     )
     select distinct on (line) line, customer_id, is_new, is_stranger from candidates order by line, rank;
     analyze account_people;
     delete from matches where line in (select line from account_people);
     insert into matches (line, id, is_stranger, is_tied, first_line)
     select line, customer_id, is_stranger, false, line from account_people;
     analyze matches`,
  );
}

/** Fills `contact_plan`. `unplaced` selects the lines whose tickets are new or have no customer: only those bring a contact. */
export async function planNewContacts(sql: Sql, unplaced: string): Promise<void> {
  await sql.query(
    `create temp table contact_plan as
     select distinct on (coalesce(lower(email), line::text)) line, customer_id, is_new
     from people join account_people using (line)
     where is_new and num_nonnulls(name, email, phone) > 0
       and person_key in (select person_key from incoming where line in (${unplaced}))
     order by coalesce(lower(email), line::text), external_id is null, line`,
  );
  await warn(
    sql,
    "its requester's organisation is not one account's alone, so they become a customer of their own",
    `select p.line, p.company from incoming p join employers e using (person_key) join people using (person_key)
     join customer_plan plan on plan.line = people.line where e.id is null`,
  );
  await warn(
    sql,
    "it goes to the account that has its requester as a contact, though it names another",
    `select p.line, p.company from incoming p join named_accounts named using (company) join people using (person_key)
     join account_people a on a.line = people.line where named.id <> a.customer_id and p.line in (${unplaced})`,
  );
}

/** One whom staff have added meanwhile stays as they are. */
export function writeNewContacts(sql: Sql, bounds: number[]): Promise<unknown> {
  return sql.query(
    `insert into contacts (customer_id, external_id, name, email, phone)
     select plan.customer_id, external_id, name, email, phone from ${batchOf("contact_plan", "people")}
     order by plan.line on conflict do nothing`,
    bounds,
  );
}
