import type { Listing, PageEntry } from "../../../../adapters/web/page-types.ts";
import { allForPage } from "../../../../adapters/web/render.ts";
import { findCustomer, listCustomers } from "../../../customers/store.ts";
import type { Adapters } from "../../../domain/adapter.ts";
import type { Person } from "../../../domain/people.ts";
import type { Customer, Ticket } from "../../../domain/records.ts";
import { minute, truncate } from "../../../domain/text.ts";
import type { Page } from "../../../domain/tools.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { mayRead, recentConversations } from "../../../messaging/history.ts";
import { transcriptsIn } from "../../../messaging/transcript.ts";
import { ticketHistory } from "../../../tickets/history.ts";
import { findConversation, findTicket, listTickets } from "../../../tickets/records.ts";
import { Refusal } from "../../browser-rules.ts";
import { namesOnPlatforms } from "../names.ts";

const LIMIT = 25;

type Row = Listing["rows"][number];

function ticketTable({ data, truncated }: Page<Ticket>): Listing {
  return {
    title: truncated ? `The latest ${data.length} tickets` : "Tickets",
    columns: ["Ticket", "Customer", "Status", "Priority", "Issue"],
    rows: data.map(({ id, customer_name, status, priority, issue }) => ({
      opens: `tickets/${id}`,
      cells: [`#${id}`, customer_name ?? "", status.replace("_", " "), priority, truncate(issue, 100)],
    })),
  };
}

function customerTable(title: string, customers: Customer[]): Listing {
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
  sql: Sql,
  adapters: Adapters,
  person: Person,
  words: string,
): Promise<Listing[]> {
  const filter = { query: words || undefined, limit: LIMIT };
  const [conversations, customers, tickets] = await Promise.all([
    recentConversations(sql, LIMIT, words, person),
    listCustomers(sql, filter),
    listTickets(sql, filter, person),
  ]);
  const names = await namesOnPlatforms(
    adapters,
    conversations.map(({ startedBy }) => startedBy),
  );
  const rows = conversations.map(({ id, text, startedBy, lastAt }) => ({
    opens: `conversations/${id}`,
    cells: [truncate(text, 100) || "(A button or a file)", names.get(startedBy) ?? startedBy, minute(lastAt)],
  }));
  return [
    { title: "Conversations", columns: ["Latest message", "From", "When (UTC)"], rows },
    ticketTable(tickets),
    customerTable(customers.truncated ? `The first ${LIMIT} customers` : "Customers", customers.data),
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
  const id = await findConversation(sql, name);
  if (!id) throw new Refusal(404, "There is no such conversation.");
  if (!(await mayRead(sql, person, id)))
    throw new Refusal(403, "Only a lead can read a colleague's direct chat.");
  const entries = await allForPage(await transcriptsIn(sql).entriesOf(id));
  const names = await namesOnPlatforms(
    adapters,
    entries.flatMap(({ sender }) => sender ?? []),
  );
  return entries.map((entry) => ({ ...entry, senderName: names.get(entry.sender ?? "") }));
}
