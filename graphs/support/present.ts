import { isStaff } from "../../src/domain/people.ts";
import type { Customer, Ticket, WaitingOn } from "../../src/domain/records.ts";
import { type Reply, type ReplyPart, say, type TablePart } from "../../src/domain/reply.ts";
import { truncate } from "../../src/domain/text.ts";
import type { Page, ToolArguments } from "../../src/domain/tools.ts";
import type { LookUp } from "./findings.ts";
import { presentToOwner } from "./records/customer-view.ts";
import type { TurnContext } from "./state.ts";

/** The most that a list in a chat holds. */
export const ROWS_FOR_ALL = 50;
const EVENTS_SHOWN = 5;
const CONTACTS_SHOWN = 10;
const WAITING: Record<WaitingOn, string> = {
  us: "waiting on us",
  customer: "waiting on the customer",
  third_party: "waiting on someone else",
  snoozed: "that are snoozed",
};

function day(timestamp: string): string {
  return timestamp.slice(0, 10);
}

function inWords(value: string): string {
  return value.replace("_", " ");
}

function sentence(...pieces: unknown[]): string {
  const text = pieces.filter(Boolean).join(" ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function fields(title: string, entries: [string, string | null | undefined][]): ReplyPart {
  return {
    type: "fields",
    title,
    fields: entries.flatMap(([label, value]) => (value ? [[label, value]] : [])),
  };
}

type Count = Pick<Page<unknown>, "total" | "more_than_total">;

function table(
  title: string,
  columns: string[],
  rows: string[][],
  { total, more_than_total }: Count,
): ReplyPart {
  if (rows.length === 0) return say(`${title}: none.`);
  const count = more_than_total ? `over ${total}` : total;
  const advice =
    rows.length < ROWS_FOR_ALL ? "Ask for all, or add a filter." : "Add a filter to see the rest.";
  const part: TablePart = { type: "table", title: `${title} (${count})`, columns, rows };
  return rows.length < total ? { ...part, note: `Showing ${rows.length} of ${count}. ${advice}` } : part;
}

function contactList({ contacts = [], contact_count = contacts.length }: Customer): string {
  const listed = contacts.slice(0, CONTACTS_SHOWN).map(({ name, email, phone }) => {
    const reach = email ?? phone;
    return name && reach ? `${name} (${reach})` : (name ?? reach);
  });
  const more = contact_count - listed.length;
  return listed.join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function customerRecord(customer: Customer): ReplyPart {
  return fields(`Customer ${customer.id}: ${customer.name}`, [
    ["Email", customer.email],
    ["Phone", customer.phone],
    ["Company", customer.company],
    ["Tier", customer.tier],
    ["Status", customer.status],
    ["Owner", customer.owner],
    ["Domains", customer.domains?.join(", ")],
    ["Contacts", contactList(customer)],
    ["External id", customer.external_id],
    ["Customer since", day(customer.created_at)],
  ]);
}

function ticketRecord(ticket: Ticket): ReplyPart {
  const events = (ticket.history ?? []).filter(({ kind }) => kind !== "opened").slice(-EVENTS_SHOWN);
  return fields(`Ticket #${ticket.id}`, [
    ["Issue", truncate(ticket.issue, 600)],
    ["Customer", ticket.customer_name && `${ticket.customer_name} (${ticket.customer_id})`],
    ["Status", inWords(ticket.status)],
    ["Priority", ticket.priority],
    ["Assignee", ticket.assignee_name],
    ["Opened", day(ticket.created_at)],
    ...events.map(({ at, kind, text }): [string, string] => [`${day(at)}, ${kind}`, truncate(text, 200)]),
  ]);
}

function customerTable(
  title: string,
  { data, ...count }: Page<Customer & { open_tickets?: number }>,
): ReplyPart {
  const withCounts = data.some((customer) => customer.open_tickets !== undefined);
  const rows = data.map(({ id, name, email, tier, status, open_tickets }) => [
    String(id),
    truncate(name, 28),
    truncate(email ?? "", 40),
    tier,
    status,
    ...(withCounts ? [String(open_tickets)] : []),
  ]);
  return table(
    title,
    ["ID", "Name", "Email", "Tier", "Status", ...(withCounts ? ["Open"] : [])],
    rows,
    count,
  );
}

function ticketTable(
  title: string,
  tickets: Ticket[],
  count: Count,
  { order }: ToolArguments = {},
): ReplyPart {
  const withNames = tickets.some(({ customer_name }) => customer_name && !title.includes(customer_name));
  const byWait = order === "longest_waiting";
  const rows = tickets.map(({ id, customer_name, status, priority, created_at, waiting_since, issue }) => [
    `#${id}`,
    ...(withNames ? [truncate(customer_name ?? "", 20)] : []),
    inWords(status),
    priority,
    day((byWait && waiting_since) || created_at),
    truncate(issue, 48),
  ]);
  const columns = ["Status", "Priority", byWait ? "Since" : "Opened", "Issue"];
  return table(title, ["Ticket", ...(withNames ? ["Customer"] : []), ...columns], rows, count);
}

function during(days: unknown): string {
  const { from, to } = days as { from: string; to: string };
  return from === to ? `on ${from}` : `${from} to ${to}`;
}

/** Names every filter that was applied, so that a reader can see if one was missed. */
function ticketsTitle(args: ToolArguments, first: Ticket | undefined, askerId: string): string {
  const { status, priority, customer_id, customer_status, customer_tier, waiting_on, order } = args;
  const assignee = args.assignee === askerId ? "you" : (args.assignee ?? args.assignee_name);
  const title = sentence(
    status && inWords(String(status)),
    args.unassigned && "unassigned",
    args.overdue && "overdue",
    priority && `${priority}-priority`,
    "tickets",
    customer_id !== undefined && `of ${first?.customer_name ?? `customer ${customer_id}`}`,
    (customer_status || customer_tier) &&
      `of ${[customer_status, customer_tier].filter(Boolean).join(" ")} customers`,
    args.about && `about “${args.about}”`,
    args.tag && `tagged ${args.tag}`,
    assignee && `assigned to ${assignee}`,
    waiting_on && WAITING[waiting_on as WaitingOn],
    args.opened && `opened ${during(args.opened)}`,
    args.resolved && `closed ${during(args.resolved)}`,
  );
  return order ? `${title}, ${inWords(String(order))} first` : title;
}

/** A look-up's result as its asker should read it: for staff, a record or a table. An error is a plain sentence. */
export function present(lookUp: LookUp, turn: TurnContext): Reply {
  const { person } = turn.input.caller;
  if (!isStaff(person)) return presentToOwner(lookUp, turn);
  const { tool, args, result } = lookUp;
  if (!result.success) return [say(result.error)];
  const tickets = result as unknown as Page<Ticket>;
  const customers = result as unknown as Page<Customer>;
  switch (tool) {
    case "get_customer":
      return [customerRecord(result.data as Customer)];
    case "get_ticket":
      return [ticketRecord(result.data as Ticket)];
    case "get_customer_history": {
      const { name } = result.customer as Customer;
      return [
        ticketTable(`Tickets of ${name}`, result.tickets as Ticket[], {
          ...tickets,
          total: result.ticket_count as number,
        }),
      ];
    }
    case "list_tickets":
      return [ticketTable(ticketsTitle(args, tickets.data[0], person.id), tickets.data, tickets, args)];
    case "get_open_tickets":
      return [ticketTable("Unresolved tickets", tickets.data, tickets)];
    case "list_customers":
      return [customerTable(sentence(args.status, args.tier, "customers"), customers)];
    case "get_premium_customers":
      return [customerTable("Premium customers", customers)];
    case "search_customers":
      return [customerTable(`Customers matching “${args.query}”`, customers)];
    case "get_customers_with_open_tickets":
      return [customerTable(sentence(args.status, args.tier, "customers with open tickets"), customers)];
    default:
      return [];
  }
}
