import { DateTime } from "luxon";
import { RECORD_LINES } from "../../../src/domain/lines/records.ts";
import type { Customer, Ticket } from "../../../src/domain/records.ts";
import { type Reply, type ReplyPart, say } from "../../../src/domain/reply.ts";
import { truncate } from "../../../src/domain/text.ts";
import type { LookUp } from "../findings.ts";
import type { TurnContext } from "../state.ts";

// Records as their owner reads them. Every word of ours here is a template, and dates are in figures.

export const OWN_TICKETS_SHOWN = 5;
const RESOLVED_SHOWN_UNASKED = 3;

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

function oneLine(text: string, length: number): string {
  return truncate(text.replace(/\s+/g, " "), length);
}

/** What the ticket is about, how it stands, and when a reply is due if that is still ahead. */
export function ticketLine(ticket: Ticket, { character: { wording }, analytics }: Voice): string {
  const { id, issue, status, respond_by } = ticket;
  const about = issue === RECORD_LINES.ticket_by_staff ? wording("ticket_by_staff") : oneLine(issue, 80);
  const line = wording("ticket_line", { ticket: id, issue: about, status: wording(`status_${status}`) });
  const due =
    respond_by && status !== "resolved" && DateTime.fromISO(respond_by, { zone: analytics.timeZone });
  if (!due || due < DateTime.now()) return line;
  return `${line} ${wording("ticket_reply_due", { time: due.toFormat("yyyy-MM-dd HH:mm ZZZZ") })}`;
}

export function ownTicket(ticket: Ticket, turn: Voice): ReplyPart {
  const latest = ticket.history?.findLast(({ kind }) => kind === "comment");
  if (!latest) return say(ticketLine(ticket, turn));
  const day = DateTime.fromISO(latest.at, { zone: turn.analytics.timeZone }).toFormat("yyyy-MM-dd");
  const news = turn.character.wording("ticket_news", { day, words: oneLine(latest.text, 300) });
  return say(`${ticketLine(ticket, turn)} ${news}`);
}

/** Open tickets come first. Resolved ones are listed when they were asked for, or when none is open. */
export function ownTickets(
  { open, resolved, wantsResolved }: { open: Tickets; resolved: Tickets; wantsResolved: boolean },
  turn: Voice,
): Reply {
  const { wording } = turn.character;
  if (open.total + resolved.total === 0) return [say(wording("no_tickets"))];
  const listsResolved = wantsResolved || open.total === 0;
  const [kind, { data, total }] = listsResolved
    ? (["resolved", resolved] as const)
    : (["open", open] as const);
  const listed = data.slice(0, listsResolved && !wantsResolved ? RESOLVED_SHOWN_UNASKED : OWN_TICKETS_SHOWN);
  const [otherKind, others] = listsResolved ? (["open", open] as const) : (["resolved", resolved] as const);
  const lines = [
    listsResolved && !wantsResolved && wording("no_open_tickets"),
    wording(total === 0 ? "no_resolved_tickets" : `your_${kind}_tickets`),
    ...listed.map((ticket) => `• ${ticketLine(ticket, turn)}`),
    total > listed.length && wording("more_tickets", { count: total - listed.length }),
    others.total > 0 && wording(`also_${otherKind}`, { count: others.total }),
  ];
  return [say(lines.filter(Boolean).join("\n"))];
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

export function ownAccount(customer: Customer, { character: { wording } }: Voice): ReplyPart {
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
  const listed = page.data.toSorted((a, b) => isResolved(a) - isResolved(b)).slice(0, OWN_TICKETS_SHOWN);
  const { wording } = turn.character;
  const rest =
    page.total > listed.length ? [wording("more_tickets", { count: page.total - listed.length })] : [];
  const lines = [...listed.map((ticket) => `• ${ticketLine(ticket, turn)}`), ...rest];
  return [say(lines.join("\n") || wording("no_matching_tickets"))];
}
