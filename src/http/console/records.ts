import type { Listing, PageEntry } from "../../../adapters/web/page-types.ts";
import { allForPage } from "../../../adapters/web/render.ts";
import { customersById } from "../../customers/search.ts";
import { findCustomer } from "../../customers/store.ts";
import type { Adapters } from "../../domain/adapter.ts";
import type { Person } from "../../domain/people.ts";
import type { Customer, Ticket } from "../../domain/records.ts";
import { minute, truncate } from "../../domain/text.ts";
import type { Page } from "../../domain/tools.ts";
import type { Database, Sql } from "../../infra/postgres/database.ts";
import { transcriptsIn } from "../../messaging/transcript.ts";
import { ticketHistory } from "../../tickets/history.ts";
import { findTicket, listTickets } from "../../tickets/records.ts";
import { Refusal } from "../browser-rules.ts";
import { namesOf } from "./names.ts";
import { requireConversation } from "./records/conversation.ts";
import { namesFor } from "./records/naming.ts";
import { findRecords } from "./records/search.ts";

// The routes of release 0.1.0, which answer with tables. The console's own pages use those in `records/`.

const LIMIT = 25;

type Row = Listing["rows"][number];

type ListedTicket = Pick<Ticket, "id" | "customer_name" | "status" | "priority" | "issue">;

function ticketTable({ data, truncated }: Pick<Page<ListedTicket>, "data" | "truncated">): Listing {
  return {
    title: truncated ? `The latest ${data.length} tickets` : "Tickets",
    columns: ["Ticket", "Customer", "Status", "Priority", "Issue"],
    rows: data.map(({ id, customer_name, status, priority, issue }) => ({
      opens: `tickets/${id}`,
      cells: [`#${id}`, customer_name ?? "", status.replace("_", " "), priority, truncate(issue, 100)],
    })),
  };
}

function customerTable(title: string, customers: Omit<Customer, "created_at" | "updated_at">[]): Listing {
  return {
    title,
    columns: ["Name", "Id", "Email", "Phone", "Company", "Tier", "Status"],
    rows: customers.map(({ id, name, email, phone, company, tier, status }) => ({
      opens: `customers/${id}`,
      cells: [name, String(id), email ?? "", phone ?? "", company ?? "", tier, status],
    })),
  };
}

export async function searchListings(
  db: Database,
  adapters: Adapters,
  person: Person,
  text: string,
): Promise<Listing[]> {
  const groups = ["conversations", "tickets", "customers"] as const;
  const { conversations, tickets, customers } = await findRecords(db, person, {
    text,
    groups,
    page: 1,
    pageSize: LIMIT,
  });
  const [chats, found] = [conversations?.rows ?? [], tickets?.rows ?? []];
  const nameOf = await namesFor(
    { db, adapters },
    chats.map(({ startedBy }) => startedBy),
  );
  const accounts = await customersById(
    db,
    found.flatMap(({ customer_id }) => customer_id ?? []),
  );
  const rows = chats.map(({ id, said, startedBy, lastAt }) => ({
    opens: `conversations/${id}`,
    cells: [said ? truncate(said.text, 100) : "(A button or a file)", nameOf(startedBy), minute(lastAt)],
  }));
  const data = found.map((ticket) => ({
    ...ticket,
    customer_name: accounts.get(ticket.customer_id ?? -1)?.name ?? null,
  }));
  const hasMore = (page: { total: number } | null): boolean => (page?.total ?? 0) > LIMIT;
  return [
    { title: "Conversations", columns: ["Latest message", "From", "When (UTC)"], rows },
    ticketTable({ data, truncated: hasMore(tickets) }),
    customerTable(hasMore(customers) ? `The first ${LIMIT} customers` : "Customers", customers?.rows ?? []),
  ];
}

export async function ticketListings(sql: Sql, person: Person, id: number): Promise<Listing[]> {
  const ticket = await findTicket(sql, id, person);
  if (!ticket) throw new Refusal(404, `There is no ticket ${id}.`);
  const { issue, status, priority, assignee, created_at, customer_id, conversation_id } = ticket;
  const customer = customer_id === null ? null : await findCustomer(sql, customer_id);
  const summary: Row = {
    cells: [issue, status.replace("_", " "), priority, assignee ?? "", minute(new Date(created_at))],
    ...(conversation_id && { opens: `conversations/${conversation_id}` }),
  };
  const events = (await ticketHistory(sql, id, { person, audience: { kind: "staff" } })).map(
    ({ text, at, author, internal }) => ({
      cells: [text, author ?? "", internal ? "staff" : "the customer too", minute(new Date(at))],
    }),
  );
  return [
    {
      title: `Ticket #${id}`,
      columns: ["Issue", "Status", "Priority", "Assignee", "Opened (UTC)"],
      rows: [summary],
    },
    ...(customer ? [customerTable("Customer", [customer])] : []),
    { title: "History", columns: ["What", "Who", "Seen by", "When (UTC)"], rows: events },
  ];
}

export async function customerListings(sql: Sql, person: Person, id: number): Promise<Listing[]> {
  const customer = await findCustomer(sql, id);
  if (!customer) throw new Refusal(404, `There is no customer ${id}.`);
  return [
    customerTable("Customer", [customer]),
    ticketTable(await listTickets(sql, { customer_id: id }, person)),
  ];
}

/** `name` is the conversation's id or its key. */
export async function transcriptFor(
  sql: Sql,
  adapters: Adapters,
  person: Person,
  name: string,
): Promise<PageEntry[]> {
  const { id } = await requireConversation(sql, person, name);
  const entries = await allForPage(await transcriptsIn(sql).entriesOf(id));
  const names = await namesOf(
    adapters,
    entries.flatMap(({ sender }) => sender ?? []),
  );
  return entries.map((entry) => ({ ...entry, senderName: names.get(entry.sender ?? "") }));
}
