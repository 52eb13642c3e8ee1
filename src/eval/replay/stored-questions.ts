import { STAFF_TALKING } from "../../desk/turns/decision.ts";
import { Refused, SetupError } from "../../domain/errors.ts";
import type { Person } from "../../domain/people.ts";
import { replyAsText } from "../../domain/reply.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { firstSilentAfter, type Opener, pastOpeners, repliesOfTurn } from "../../messaging/past-questions.ts";
import { type PastRequest, pastRequests } from "../../tickets/past-requests.ts";
import { ticketNumbered } from "../../tickets/records.ts";
import { askerOfMessage, askerOfTicket } from "./askers.ts";
import { NO_ORIGIN, PRIVATE_PLACE, type Question } from "./question.ts";

export interface Choice {
  since?: Date | undefined;
  before?: Date | undefined;
  tag?: string | undefined;
  /** Our numbers, or those of the system that they were imported from. */
  tickets?: number[] | undefined;
}

/** A message, a ticket, or a message with the ticket that was made of it. */
type Asked = { opener: Opener; ticket: PastRequest | null } | { opener: null; ticket: PastRequest };

const OPERATOR: Person = { id: "replay:operator", name: "Operator", role: "lead", customerId: null };

async function ticketsChosen(
  sql: Sql,
  { tickets: numbers, ...filter }: Choice,
  limit: number,
): Promise<PastRequest[]> {
  if (!numbers) return pastRequests(sql, { ...filter, limit });
  const ids: number[] = [];
  for (const number of numbers) {
    const { id } = await ticketNumbered(sql, number, OPERATOR).catch((error) => {
      throw error instanceof Refused ? new SetupError(`There is no ticket ${number}.`) : error;
    });
    if ((await pastRequests(sql, { ids: [id], limit: 1 })).length === 0)
      throw new SetupError(`Ticket ${number} has no question to replay: staff wrote it, or dismissed it.`);
    ids.push(id);
  }
  return pastRequests(sql, { ...filter, ids, limit });
}

/** Null when the ticket is about something that was said later in that conversation. */
async function openerOf(sql: Sql, { asker, at, turnId, issue }: PastRequest): Promise<Opener | null> {
  if (!asker) return null;
  const where = { conversationId: asker.conversationId, sender: asker.person.id, before: at };
  const [opener] = await pastOpeners(sql, { ...where, limit: 1 });
  return opener && (opener.turnId === turnId || issue.includes(opener.text)) ? opener : null;
}

function timeOf({ opener, ticket }: Asked): Date {
  return opener ? opener.at : ticket.at;
}

async function questionOf(sql: Sql, asked: Asked): Promise<Question> {
  const { opener, ticket } = asked;
  const turnId = opener?.turnId ?? ticket?.turnId;
  const conversation = opener?.conversationId ?? ticket?.asker?.conversationId ?? null;
  const at = timeOf(asked);
  const ticketIds = [ticket?.id, ticket?.mergedInto].filter((id) => typeof id === "number");
  const common = {
    origin: {
      ...NO_ORIGIN,
      ticket: ticket?.id ?? null,
      externalId: ticket?.externalId ?? null,
      conversation,
    },
    askedAt: at,
    botThen: (turnId && replyAsText(await repliesOfTurn(sql, turnId))) || null,
  };
  if (opener)
    return {
      ...common,
      text: opener.text,
      caller: ticket ? await askerOfTicket(sql, ticket) : await askerOfMessage(sql, opener),
      place: opener.place,
      hidden: { at, ticketIds },
      staffReply: ticket?.staffReply ?? (await firstSilentAfter(sql, opener, STAFF_TALKING)),
    };
  return {
    ...common,
    text: ticket.issue,
    caller: await askerOfTicket(sql, ticket),
    place: ticket.asker?.place ?? PRIVATE_PLACE,
    // Its words may have been said, and answered, some time before it was opened.
    hidden: { at, ticketIds, ...(conversation && { conversationId: conversation }) },
    staffReply: ticket.staffReply,
  };
}

/** The newest `limit` questions of conversations and tickets, newest first. One that is in both comes once. */
export async function* storedQuestions(sql: Sql, choice: Choice, limit: number): AsyncGenerator<Question> {
  const { since, before, tag, tickets } = choice;
  const asked: Asked[] = [];
  const paired = new Set<string>();
  for (const ticket of (await ticketsChosen(sql, choice, limit)).toReversed()) {
    const opener = await openerOf(sql, ticket);
    if (opener && !paired.has(opener.turnId)) {
      paired.add(opener.turnId);
      asked.push({ opener, ticket });
    } else asked.push({ opener: null, ticket });
  }
  if (!tag && !tickets)
    for (const opener of await pastOpeners(sql, { since, before, limit }))
      if (!paired.has(opener.turnId)) asked.push({ opener, ticket: null });
  // Reversed first, so that tickets of one time stay in the order of their numbers.
  const newest = asked.reverse().sort((a, b) => timeOf(b).getTime() - timeOf(a).getTime());
  for (const one of newest.slice(0, limit)) yield await questionOf(sql, one);
}
