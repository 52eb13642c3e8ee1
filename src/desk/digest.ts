import type { Address } from "../domain/people.ts";
import type { Reply, TablePart } from "../domain/reply.ts";
import { say } from "../domain/reply.ts";
import { plural, truncate } from "../domain/text.ts";
import { CONSOLE_TRIAGE } from "../domain/web.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { HOUR_MS } from "../infra/time.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { staffPost } from "../messaging/outbox/staff-posts.ts";
import type { TimerHandler } from "../messaging/timers.ts";
import { keepTimer } from "../messaging/timers.ts";
import { pendingApprovals } from "../pending/approvals.ts";
import { pendingDrafts } from "../pending/drafts.ts";
import { byNeed, isOverdue, nextDeadline } from "../tickets/clocks.ts";
import { DEADLINE_NAMES } from "../tickets/history.ts";
import type { Hours } from "../tickets/hours.ts";
import { nextTimeOfDay } from "../tickets/hours.ts";
import { trackedTickets } from "../tickets/store.ts";
import type { TicketState } from "../tickets/ticket.ts";
import { titleOf } from "../tickets/ticket.ts";
import { cardsOf } from "./cards/store.ts";

export const DIGEST_TIMER = "digest";

const MOST_ROWS = 50;
const NAME_LENGTH = 24;

export interface DigestOptions {
  outbox: Outbox;
  hours: Hours;
  /** A time of day, or "off". */
  at: string;
  triage: Address | null;
}

export async function scheduleDigest(
  sql: Sql,
  { hours, at }: Pick<DigestOptions, "hours" | "at">,
): Promise<void> {
  if (at !== "off")
    await keepTimer(sql, { kind: DIGEST_TIMER, subject: "daily" }, nextTimeOfDay(hours, at, new Date()));
}

function waitsFor(ticket: TicketState): string {
  const next = nextDeadline(ticket);
  const turns = { customer: "the customer", third_party: "someone else", snoozed: "its snooze" };
  const what =
    ticket.waitingOn === "us" ? DEADLINE_NAMES[next?.deadline ?? "resolution"] : turns[ticket.waitingOn];
  return isOverdue(ticket) ? `${what} (late)` : what;
}

function row(ticket: TicketState): string[] {
  const { priority, owner, clocksStartedAt, participants } = ticket;
  const hoursOpen = Math.floor((Date.now() - (clocksStartedAt?.getTime() ?? Date.now())) / HOUR_MS);
  return [
    titleOf(ticket),
    truncate(participants[0]?.person.name ?? "", NAME_LENGTH),
    priority,
    `${hoursOpen} h`,
    truncate(owner?.name ?? "nobody", NAME_LENGTH),
    waitsFor(ticket),
  ];
}

function digestBody(tickets: TicketState[], approvals: number, drafts: number): Reply {
  const table: TablePart = {
    type: "table",
    title: `Daily digest: ${tickets.length} waiting`,
    columns: ["What", "Who", "Priority", "For", "With", "Waits for"],
    rows: tickets.toSorted(byNeed).slice(0, MOST_ROWS).map(row),
    ...(tickets.length > MOST_ROWS && { note: `Showing the first ${MOST_ROWS}.` }),
  };
  return [
    ...(tickets.length > 0 ? [table] : []),
    ...(approvals > 0 ? [say(`Waiting for a lead: ${plural(approvals, "approval")}.`)] : []),
    ...(drafts > 0 ? [say(`Waiting to be sent: ${plural(drafts, "draft")}.`)] : []),
  ];
}

/** Each channel with cards gets its own list, unless nobody waits there. Tickets kept to the console go in triage's. */
export function digestTimer(options: DigestOptions): TimerHandler {
  const { outbox, at, triage } = options;
  return async (tx) => {
    if (at === "off") return;
    const tickets = await trackedTickets(tx);
    const cards = await cardsOf(tx, tickets);
    const approvals = await pendingApprovals(tx);
    const drafts = await pendingDrafts(tx);
    const channelOf = ({ id }: TicketState): Address | null => {
      const channel = cards.get(id)?.channel ?? triage;
      return channel === CONSOLE_TRIAGE ? triage : channel;
    };
    for (const channel of new Set([
      ...tickets.map(channelOf),
      ...[...approvals, ...drafts].map((one) => one.triage),
    ])) {
      if (channel === null) continue;
      const body = digestBody(
        tickets.filter((ticket) => channelOf(ticket) === channel),
        approvals.filter((one) => one.triage === channel).length,
        drafts.filter((one) => one.triage === channel).length,
      );
      await outbox.post(tx, staffPost(channel, "alert", body));
    }
    await scheduleDigest(tx, options);
  };
}
