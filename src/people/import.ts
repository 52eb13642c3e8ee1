import { warn } from "../infra/import/notes.ts";
import { batchOf } from "../infra/import/plan.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import { IMPORT } from "../tickets/actor.ts";
import type { HandlingCommands } from "../tickets/handling.ts";
import { link, type NewLink } from "./links.ts";

// Imports the links in a file of customers or of contacts. In `matches`, `id` is a row's customer in both.

export const LINES_WITH_NEW_LINKS = "select line from new_links where is_free";

/** As SQL for the link `l`, the match `m` and the `plan`. */
const KINDS = {
  customers: {
    isDone: "l.customer_id = m.id",
    isFree: "l.customer_id is null",
    warning: "a chat id is another customer's too, and is not linked",
    plan: "customer_plan",
    target: `plan.id as "customerId"`,
  },
  contacts: {
    isDone: "l.contact_id = m.contact_id",
    // A link to the same account only learns which contact it is.
    isFree: "(l.customer_id is null or l.customer_id = m.id and l.contact_id is null)",
    warning: "a chat id is another customer's or contact's too, and is not linked",
    plan: "contact_plan",
    target: `plan.customer_id as "customerId", plan.id as "contactId"`,
  },
};

type Kind = keyof typeof KINDS;

/** A link decides whose records a person sees, so a file never moves one. */
export async function planLinks(sql: Sql, kind: Kind): Promise<void> {
  const { isDone, isFree, warning } = KINDS[kind];
  await sql.query(
    `create temp table new_links as
     select line, address, ${isFree} and count(*) over (partition by address) = 1 as is_free
     from (select distinct line, unnest(links) as address from incoming where links <> '{}') wanted
     left join matches m using (line) left join links l using (address)
     where (${isDone}) is not true;
     create index on new_links (line); analyze new_links`,
  );
  await warn(sql, warning, "select line, address from new_links where not is_free");
}

export async function writeLinks(
  sql: Transaction,
  kind: Kind,
  bounds: number[],
  handling: HandlingCommands,
): Promise<void> {
  const { plan, target } = KINDS[kind];
  const { rows } = await sql.query<NewLink>(
    `select address as who, ${target} from ${batchOf(plan, "new_links")} where is_free`,
    bounds,
  );
  for (const row of rows) await link(sql, handling, IMPORT, row);
}
