import type { Sql } from "../postgres/database.ts";
import type { Mentions } from "./mentions.ts";
import type { ShownRecords } from "./shown-records.ts";

/** How many of the customer's own rows went, of the kinds that are reported. */
export interface Removed {
  contacts: number;
  tickets: number;
  messages: number;
  posts: number;
  /** Staff's, which showed their records and no others. */
  answers: number;
  files: number;
  confirmations: number;
  approvals: number;
  drafts: number;
}

/** What to look for in other people's rows. */
export interface Forgetting {
  /** The customer's chat addresses. */
  people: Set<string>;
  mentions: Mentions;
  records: ShownRecords;
}

/** A module's share in erasing a customer, or one person. Every part finds, then every part removes, then every part strips. */
export interface ErasurePart {
  /**
   * Queries, each of which fills the temporary table of its name. That is how parts tell each other what is
   * theirs: a query may read any part's tables, and where several parts give one name, the table has all their rows.
   * Rows are theirs by who wrote them and which records they are about, never by the words in them.
   */
  finds?: Record<string, string>;
  /** Deletes or blanks the customer's own rows. */
  remove?(sql: Sql): Promise<Partial<Removed>>;
  /** Takes their mentions out of other people's rows, which stay. Returns how many changed, by table. */
  strip?(sql: Sql, forgetting: Forgetting): Promise<Record<string, number>>;
}

/** Runs a statement, and returns how many rows it changed. */
export async function countChanged(sql: Sql, statement: string): Promise<number> {
  return (await sql.query(statement)).rowCount ?? 0;
}
