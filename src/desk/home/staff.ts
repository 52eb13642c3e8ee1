import type { Action } from "../../domain/message.ts";
import type { Person } from "../../domain/people.ts";
import { buttonsIn } from "../../domain/reply.ts";
import type { HomeButton, HomeSection } from "../../domain/surfaces.ts";
import { truncate } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { byNeed } from "../../tickets/clocks.ts";
import { recipientsOf } from "../../tickets/recipients.ts";
import { trackedTickets } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { titleOf } from "../../tickets/ticket.ts";
import { cardButtons, placeInWords } from "../cards/render.ts";
import type { LinkTo } from "../ticket-list.ts";
import { ticketLines } from "../ticket-list.ts";

const MOST_IN_A_LIST = 20;
const ISSUE_LENGTH = 200;
/** The card has the rest. */
const ACTIONS_SHOWN: Action[] = ["claim", "reply", "resolve", "hand_back", "assign_to", "snooze"];

function buttonsOf(ticket: TicketState): HomeButton[] {
  // The list moves up after a press, and a second click must not close the next customer's ticket.
  const confirm = `Resolve ticket #${ticket.id}, and tell whoever raised it?`;
  return buttonsIn(cardButtons(ticket, "", true))
    .filter(({ press }) => ACTIONS_SHOWN.includes(press.action))
    .map((button) => (button.press.action === "resolve" ? { ...button, confirm } : button));
}

/** Staff must know who will read a reply before they write it. */
function whereRepliesGo(ticket: TicketState): string[] {
  const places = [...new Set(recipientsOf(ticket).map(placeInWords))];
  return places.length > 0 ? [`answered ${places.join(" and ")}`] : [];
}

/** Their own tickets, and the rest of the queue, the most pressing first. */
export async function staffSections(sql: Sql, person: Person, linkTo: LinkTo): Promise<HomeSection[]> {
  const all = (await trackedTickets(sql)).sort(byNeed);

  async function section(title: string, tickets: TicketState[], ifEmpty: string): Promise<HomeSection> {
    const lines = await ticketLines(sql, tickets.slice(0, MOST_IN_A_LIST), linkTo);
    const items = lines.map(({ ticket, url, facts }) => ({
      title: titleOf(ticket),
      url,
      facts: [facts, ...whereRepliesGo(ticket)].join(" · "),
      words: truncate(ticket.issue.replace(/\s+/g, " "), ISSUE_LENGTH),
      buttons: buttonsOf(ticket),
    }));
    const left = tickets.length - items.length;
    const more = left > 0 ? `And ${left} more. Send me “console” to see them all.` : null;
    return { title: `${title} (${tickets.length})`, items, note: items.length === 0 ? ifEmpty : more };
  }

  const isOwn = ({ owner }: TicketState): boolean => owner?.id === person.id;
  return Promise.all([
    section("My tickets", all.filter(isOwn), "You have no open tickets."),
    section(
      "The queue",
      all.filter((ticket) => !isOwn(ticket)),
      "Nothing else is open.",
    ),
  ]);
}
