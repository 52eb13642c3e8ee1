import type { Person } from "../../domain/people.ts";
import type { Ticket } from "../../domain/records.ts";
import type { HomeItem, HomeSection } from "../../domain/surfaces.ts";
import { truncate } from "../../domain/text.ts";
import type { Page } from "../../domain/tools.ts";
import type { Wording } from "../../domain/wording.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { listTickets } from "../../tickets/records.ts";
import { referenceTo } from "../../tickets/references.ts";
import { readTickets } from "../../tickets/store.ts";
import { takesPart } from "../../tickets/ticket.ts";

const MOST_OPEN = 20;
const MOST_RESOLVED = 5;
const ISSUE_LENGTH = 200;

function itemOf(ticket: Ticket, mayReopen: boolean, wording: Wording): HomeItem {
  const reopen = {
    label: wording("label_reopen"),
    press: { action: "reopen" as const, id: referenceTo(ticket) },
  };
  return {
    title: `#${ticket.id}`,
    url: null,
    facts: wording(`status_${ticket.status}`),
    words: truncate(ticket.issue.replace(/\s+/g, " "), ISSUE_LENGTH),
    buttons: mayReopen ? [reopen] : [],
  };
}

function noteOn({ data, total }: Page<Ticket>, wording: Wording): string | null {
  if (data.length === 0) return wording("no_open_tickets");
  return total > data.length ? wording("more_tickets", { count: total - data.length }) : null;
}

/** For a customer or a guest: the tickets that they would be shown if they asked in private, and no more of each. */
export async function askerSections(sql: Sql, person: Person, wording: Wording): Promise<HomeSection[]> {
  const [open, resolved] = await Promise.all([
    listTickets(sql, { status: "unresolved", limit: MOST_OPEN }, person),
    listTickets(sql, { status: "resolved", limit: MOST_RESOLVED }, person),
  ]);
  const states = await readTickets(
    sql,
    resolved.data.map(({ id }) => id),
  );
  const raisedByThem = states.filter((ticket) => takesPart(ticket, person)).map(({ id }) => id);
  const sections: HomeSection[] = [
    { title: null, items: [], note: wording("home_welcome") },
    {
      title: wording("home_open"),
      items: open.data.map((ticket) => itemOf(ticket, false, wording)),
      note: noteOn(open, wording),
    },
  ];
  const items = resolved.data.map((ticket) => itemOf(ticket, raisedByThem.includes(ticket.id), wording));
  return items.length > 0 ? [...sections, { title: wording("home_resolved"), items, note: null }] : sections;
}
