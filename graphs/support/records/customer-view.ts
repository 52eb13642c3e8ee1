import { DateTime } from "luxon";
import { RECORD_LINES } from "../../../src/domain/lines/records.ts";
import type { Customer, Ticket } from "../../../src/domain/records.ts";
import { type Reply, type ReplyPart, say } from "../../../src/domain/reply.ts";
import { oneLine } from "../../../src/domain/text.ts";
import type { LookUp } from "../findings.ts";
import type { TurnContext } from "../state.ts";

// Records as their owner reads them. Every word of ours here is a template.

export const OWN_TICKETS_SHOWN = 5;
const RESOLVED_BESIDE_OPEN = 3;

type Voice = Pick<TurnContext, "character" | "analytics">;

interface Tickets {
  data: Ticket[];
  total: number;
}

/** Null for a look-up that failed. */
export function ticketsIn({ result }: LookUp): Tickets | null {
  if (!result.success) return null;
  return {
    data: (result.tickets ?? result.data) as Ticket[],
    total: (result.ticket_count ?? result.total) as number,
  };
}

/** What the ticket is about, how it stands, and when a reply is due if that is still ahead. */
function ticketLine(ticket: Ticket, { character: { wording, formatTime } }: Voice): string {
  const { id, issue, status, respond_by } = ticket;
  const about = issue === RECORD_LINES.ticket_by_staff ? wording("ticket_by_staff") : oneLine(issue, 80);
  const line = wording("ticket_line", { ticket: id, issue: about, status: wording(`status_${status}`) });
  const due = respond_by && status !== "resolved" ? new Date(respond_by) : null;
  return due && due > new Date() ? `${line} ${wording("reply_due", { when: formatTime(due) })}` : line;
}

function ownTicket(ticket: Ticket, turn: Voice): ReplyPart {
  const latest = ticket.history?.findLast(({ kind }) => kind === "comment");
  if (!latest) return say(ticketLine(ticket, turn));
  const day = DateTime.fromISO(latest.at, { zone: turn.analytics.timeZone }).toFormat("yyyy-MM-dd");
  const news = turn.character.wording("ticket_news", { day, words: oneLine(latest.text, 300) });
  return say(`${ticketLine(ticket, turn)} ${news}`);
}

function listed(tickets: Ticket[], total: number, most: number, turn: Voice): string[] {
  const lines = tickets.slice(0, most).map((ticket) => `• ${ticketLine(ticket, turn)}`);
  const count = total - lines.length;
  return count > 0 ? [...lines, turn.character.wording("more_tickets", { count })] : lines;
}

/** Open tickets come first. Resolved ones are listed when they were asked for, or when none is open. */
export function ownTickets(
  tickets: { open: Tickets; resolved: Tickets },
  wanted: "open" | "resolved" | "all",
  turn: Voice,
): Reply {
  const { wording } = turn.character;
  const { open, resolved } = tickets;
  const section = (kind: "open" | "resolved", most: number): string[] => {
    const { data, total } = tickets[kind];
    if (total === 0) return [wording(`no_${kind}_tickets`)];
    return [wording(`your_${kind}_tickets`), ...listed(data, total, most, turn)];
  };
  const counted = (kind: "open" | "resolved"): string[] =>
    tickets[kind].total > 0 ? [wording(`also_${kind}`, { count: tickets[kind].total })] : [];
  const saying = (...sections: string[][]): Reply => [say(sections.flat().join("\n"))];

  if (open.total + resolved.total === 0) return [say(wording("no_tickets"))];
  if (wanted === "resolved") return saying(section("resolved", OWN_TICKETS_SHOWN), counted("open"));
  const listsBoth = resolved.total > 0 && (wanted === "all" || open.total === 0);
  return saying(
    section("open", OWN_TICKETS_SHOWN),
    listsBoth ? section("resolved", RESOLVED_BESIDE_OPEN) : counted("resolved"),
  );
}

export function ownField(
  customer: Customer,
  field: "tier" | "email" | "phone",
  { character }: Voice,
): ReplyPart {
  const { wording } = character;
  if (field === "tier") return say(wording("own_tier", { tier: customer.tier }));
  const value = customer[field];
  return say(
    wording(value ? "own_field" : "own_field_empty", {
      field: wording(`field_${field}`),
      value: value ?? "",
    }),
  );
}

function ownAccount(customer: Customer, { character: { wording } }: Voice): ReplyPart {
  const fields = (["name", "company", "email", "phone", "tier"] as const).flatMap(
    (field): [string, string][] => (customer[field] ? [[wording(`label_${field}`), customer[field]]] : []),
  );
  return { type: "fields", title: wording(`account_${customer.status}`), fields };
}

/** Any look-up that a customer or a guest can make. */
export function presentToOwner(lookUp: LookUp, turn: Voice): Reply {
  const { tool, args, result } = lookUp;
  if (!result.success) {
    const isUnknown = tool === "get_ticket" && result.error.endsWith(`ticket ${args.ticket_id}.`);
    return [
      say(
        isUnknown
          ? turn.character.wording("no_such_ticket", { ticket: String(args.ticket_id) })
          : result.error,
      ),
    ];
  }
  if (tool === "get_customer") return [ownAccount(result.data as Customer, turn)];
  if (tool === "get_ticket") return [ownTicket(result.data as Ticket, turn)];
  const page = ["list_tickets", "get_customer_history"].includes(tool) && ticketsIn(lookUp);
  if (!page) return [];
  // A model chose the filters, so nothing is said of the tickets that they leave out.
  const isResolved = ({ status }: Ticket): number => Number(status === "resolved");
  const openFirst = page.data.toSorted((a, b) => isResolved(a) - isResolved(b));
  const lines = listed(openFirst, page.total, OWN_TICKETS_SHOWN, turn);
  return [say(lines.join("\n") || turn.character.wording("no_matching_tickets"))];
}
