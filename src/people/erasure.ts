import { THE_CUSTOMER, THE_PERSON } from "../infra/erasure/conditions.ts";
import type { ErasurePart } from "../infra/erasure/part.ts";
import { stripColumns } from "../infra/erasure/rewrite.ts";

// Tokens go with the customer's row. Only staff sign in.

export const peopleErasure: ErasurePart = {
  finds: {
    their_links: `select address from links where customer_id = ${THE_CUSTOMER} or address in ${THE_PERSON}`,
    others_links: `select address, created_at from links where customer_id <> ${THE_CUSTOMER}`,

    // The people and channels that have at some time acted for them.
    seen_addresses: `
      table their_links
      union ${THE_PERSON}
      union select 'a2a:' || id from tokens where customer_id = ${THE_CUSTOMER}`,

    // One that has since been linked to another customer was theirs only until then.
    their_addresses: `
      select address, coalesce(others_links.created_at, 'infinity') as until
      from seen_addresses left join others_links using (address)`,

    their_people: "select address from their_addresses where until = 'infinity'",
  },

  async remove(sql) {
    await sql.query("delete from links where address in (table their_links)");
    // A conversation that another customer shares stays, and so does the row that keeps it from a third.
    await sql.query("delete from former_links where conversation_id in (table their_conversations)");
    await sql.query("delete from deferred_requests where person in (table their_people)");
    await sql.query("delete from verifications where person in (table their_people)");
    return {};
  },

  strip: (sql, { mentions }) =>
    stripColumns(sql, mentions, [{ table: "deferred_requests", columns: ["content"] }]),
};
