import { TERMINAL } from "../domain/adapter.ts";
import type { Person } from "../domain/people.ts";
import { WEB } from "../domain/web.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { PageOf, PageWanted, Sought } from "../infra/postgres/search.ts";
import { Values, withEveryTerm } from "../infra/postgres/search.ts";
import type { ConversationHit } from "../messaging/search.ts";
import {
  ALL_CONVERSATIONS,
  conversationsAt,
  conversationsNamed,
  conversationsWithWords,
  pageOfConversations,
} from "../messaging/search.ts";

// Conversations, by what was said in them and by whose they are.

/** On these platforms a customer needs no link, since their address is made of their id. */
const VOUCHING = `(values ('${WEB}:customer-'), ('${TERMINAL}:customer-')) vouching (prefix)`;

/** `accounts` is a select of ids. Their conversations are those of their people, their channels and their tickets. */
function ofAccounts(accounts: string): string {
  const addresses = `select address from linked_addresses where customer_id in (${accounts})
    union all select prefix || id from (${accounts}) accounts (id), ${VOUCHING}`;
  return `${conversationsAt(addresses)}
    union all select conversation_id from ticket_conversations where customer_id = any(array(${accounts}))`;
}

function anywhere(term: string): string {
  const contacts = `select contact_id from contact_words where words @@ ${term}`;
  return `${conversationsWithWords(term)}
    union all ${ofAccounts(`select customer_id from customer_words where words @@ ${term}`)}
    union all ${conversationsAt(`select address from linked_addresses where contact_id in (${contacts})`)}
    union all select conversation_id from asker_words where words @@ ${term}`;
}

/** Rank 0 is for those that are named, by their own id, a person's address or a ticket's number. An empty search finds all. */
export function searchConversations(
  sql: Sql,
  reader: Person,
  sought: Sought,
  named: { tickets: number[]; accounts: number[] },
  wanted: PageWanted,
): Promise<PageOf<ConversationHit>> {
  const values = new Values();
  if (!sought.text) return pageOfConversations(sql, values, { ranks: [ALL_CONVERSATIONS], reader }, wanted);
  const ranks = [
    `${conversationsNamed(values, sought)}
     union all select conversation_id from ticket_conversations where ticket_id = any(${values.add(named.tickets, "int[]")})`,
    ofAccounts(`select unnest(${values.add(named.accounts, "int[]")})`),
    // With one term, every match has all the words.
    ...(sought.terms.length > 1 ? [conversationsWithWords(values.query(sought.all))] : []),
    withEveryTerm(values, sought.terms, anywhere),
  ];
  return pageOfConversations(sql, values, { ranks, reader, sought }, wanted);
}

export function conversationsOfAccount(
  sql: Sql,
  reader: Person,
  customerId: number,
  wanted: PageWanted,
): Promise<PageOf<ConversationHit>> {
  const values = new Values();
  const ranks = [ofAccounts(`select ${values.add(customerId, "int")}`)];
  return pageOfConversations(sql, values, { ranks, reader }, wanted);
}

/** Null when the reader may not open it. */
export async function conversationSummary(
  sql: Sql,
  reader: Person,
  id: string,
): Promise<ConversationHit | null> {
  const values = new Values();
  const ranks = [`select ${values.add(id, "uuid")}`];
  return (
    (await pageOfConversations(sql, values, { ranks, reader }, { page: 1, pageSize: 1 })).rows[0] ?? null
  );
}
