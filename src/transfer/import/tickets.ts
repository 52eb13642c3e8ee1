import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import { IMPORT } from "../../tickets/actor.ts";
import type { TicketEdit } from "../../tickets/handling.ts";
import { matchPeople, STRANGER } from "./people.ts";
import type { Writing } from "./plan.ts";
import { assignments, batchOf, differs, inBatches, merged, newId, type Planner } from "./plan.ts";
import { refuse, warn } from "./staging.ts";
import { keepStoredValues } from "./stored-values.ts";

const VALUES = {
  ...merged("t", [
    "external_id",
    "requester",
    "issue_is_internal",
    "topic",
    "status",
    "priority",
    "assignee",
    "created_at",
  ]),
  // A file with subjects only does not cut off the descriptions that an earlier one brought.
  issue: `case when p.id is null and starts_with(t.issue, p.issue || E'\\n\\n') then t.issue else coalesce(p.issue, t.issue) end`,
  resolved_at:
    "case when coalesce(p.status, t.status) = 'resolved' then coalesce(p.resolved_at, t.resolved_at) end",
};
const BATCH = batchOf("ticket_plan", "incoming");
/** What would best tell who the customer is has been damaged. A ticket that we have then stays with its customer. */
const IS_PERSON_IN_DOUBT = `(starts_with(person_key, 'email ') and damaged && '{customer_id,email}'
  or starts_with(person_key, 'name ') and damaged && '{customer_id,email,name,company,phone}')`;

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

/** Plans the customers that are named and unknown. Those that we have stay as they are. */
async function planOwners(sql: Sql, isDryRun: boolean): Promise<void> {
  await sql.query(
    `create temp table customer_plan as
     select line, coalesce(id, ${await newId(sql, "customers", "select customer_id from incoming", isDryRun)}) as id, true as is_new
     from people p
     where num_nonnulls(name, email) > 0 and not exists (select from matches where line = p.line)
       and exists (select from incoming where person_key = p.person_key)
     order by line;
     analyze customer_plan;
     create temp table owners as
     select person_key, coalesce(c.id, plan.id) as customer_id, coalesce(c.name, p.name) as name, is_tied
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
    `select line, p.name from ${rows} where starts_with(person_key, 'email ') and lower(p.name) <> lower(o.name)`,
  );
}

function writeOwners(sql: Sql, bounds: number[]): Promise<unknown> {
  return sql.query(
    `insert into customers (id, external_id, name, email, phone, company)
     select plan.id, external_id, coalesce(name, email), email, phone, company from ${batchOf("customer_plan", "people")}`,
    bounds,
  );
}

/** A ticket that has a card, or is to get one, is changed by its command, so that the card and the clocks follow. */
async function editTracked(tx: Transaction, bounds: number[], { tickets, notify }: Writing): Promise<void> {
  const { rows } = await tx.query<TicketEdit>(
    `select t.id as "ticketId", p.status, p.priority, p.assignee
     from tickets t, ${BATCH} where t.id = plan.id and ($3 or clocks_started_at is not null or ownership <> 'unclaimed')
     order by t.id`,
    [...bounds, notify],
  );
  for (const { ticketId, status, priority, assignee } of rows) {
    const given = {
      status: status ?? undefined,
      priority: priority ?? undefined,
      assignee: assignee ?? undefined,
    };
    await tickets.handling.edit(tx, IMPORT, { ticketId, ...given, notify });
  }
}

async function writeTickets(sql: Transaction, bounds: number[], writing: Writing): Promise<void> {
  await sql.query(
    `insert into tickets (id, external_id, customer_id, requester, issue, issue_is_internal, topic, status, priority,
                          assignee, created_at, updated_at, resolved_at)
     select plan.id, external_id, plan.customer_id, requester, issue, coalesce(issue_is_internal, false), topic,
            coalesce(status, 'open'), coalesce(priority, 'medium'), assignee,
            coalesce(created_at, least(updated_at, resolved_at, now())),
            coalesce(updated_at, greatest(created_at, resolved_at), now()), case when status = 'resolved' then resolved_at end
     from ${BATCH} where is_new`,
    bounds,
  );
  await editTracked(sql, bounds, writing);
  await sql.query(
    `update tickets t set ${assignments("t", VALUES)}, customer_id = coalesce(plan.customer_id, t.customer_id)
     from ${BATCH} where t.id = plan.id and not is_new`,
    bounds,
  );
}

export const planTickets: Planner = async (sql, isDryRun) => {
  await match(sql);
  await refuseDoubtful(sql);
  await refuseDamagedTwins(sql);
  await keepStoredValues(sql, "tickets", "known_tickets");
  await planOwners(sql, isDryRun);
  await sql.query(
    `create temp table ticket_plan as
     select line, coalesce(t.id, p.id, ${await newId(sql, "tickets", "select id from incoming", isDryRun)}) as id,
            t.id is null as is_new, o.customer_id
     from incoming p left join known_tickets k using (line) left join tickets t on t.id = k.id left join owners o using (person_key)
     where t.id is null or ${differs("t", { ...VALUES, customer_id: "coalesce(o.customer_id, t.customer_id)" })}
     order by line`,
  );
  return async (writing) => {
    const { onProgress } = writing;
    await inBatches(
      sql,
      "customer_plan",
      (done, total) => onProgress(done, total, "customers written"),
      (tx, bounds) => writeOwners(tx, bounds),
    );
    await inBatches(
      sql,
      "ticket_plan",
      (done, total) => onProgress(done, total, "tickets written"),
      (tx, bounds) => writeTickets(tx, bounds, writing),
    );
  };
};
