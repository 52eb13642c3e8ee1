import type { Sql } from "../infra/postgres/database.ts";
import type { StoredMessage } from "../messaging/inbox/marked.ts";
import { readTicket } from "./store.ts";
import type { TicketState } from "./ticket.ts";
import { takesPart } from "./ticket.ts";

async function ids(sql: Sql, query: string, values: unknown[]): Promise<number[]> {
  return (await sql.query<{ id: number }>(query, values)).rows.map(({ id }) => id);
}

function reportedInTurn(sql: Sql, turnId: string): Promise<number[]> {
  return ids(
    sql,
    `select distinct ticket_id as id from ticket_events
     where turn_id = $1 and (type in ('opened', 'continued', 'escalated', 'commented') or change @> '{"isReport": true}')`,
    [turnId],
  );
}

/** For a ticket that no turn of the message made: a timer quoted its words, or it came later in the message's thread. */
function raisedAfter(
  sql: Sql,
  { conversationId, sender, text, startsThread }: StoredMessage,
): Promise<number[]> {
  return ids(
    sql,
    `select t.id from ticket_participants p join tickets t on t.id = ticket_id
     where p.conversation_id = $1 and person ->> 'id' = $2
       and ($4 or $3 <> '' and position(chr(10) || $3 || chr(10) in chr(10) || issue || chr(10)) > 0)
     order by t.id`,
    [conversationId, sender, text, startsThread],
  );
}

async function ticketOrItsSuccessor(sql: Sql, id: number): Promise<TicketState | null> {
  const ticket = await readTicket(sql, id);
  return ticket?.mergedInto ? ticketOrItsSuccessor(sql, ticket.mergedInto) : ticket;
}

/** The writer's own tickets that this message raised. What they only said about one afterwards raised none. */
export async function ticketsRaisedBy(sql: Sql, message: StoredMessage): Promise<TicketState[]> {
  if (message.conversationId === null) return [];
  const reported = message.turnId ? await reportedInTurn(sql, message.turnId) : [];
  const found = new Map<number, TicketState>();
  for (const id of reported.length > 0 ? reported : await raisedAfter(sql, message)) {
    const ticket = await ticketOrItsSuccessor(sql, id);
    if (ticket && !ticket.isDismissed && takesPart(ticket, { id: message.sender }))
      found.set(ticket.id, ticket);
  }
  return [...found.values()];
}
