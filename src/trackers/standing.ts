import type { Sql } from "../infra/postgres/database.ts";
import { isResolved, staysInConsole, type TicketState } from "../tickets/ticket.ts";
import { type Filing, waitingFiling } from "./filing/store.ts";
import { hasEnded, issuesOfTicket, type LinkedIssue } from "./store.ts";

/** How a ticket stands with engineering, as its card and the console show it. */
export interface Standing {
  issues: LinkedIssue[];
  filing: Filing | null;
  /** The issue whose draft waits to be sent. */
  drafted: LinkedIssue | undefined;
  mayLink: boolean;
  mayFile: boolean;
}

export async function standingOf(sql: Sql, ticket: TicketState, hasTrackers: boolean): Promise<Standing> {
  const issues = await issuesOfTicket(sql, ticket.id);
  const filing = hasTrackers ? await waitingFiling(sql, ticket.id) : null;
  const mayLink = hasTrackers && !isResolved(ticket) && !staysInConsole(ticket);
  const mayFile = mayLink && !filing && issues.every(hasEnded);
  return { issues, filing, drafted: issues.findLast(({ draft }) => draft), mayLink, mayFile };
}

export async function awaitsIssue(sql: Sql, ticketId: number): Promise<boolean> {
  return (
    !(await issuesOfTicket(sql, ticketId)).every(hasEnded) || (await waitingFiling(sql, ticketId)) !== null
  );
}
