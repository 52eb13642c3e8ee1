import { planOwners } from "../../customers/import/from-tickets.ts";
import { matchPeople } from "../../customers/import/matching.ts";
import { matchAccountPeople, planNewContacts } from "../../customers/import/requesters.ts";
import { refuse, STRANGER } from "../../infra/import/notes.ts";
import { differs, newId } from "../../infra/import/plan.ts";
import type { IdColumn } from "../../infra/import/rounded-ids.ts";
import { keepStoredValues } from "../../infra/import/stored-values.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { valuesAfter } from "./fields.ts";
import { planMerges } from "./merges.ts";

export const TICKET_IDS: IdColumn = {
  field: "external_id",
  column: "external_id",
  table: "tickets",
  isSame: `coalesce(split_part(p.issue, E'\\n', 1) = split_part(r.issue, E'\\n', 1), true)
    and coalesce(p.created_at = r.created_at, true)`,
};

/** What would best tell who the customer is has been damaged. A ticket that we have then stays with its customer. */
const IS_PERSON_IN_DOUBT = `(starts_with(person_key, 'email ') and damaged && '{customer_id,email}'
  or starts_with(person_key, 'name ') and damaged && '{customer_id,email,name,company,phone}')`;

/** A ticket that we have never leaves its customer for the account of a contact. */
const CUSTOMER = "coalesce(case when is_contact then t.customer_id end, o.customer_id)";
const UNPLACED_LINES = `select line from incoming left join known_tickets k using (line) left join tickets t on t.id = k.id
  where t.customer_id is null`;

/** `people` gets one row for each customer that the file mentions, and `known_tickets` the rows that we have already. */
async function match(sql: Sql): Promise<void> {
  await sql.query(
    `create temp table known_tickets as
     select line, t.id from incoming p join tickets t on t.id = p.id
     union all select line, t.id from incoming p join tickets t using (external_id) where p.id is null;
     analyze known_tickets;
     update incoming set person_key = null, name = null, email = null
     where ${IS_PERSON_IN_DOUBT} and line in (select line from known_tickets);
     create temp table people as
     select distinct on (person_key) line, person_key, customer_id as id, customer_external_id as external_id,
            name, email, phone, company, null::timestamptz as created_at
     from incoming where person_key is not null order by person_key, damaged is not null, num_nulls(name, email), line;
     create index on people (line); analyze people`,
  );
  await matchPeople(sql, "people");
  await matchAccountPeople(sql);
  await matchByContent(sql);
}

/** A ticket with no id has another fingerprint once its customer is written in another way, as after cleaning. */
async function matchByContent(sql: Sql): Promise<void> {
  await sql.query(
    `insert into known_tickets
     select distinct on (id) line, id from (
       select distinct on (p.line) p.line, t.id
       from incoming p join people using (person_key) join matches m on m.line = people.line and not is_tied
       join tickets t on t.customer_id = m.id and t.issue = p.issue and t.created_at = coalesce(p.created_at, t.created_at)
       where starts_with(p.external_id, 'row:') and starts_with(t.external_id, 'row:')
         and not exists (select from known_tickets k where k.line = p.line)
         and not exists (select from known_tickets k where k.id = t.id)
       order by p.line, t.id
     ) alike order by id, line`,
  );
}

/** A ticket with another subject, and another date or customer, is not the one that we have under its id. */
function refuseDoubtful(sql: Sql): Promise<void> {
  return refuse(
    sql,
    `select p.line, case
       when t.id is null and p.issue is null and 'issue' = any(p.damaged) then 'its subject or description is a spreadsheet''s error'
       when t.id is null and p.issue is null then 'it has no subject or description'
       when split_part(p.issue, E'\\n', 1) <> split_part(t.issue, E'\\n', 1) and coalesce(p.created_at <> t.created_at,
         t.customer_id is distinct from m.id and t.customer_id is not null and num_nonnulls(p.name, p.email) > 0)
         then '${STRANGER}'
       when is_stranger and t.customer_id is distinct from m.id then '${STRANGER.replace("its id", "its customer id")}'
       when holder.id <> p.id then 'its external_id belongs to ticket ' || holder.id
     end
     from incoming p left join known_tickets k using (line) left join tickets t on t.id = k.id
     left join tickets holder on holder.external_id = p.external_id and p.id is not null
     left join people using (person_key) left join matches m on m.line = people.line`,
  );
}

/** A ticket with no id is known by its customer, text and date. With one of them damaged, it would be added again. */
function refuseDamagedTwins(sql: Sql): Promise<void> {
  return refuse(
    sql,
    `with imported as (select issue, created_at from tickets where starts_with(external_id, 'row:'))
     select line, 'it has no id, and may be a ticket that was imported before. Damaged: ' || array_to_string(damaged, ', ')
     from incoming p
     where starts_with(external_id, 'row:') and damaged && '{customer_id,email,name,company,phone,issue,created_at}'
       and not exists (select from known_tickets where line = p.line)
       and case
         when 'issue' = any(damaged) and created_at is null then exists (select from imported)
         when 'issue' = any(damaged) then created_at in (select created_at from imported)
         when created_at is null then md5(issue) in (select md5(issue) from imported)
         else (md5(issue), created_at) in (select md5(issue), created_at from imported)
       end`,
  );
}

/** Fills `ticket_plan`, and `customer_plan` and `contact_plan` with the people that the file names and we lack. */
export async function planTickets(sql: Sql, isDryRun: boolean): Promise<void> {
  await match(sql);
  await refuseDoubtful(sql);
  await refuseDamagedTwins(sql);
  await keepStoredValues(sql, {
    table: "tickets",
    known: "known_tickets",
    keptIfDamaged: ["external_id", "requester", "issue", "topic", "status", "assignee", "tags"],
    textColumns: ["issue", "assignee"],
  });
  await planOwners(sql, isDryRun);
  await planNewContacts(sql, UNPLACED_LINES);
  await planMerges(sql);
  await sql.query(
    `create temp table ticket_plan as
     select line, coalesce(t.id, p.id, ${await newId(sql, "tickets", "select id from incoming", isDryRun)}) as id,
            t.id is null as is_new, ${CUSTOMER} as customer_id
     from incoming p left join known_tickets k using (line) left join tickets t on t.id = k.id left join owners o using (person_key)
     where t.id is null or ${differs("t", valuesAfter(CUSTOMER))} or line in (select line from merge_plan)
     order by line`,
  );
}
