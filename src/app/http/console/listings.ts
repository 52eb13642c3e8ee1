import type { Listing } from "../../../../adapters/web/page-types.ts";
import { listCustomers } from "../../../../mcp-servers/customers/store.ts";
import { listTickets } from "../../../../mcp-servers/tickets/store.ts";
import { listChannels } from "../../../desk/channel-list.ts";
import type { Desk } from "../../../desk/desk.ts";
import type { Person } from "../../../domain/people.ts";
import { minute, truncate } from "../../../domain/text.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { findGaps } from "../../../pipeline/gaps.ts";
import { recentConversations } from "../../../pipeline/views/history.ts";
import { readStatus } from "../../../pipeline/views/status.ts";
import type { Readiness } from "../../health/readiness.ts";

const LIMIT = 25;
const GAP_DAYS = 30;

export async function searchListings(sql: Sql, person: Person, words: string): Promise<Listing[]> {
  const query = words || undefined;
  const [conversations, customers, tickets] = await Promise.all([
    recentConversations(sql, LIMIT, words, person),
    listCustomers(sql, { query, limit: LIMIT }),
    listTickets(sql, { query, limit: LIMIT }, person),
  ]);
  return [
    {
      title: "Conversations",
      columns: ["Latest message", "From", "When (UTC)"],
      rows: conversations.map(({ id, text, startedBy, lastAt }) => ({
        conversationId: id,
        cells: [truncate(text, 100) || "(A button or a file)", startedBy, minute(lastAt)],
      })),
    },
    {
      title: "Tickets",
      columns: ["Ticket", "Customer", "Status", "Priority", "Issue"],
      rows: tickets.data.map(({ id, customer_name, status, priority, issue, conversation_id }) => ({
        conversationId: conversation_id,
        cells: [`#${id}`, customer_name ?? "", status.replace("_", " "), priority, truncate(issue, 100)],
      })),
    },
    {
      title: "Customers",
      columns: ["Id", "Name", "Email", "Company", "Tier", "Status"],
      rows: customers.data.map(({ id, name, email, company, tier, status }) => ({
        cells: [String(id), name, email ?? "", company ?? "", tier, status],
      })),
    },
  ];
}

export async function gapListings(sql: Sql): Promise<Listing[]> {
  const rows = (await findGaps(sql, GAP_DAYS)).map(({ question, variants, unanswered, unhelpful }) => ({
    cells: [truncate([question, ...variants].join(" · "), 300), String(unanswered), String(unhelpful)],
  }));
  return [
    {
      title: `Questions that the help pages missed in the last ${GAP_DAYS} days`,
      columns: ["Asked as", "Unanswered", "Not helpful"],
      rows,
    },
  ];
}

export async function failureListings(sql: Sql): Promise<Listing[]> {
  const { failures, waiting } = await readStatus(sql);
  const columns = ["What", "Why", "When (UTC)"];
  return [
    {
      title: "Failed",
      columns,
      rows: failures.map(({ id, what, reason, at }) => ({ id, cells: [what, reason, minute(at)] })),
    },
    {
      title: "Waiting",
      columns,
      rows: waiting.map(({ what, reason, at }) => ({ cells: [what, reason, minute(at)] })),
    },
  ];
}

export async function channelListings({ db, records, adapters }: Desk): Promise<Listing[]> {
  const rows = (await listChannels(db, records, [...adapters.values()])).map(
    ({ channel, name, linkedTo, mode }) => ({
      id: channel,
      cells: [name || channel, linkedTo?.name ?? "", mode],
    }),
  );
  return [{ title: "Channels", columns: ["Channel", "Linked to", "Mode"], rows }];
}

export function healthListings({ status, checks }: Readiness): Listing[] {
  const rows = Object.entries({ model: "none is configured", ...checks }).map((cells) => ({ cells }));
  return [{ title: `The service is ${status}`, columns: ["Part", "State"], rows }];
}
