import type { IdColumn } from "../../infra/import/rounded-ids.ts";
import { lostPrefix } from "../../infra/import/stored-values.ts";
import type { Sql } from "../../infra/postgres/database.ts";

/** What an import takes off an id, an address or a name. Version 0.1.0 stored them with it. */
const STRAY_MARKS = String.raw`[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]|(?<=^|:)(="|'')|"$`;

function surestKey(row: string): string {
  return `coalesce(${row}.external_id, lower(${row}.email), lower(${row}.name))`;
}

/**
 * Finds the customer that each row of the table `people` is, into the temporary table `matches`. An id decides.
 * An address does only where it joins no two source ids, and a name only among customers that have nothing else.
 */
export async function matchPeople(sql: Sql, people: string): Promise<void> {
  const byEmail = `select p.line, c.id, false,
      1 + 2 * (lower(c.name) is distinct from lower(p.name))::int + (c.external_id is not null)::int
    from ${people} p join customers c on lower(c.email) = lower(p.email) where p.id is null`;
  // Two systems both have a customer 7. Taking one for the other would show them each other's tickets.
  const isStranger = `coalesce(lower(p.name) <> lower(c.name) and p.created_at is distinct from c.created_at
    and coalesce(lower(p.email) <> lower(c.email), p.id is not null), false)`;
  await sql.query(
    `create temp table matches as
     with candidates (line, id, is_stranger, rank) as (
       select p.line, c.id, ${isStranger}, 0 from ${people} p join customers c on c.id = p.id
       union all
       select p.line, c.id, ${isStranger}, 0 from ${people} p join customers c using (external_id) where p.id is null
       union all ${byEmail} and p.external_id is null
       union all ${byEmail} and p.external_id is not null and c.external_id is null
       union all
       select p.line, c.id, false, 5 from ${people} p join customers c on lower(c.name) = lower(p.name)
       where num_nonnulls(p.id, p.external_id, p.email, c.external_id, c.email) = 0
         and coalesce(p.company = c.company, true) and coalesce(p.phone = c.phone or ${lostPrefix("p.phone", "c.phone")}, true)
       union all
       select p.line, c.id, false, 6 from ${people} p
       join customers c on regexp_replace(${surestKey("c")}, '${STRAY_MARKS}', '', 'g') = ${surestKey("p")}
       where p.id is null and ${surestKey("c")} ~ '${STRAY_MARKS}'
     ), best as (
       select distinct on (line) *, count(*) over (partition by line, rank) > 1 as is_tied from candidates order by line, rank
     ), claims as (
       select *, first_value(line) over (partition by id order by is_tied, rank, line) as first_line from best
     )
     select line, claims.id, is_stranger, is_tied, first_line from claims join ${people} p using (line)
     where p.external_id is null or rank = 0 or line = first_line and not is_tied;
     analyze matches`,
  );
}

/** For a column of the file that holds another system's ids of customers. */
export function customerIds(field: string, column: string): IdColumn {
  const isSame = "lower(p.email) = lower(r.email) or lower(p.name) = lower(r.name)";
  return { field, column, table: "customers", isSame };
}
