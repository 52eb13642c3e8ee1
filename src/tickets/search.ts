import { UUID } from "../domain/ids.ts";
import type { Address } from "../domain/people.ts";
import type { Ticket, WaitingOn } from "../domain/records.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { PageOf, PageWanted, Sought } from "../infra/postgres/search.ts";
import { pageOf, Values, withEveryTerm } from "../infra/postgres/search.ts";

// Tickets as staff find them in the console. Nothing here checks who reads.

export interface TicketHit extends Pick<Ticket, "id" | "customer_id" | "issue" | "status" | "priority"> {
  waiting_on: WaitingOn;
  merged_into: number | null;
  external_id: string | null;
  created_at: Date;
  asker: string | null;
  isExact: boolean;
  /** Something said on it that has words which were sought, when its request lacks some. */
  said: { author: Address | null; text: string; at: string } | null;
}

/** The same as in the index. */
const IS_SAID = "kind in ('comment', 'message', 'escalated')";
/** Only so many of a ticket's events are read for a quotation. */
const EVENTS_QUOTED_FROM = 200;

function pageOfTickets(
  sql: Sql,
  values: Values,
  found: string,
  wanted: PageWanted,
  said = "null",
): Promise<PageOf<TicketHit>> {
  const details = `select t.id, customer_id, issue, status, priority, waiting_on, merged_into, external_id, t.created_at,
      page.total, page.rank = 0 as "isExact", ${said} as said,
      (select person ->> 'name' from ticket_participants where ticket_id = t.id order by id limit 1) as asker
    from page join tickets t using (id)`;
  return pageOf(sql, values, { found, orderBy: "rank, created_at desc, id desc", details }, wanted);
}

function inRequestOrTags(term: string): string {
  return `select id from tickets where search_words(issue) @@ ${term}
    union all select id from tickets where tags <> '{}' and search_words(tags_text(tags)) @@ ${term}`;
}

function ofAccount(term: string): string {
  return `select id from tickets where customer_id in (select customer_id from customer_words where words @@ ${term})`;
}

function askedBy(addresses: string): string {
  return `select ticket_id from ticket_participants where person ->> 'id' = any(${addresses})
    union all select id from tickets where requester = any(${addresses}) and customer_id is null
    union all select id from tickets where requester = any(${addresses}) and customer_id is not null`;
}

function anywhere(term: string): string {
  const contacts = `select contact_id from contact_words where words @@ ${term}`;
  return `${inRequestOrTags(term)} union all ${ofAccount(term)}
    union all select ticket_id from ticket_events where ${IS_SAID} and search_words(text) @@ ${term}
    union all select ticket_id from asker_words where words @@ ${term}
    union all select ticket_id from ticket_participants
      where person ->> 'id' in (select address from linked_addresses where contact_id in (${contacts}))`;
}

/** The tickets that have the search as their number, their external id or their conversation's id. */
export async function ticketsNamed(sql: Sql, { text, number, spellings }: Sought): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    `select id from tickets
     where id = $1::bigint or external_id = any($2) or external_id = lpad($1::text, greatest(length($1::text), 8), '0')
     union select ticket_id from ticket_conversations where conversation_id = $3`,
    [number, spellings, UUID.test(text) ? text : null],
  );
  return rows.map(({ id }) => id);
}

/**
 * Tickets that are named come first, then those of a named account or person, then those whose request, tags or
 * account have all the words, and then those that have them anywhere. Newest first within each. An empty search finds all.
 */
export function searchTickets(
  sql: Sql,
  sought: Sought,
  named: { tickets: number[]; accounts: number[] },
  wanted: PageWanted,
): Promise<PageOf<TicketHit>> {
  const values = new Values();
  if (!sought.text)
    return pageOfTickets(sql, values, "select id, 3 as rank, created_at from tickets", wanted);
  const all = values.query(sought.all);
  const found = `select id, rank, created_at from tickets join (
      select id, min(rank) as rank from (
        select unnest(${values.add(named.tickets, "int[]")}) as id, 0 as rank
        union all select id, 1 from tickets where customer_id = any(${values.add(named.accounts, "int[]")})
        union all select *, 1 from (${askedBy(values.add(sought.addresses, "text[]"))}) asked
        union all select *, 2 from (${inRequestOrTags(all)} union all ${ofAccount(all)}) together
        union all select *, 3 from (${withEveryTerm(values, sought.terms, anywhere)}) every
      ) hits group by id) ranked using (id)`;
  const said = `case when page.rank = 3 then (
      select jsonb_build_object('author', author, 'text', text, 'at', created_at)
      from (select id, author, text, created_at, search_words(text) as words from ticket_events
            where ticket_id = t.id and ${IS_SAID} order by id desc limit ${EVENTS_QUOTED_FROM}) latest
      where words @@ ${values.query(sought.terms.join(" | "))} order by words @@ ${all} desc, id desc limit 1) end`;
  return pageOfTickets(sql, values, found, wanted, said);
}

/** Open ones first, and then the newest. */
function ticketsWhere(
  sql: Sql,
  values: Values,
  where: string,
  wanted: PageWanted,
): Promise<PageOf<TicketHit>> {
  const found = `select id, case status when 'resolved' then 2 else 1 end as rank, created_at from tickets where ${where}`;
  return pageOfTickets(sql, values, found, wanted);
}

export function ticketsOfAccount(
  sql: Sql,
  customerId: number,
  wanted: PageWanted,
): Promise<PageOf<TicketHit>> {
  const values = new Values();
  return ticketsWhere(sql, values, `customer_id = ${values.add(customerId, "int")}`, wanted);
}

export function ticketsOfConversation(sql: Sql, id: string, wanted: PageWanted): Promise<PageOf<TicketHit>> {
  const values = new Values();
  const where = `id in (select ticket_id from ticket_conversations where conversation_id = ${values.add(id, "uuid")})`;
  return ticketsWhere(sql, values, where, wanted);
}
