import type { Sql } from "../postgres/database.ts";
import { refuse } from "./notes.ts";

// An id that has been a number in a spreadsheet still looks like an id, and would add its record a second time.

/** A spreadsheet holds 15 digits of a number. Of one with 12 or more it shows 6, and may save only those. */
const ROUNDINGS = [
  { kept: 15, fromLength: 16 },
  { kept: 6, fromLength: 12 },
];
/** So many zeros are there by chance once in 10,000 files. */
const TELLING_ZEROS = 4;

export interface IdColumn {
  /** As the report names it. */
  field: string;
  /** Of `incoming`. */
  column: string;
  /** The table whose `external_id` it is. */
  table: string;
  /** SQL for whether the row `p` is about the record `r`, ids aside. */
  isSame: string;
}

/** SQL for the ids in a column that are numbers which match `pattern`, apart from any `--source` before them. */
function numbersIn(table: string, column: string, pattern: string): string {
  return `select *, rtrim(${column}, '0123456789') as source, substring(${column} from '[0-9]+$') as digits
    from ${table} where ${column} ~ '(^|:)${pattern}$'`;
}

function isUnknown({ column, table }: IdColumn): string {
  return `not exists (select from ${table} where external_id = p.${column})`;
}

function reason({ field }: IdColumn, damage: string): string {
  return `'a spreadsheet has ${damage} its ${field}; export that column as text'`;
}

/** One id may end in zeros. When all the long ones in a column do, they were rounded. */
async function refuseRoundedColumn(sql: Sql, ids: IdColumn): Promise<void> {
  for (const { kept, fromLength } of ROUNDINGS) {
    await refuse(
      sql,
      `with long as (select line, ${ids.column}, substr(digits, ${kept + 1}) as rest
                     from (${numbersIn("incoming", ids.column, `[1-9][0-9]{${fromLength - 1},}`)}) numbers)
       select line, ${reason(ids, "rounded")} from long p
       where not exists (select from long where rest ~ '[1-9]')
         and (select sum(length(rest)) from (select distinct ${ids.column}, rest from long) once) >= ${TELLING_ZEROS}
         and ${isUnknown(ids)}`,
    );
  }
}

/** Refuses a new id that is what a spreadsheet makes of the stored id of the same record. */
function refuseTwins(sql: Sql, ids: IdColumn): Promise<void> {
  const rounded = (digits: number): string => `round(number, ${digits} - length(digits))`;
  // The last is what a script makes of it.
  const forms = `number, trunc(number, 15 - length(digits)), ${[15, 6, 5, 4, 3].map(rounded)}, number::float8::text::numeric`;
  return refuse(
    sql,
    `with stored as (
       select *, digits::numeric as number from (${numbersIn(ids.table, "external_id", "(0[0-9]{1,40}|[0-9]{12,40})")}) r
       where not exists (select from incoming where ${ids.column} = r.external_id)
     )
     select distinct on (line) line,
       case when form = number then ${reason(ids, "dropped the leading zeros of")} else ${reason(ids, "rounded")} end
     from stored r cross join unnest(array[${forms}]) as form
     join incoming p on p.${ids.column} = source || form
     where (form = number or number >= 1e11) and p.id is null and (${ids.isSame}) and ${isUnknown(ids)}`,
  );
}

export async function refuseRoundedIds(sql: Sql, ids: IdColumn): Promise<void> {
  await refuseRoundedColumn(sql, ids);
  await refuseTwins(sql, ids);
}
