import { type Address, isStaff } from "../domain/people.ts";
import { sendSignal } from "../infra/postgres/changes.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { type Actor, isInteractive, type News } from "../tickets/actor.ts";
import { findEvent, type TicketSubscriber } from "../tickets/events.ts";

// What staff are told in their open consoles of what colleagues do to their tickets.

/** The news is all of one action, so each person hears of their first ticket, and how many more there were. */
export async function tellTogether(sql: Sql, news: News[]): Promise<void> {
  const byPerson = new Map<Address, { first: News; more: number }>();
  for (const one of news) {
    const earlier = byPerson.get(one.to);
    if (earlier) earlier.more++;
    else byPerson.set(one.to, { first: one, more: 0 });
  }
  for (const { first, more } of byPerson.values()) {
    const text = more > 0 ? `${first.text}, and ${more} more.` : `${first.text}.`;
    await sendSignal(sql, { type: "told", ...first, text });
  }
}

export async function tellInConsole(sql: Sql, { heldNews }: Actor, news: News): Promise<void> {
  if (heldNews) heldNews.push(news);
  else await tellTogether(sql, [news]);
}

/** Tells whoever a colleague has given a ticket. A program or the policy may give out hundreds, and tells nobody here. */
export const newOwnerSubscriber: TicketSubscriber = async (tx, update) => {
  const { actor, ticket } = update;
  const { person } = actor;
  const assigned = findEvent(update, "assigned");
  const isByColleague = person && isStaff(person) && (isInteractive(actor) || actor.turnId);
  if (!assigned || assigned.isAutomatic || !isByColleague || assigned.owner.id === person.id) return;
  // In a merge the owner only follows their ticket.
  if (findEvent(update, "absorbed")) return;
  const text = `${person.name} assigned ticket #${ticket.id} to you`;
  await tellInConsole(tx, actor, { to: assigned.owner.id, ticketId: ticket.id, text });
};
