import type { Sql } from "../postgres/database.ts";
import { warn } from "./notes.ts";

// Keeps damaged cells from replacing stored values. Some damage shows only beside the stored value.

export interface StoredValues {
  table: string;
  /** The temporary table that gives the id of each line's record, if it has one. */
  known: string;
  /** The columns that stay when the file's cell is plainly damaged. */
  keptIfDamaged: string[];
  textColumns: string[];
  phoneColumns?: string[];
}

/** SQL for whether the phone number `given` is `stored` without its plus, its leading zeros or its country. */
export function lostPrefix(given: string, stored: string): string {
  const digits = (phone: string): string => `ltrim(regexp_replace(${phone}, '[.,]00?$|\\D', '', 'g'), '0')`;
  return `(${stored} ~ '^\\(?[+0]' and ${given} ~ '^[1-9]' and (${digits(stored)} = ${digits(given)}
    or ${given} ~ '^\\d{7,}$' and ${digits(stored)} like '%' || ${given}))`;
}

/** SQL for whether `given` is `stored` as it is saved in an encoding that lacks some of its letters. */
function lostLetters(given: string, stored: string): string {
  const masked = (text: string): string => `regexp_replace(${text}, '(\\?|[^[:ascii:]])+', '?', 'g')`;
  const marks = (text: string): string => `length(${text}) - length(replace(${text}, '?', ''))`;
  return `case when ${marks(given)} > ${marks(stored)} then ${masked(given)} = ${masked(stored)} end`;
}

const NUMBER = String.raw`'^\+?\d{1,15}(\.\d{1,15})?$'`;
const DATE = String.raw`'^(\d{4}-\d\d-\d\d(T[\d:]+)?|\d\d?-[[:alpha:]]{3}|[[:alpha:]]{3}-\d\d)$'`;

/** SQL for whether `given` is what a spreadsheet makes of text such as 007, 1.50 or 3-4. */
function becameNumberOrDate(given: string, stored: string): string {
  return `case when ${given} ~ ${NUMBER} and ${stored} ~ ${NUMBER}
    then ${given}::numeric = ${stored}::numeric and length(${given}) < length(${stored})
    else ${given} ~ ${DATE} and ${stored} ~ '\\d' and ${stored} !~ ${DATE} end`;
}

export async function keepStoredValues(
  sql: Sql,
  { table, known, keptIfDamaged, textColumns, phoneColumns = [] }: StoredValues,
): Promise<void> {
  async function keep(column: string, problem: string, condition: string): Promise<void> {
    await sql.query(
      `create temp table harmful as select line, left(p.${column}, 60) as value
       from incoming p join ${known} k using (line) join ${table} r on r.id = k.id
       where p.${column} <> r.${column} and ${condition};
       update incoming set ${column} = null where line in (select line from harmful)`,
    );
    await warn(sql, `${column} ${problem}, and replaces nothing`, "select line, value from harmful");
    await sql.query("drop table harmful");
  }

  const cleared = keptIfDamaged.map(
    (column) => `${column} = case when not '${column}' = any(damaged) then ${column} end`,
  );
  await sql.query(
    `update incoming p set ${cleared} from ${known} k where k.line = p.line and damaged is not null`,
  );
  for (const column of textColumns) {
    const [given, stored] = [`p.${column}`, `r.${column}`];
    await keep(column, "has question marks in place of letters", lostLetters(given, stored));
    await keep(column, "has been made a number or a date", becameNumberOrDate(given, stored));
  }
  for (const column of phoneColumns)
    await keep(column, "has lost its plus or its leading zero", lostPrefix(`p.${column}`, `r.${column}`));
}
