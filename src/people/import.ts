import type { Address } from "../domain/people.ts";
import { warn } from "../infra/import/notes.ts";
import { batchOf } from "../infra/import/plan.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import { IMPORT } from "../tickets/actor.ts";
import type { HandlingCommands } from "../tickets/handling.ts";
import { link } from "./links.ts";

// Imports the links in a file of customers.

export const LINES_WITH_NEW_LINKS = "select line from new_links where is_free";

/** A link decides whose records a person sees, so a file never moves one. */
export async function planLinks(sql: Sql): Promise<void> {
  await sql.query(
    `create temp table new_links as
     select line, address, l.customer_id is null and count(*) over (partition by address) = 1 as is_free
     from (select distinct line, unnest(links) as address from incoming where links <> '{}') wanted
     left join matches m using (line) left join links l using (address)
     where l.customer_id is null or l.customer_id is distinct from m.id;
     create index on new_links (line); analyze new_links`,
  );
  await warn(
    sql,
    "a chat id is another customer's too, and is not linked",
    "select line, address from new_links where not is_free",
  );
}

export async function writeLinks(
  sql: Transaction,
  bounds: number[],
  handling: HandlingCommands,
): Promise<void> {
  const { rows } = await sql.query<{ address: Address; id: number }>(
    `select address, plan.id from ${batchOf("customer_plan", "new_links")} where is_free`,
    bounds,
  );
  for (const { address, id } of rows) await link(sql, handling, IMPORT, { who: address, customerId: id });
}
