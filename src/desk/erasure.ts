import { actedForThem, chatNameOf, customerOf, THE_CUSTOMER } from "../infra/erasure/conditions.ts";
import type { ErasurePart } from "../infra/erasure/part.ts";
import { stripColumns } from "../infra/erasure/rewrite.ts";

// The cards of their tickets go with the tickets.

const ASKER = "actor -> 'person'";
/** Of a ticketless alert or a watch. If it stayed, its timer would try for ever to open a ticket for a customer who is gone. */
const IS_FOR_THEIR_ACCOUNT = `${customerOf(ASKER)} = ${THE_CUSTOMER}`;

export const deskErasure: ErasurePart = {
  finds: {
    seen_addresses: `select ${ASKER} ->> 'id' as address from ticketless_alerts
      where ${IS_FOR_THEIR_ACCOUNT} and ${ASKER} ->> 'role' in ('customer', 'guest')`,

    their_details: `
      select 'name' as field, ${chatNameOf(ASKER)} as value
      from (select actor from ticketless_alerts union all select actor from watches) waiting where ${actedForThem(ASKER)}`,

    their_cards: "select post_id as id from cards where ticket_id in (table their_tickets)",

    // Other people's cards, on which they have been named or quoted.
    shared_cards: `
      select post_id as id from cards
      where ticket_id not in (table their_tickets) and ticket_id in (
        select ticket_id from their_participants
        union select ticket_id from their_events_elsewhere where type = 'escalated')`,

    their_notes: `
      select post_id as under_id, created_at from cards join their_events_elsewhere using (ticket_id)`,
  },

  async remove(sql) {
    await sql.query(
      `delete from ticketless_alerts
       where ${IS_FOR_THEIR_ACCOUNT} or ${actedForThem(ASKER)} or (handoff ->> 'customerId')::int = ${THE_CUSTOMER}`,
    );
    await sql.query(
      `update cards set request = '', tried = '', brief = null
       where ticket_id in (select ticket_id from their_events_elsewhere where type = 'escalated')`,
    );
    // A model may have retold their words in any of its own.
    await sql.query("update cards set brief = null where post_id in (table shared_cards)");
    await sql.query("delete from help_questions where turn_id in (select turn_id from their_messages)");
    await sql.query(`delete from watches where ${IS_FOR_THEIR_ACCOUNT} or ${actedForThem(ASKER)}`);
    await sql.query("delete from channel_questions where channel in (table their_links)");
    await sql.query("update channels set name = null where address in (table their_links)");
    await sql.query("delete from carried_focus where person in (table their_people)");
    return {};
  },

  strip: (sql, { mentions }) =>
    stripColumns(sql, mentions, [
      { table: "cards", columns: ["request", "tried", "brief"] },
      { table: "ticketless_alerts", columns: ["handoff"] },
      { table: "help_questions", columns: ["question"] },
      { table: "watches", columns: ["words"] },
      { table: "channels", columns: ["name"] },
    ]),
};
