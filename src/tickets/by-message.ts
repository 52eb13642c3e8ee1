import type { Sql } from "../infra/postgres/database.ts";
import type { StoredMessage } from "../messaging/inbox/marked.ts";
import { readTicket } from "./store.ts";
import type { TicketState } from "./ticket.ts";
import { takesPart } from "./ticket.ts";

async function ids(sql: Sql, query: string, values: unknown[]): Promise<number[]> {
  return (await sql.query<{ id: number }>(query, values)).rows.map(({ id }) => id);
}

/** `opened` for the message that a ticket began with. `reported` also for one that added to it or called the leads. */
export type Part = "opened" | "reported";

const EVENTS: Record<Part, string> = {
  opened: "type = 'opened'",
  reported: `type in ('opened', 'continued', 'escalated', 'commented') or change @> '{"isReport": true}'`,
};

function changedInTurn(sql: Sql, turnId: string, part: Part): Promise<number[]> {
  const query = `select distinct ticket_id as id from ticket_events where turn_id = $1 and (${EVENTS[part]})`;
  return ids(sql, query, [turnId]);
}

/** For a ticket that no turn of the message made: a timer quoted its words, or it came later in the message's thread. */
function raisedAfter(
  sql: Sql,
  { conversationId, sender, text, startsThread, receivedAt }: StoredMessage,
  part: Part,
): Promise<number[]> {
  // Words that are only said again did not open it.
  const openedSince = part === "opened" ? receivedAt : "-infinity";
  return ids(
    sql,
    `select t.id from ticket_participants p join tickets t on t.id = ticket_id
     where p.conversation_id = $1 and person ->> 'id' = $2
       and ($4 or t.created_at >= $5 and $3 <> ''
                  and position(chr(10) || $3 || chr(10) in chr(10) || issue || chr(10)) > 0)
     order by t.id`,
    [conversationId, sender, text, startsThread, openedSince],
  );
}

async function ticketOrItsSuccessor(sql: Sql, id: number): Promise<TicketState | null> {
  const ticket = await readTicket(sql, id);
  return ticket?.mergedInto ? ticketOrItsSuccessor(sql, ticket.mergedInto) : ticket;
}

/** The writer's own tickets that this message raised. What they only said about one afterwards raised none. */
export async function ticketsRaisedBy(sql: Sql, message: StoredMessage, part: Part): Promise<TicketState[]> {
  if (message.conversationId === null) return [];
  const reported = message.turnId ? await changedInTurn(sql, message.turnId, part) : [];
  const found = new Map<number, TicketState>();
  for (const id of reported.length > 0 ? reported : await raisedAfter(sql, message, part)) {
    const ticket = await ticketOrItsSuccessor(sql, id);
    if (ticket && !ticket.isDismissed && takesPart(ticket, { id: message.sender }))
      found.set(ticket.id, ticket);
  }
  return [...found.values()];
}
