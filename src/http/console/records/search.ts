import { WAYS_IN } from "../../../../adapters/platforms.ts";
import type { Findings, Group } from "../../../../adapters/web/record-types.ts";
import type { ContactHit, CustomerHit, NamedAccounts } from "../../../customers/search.ts";
import { accountsNamed, searchContacts, searchCustomers } from "../../../customers/search.ts";
import { searchConversations } from "../../../desk/conversation-search.ts";
import type { Person } from "../../../domain/people.ts";
import type { Database } from "../../../infra/postgres/database.ts";
import { type PageOf, type PageWanted, readSought } from "../../../infra/postgres/search.ts";
import type { ConversationHit } from "../../../messaging/search.ts";
import { searchTickets, type TicketHit, ticketsNamed } from "../../../tickets/search.ts";
import type { NameSources } from "../names.ts";
import { contactRows, conversationRows, customerRows, ticketRows } from "./rows.ts";
import { searching, type Waiter } from "./searching.ts";

export interface Search extends PageWanted {
  text: string;
  groups: readonly Group[];
}

/** A group that was not asked for is null. */
interface Hits {
  accounts: NamedAccounts;
  customers: PageOf<CustomerHit> | null;
  contacts: PageOf<ContactHit> | null;
  tickets: PageOf<TicketHit> | null;
  conversations: PageOf<ConversationHit> | null;
}

function findRecords(
  db: Database,
  waiter: Waiter,
  reader: Person,
  { text, groups, ...wanted }: Search,
): Promise<Hits> {
  return searching(db, waiter, async (sql) => {
    const sought = await readSought(sql, text, WAYS_IN);
    const accounts = await accountsNamed(sql, sought);
    const named = { accounts: [...accounts.keys()], tickets: await ticketsNamed(sql, sought) };
    return {
      accounts,
      customers: groups.includes("customers") ? await searchCustomers(sql, sought, accounts, wanted) : null,
      contacts: groups.includes("contacts") ? await searchContacts(sql, sought, wanted) : null,
      tickets: groups.includes("tickets") ? await searchTickets(sql, sought, named, wanted) : null,
      conversations: groups.includes("conversations")
        ? await searchConversations(sql, reader, sought, named, wanted)
        : null,
    };
  });
}

/** Platforms are asked for names only after the search's transaction has ended. */
export async function findings(
  sources: NameSources & { db: Database },
  waiter: Waiter,
  reader: Person,
  search: Search,
): Promise<Findings> {
  const { accounts, customers, contacts, tickets, conversations } = await findRecords(
    sources.db,
    waiter,
    reader,
    search,
  );
  const { text } = search;
  return {
    ...(customers && { customers: customerRows(customers, text, accounts) }),
    ...(contacts && { contacts: contactRows(contacts, text) }),
    ...(tickets && { tickets: await ticketRows(sources, tickets, text) }),
    ...(conversations && { conversations: await conversationRows(sources, conversations, text) }),
  };
}
