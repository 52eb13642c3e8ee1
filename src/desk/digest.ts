import { accountNames } from "../customers/naming.ts";
import type { Address } from "../domain/people.ts";
import type { Reply, ReplyPart } from "../domain/reply.ts";
import { say } from "../domain/reply.ts";
import { plural, truncate } from "../domain/text.ts";
import { CONSOLE_TRIAGE } from "../domain/web.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { DAY_MS, MINUTE_MS } from "../infra/time.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { staffPost } from "../messaging/outbox/staff-posts.ts";
import type { TimerHandler } from "../messaging/timers.ts";
import { keepTimer } from "../messaging/timers.ts";
import { pendingApprovals } from "../pending/approvals.ts";
import { waitingTopicQuestions } from "../pending/autonomy/questions.ts";
import { pendingDrafts } from "../pending/drafts.ts";
import { byNeed } from "../tickets/clocks.ts";
import type { Hours } from "../tickets/hours.ts";
import { businessTimeBetween, nextTimeOfDay } from "../tickets/hours.ts";
import type { Group, Overview } from "../tickets/overview.ts";
import { overviewSince } from "../tickets/overview.ts";
import { trackedTickets } from "../tickets/store.ts";
import type { TicketState } from "../tickets/ticket.ts";
import { staysInConsole } from "../tickets/ticket.ts";
import { cardsOf } from "./cards/store.ts";
import type { LinkTo } from "./ticket-list.ts";
import { ticketList } from "./ticket-list.ts";

export const DIGEST_TIMER = "digest";

const MOST_ROWS = 50;
const NAME_LENGTH = 40;

export interface DigestOptions {
  outbox: Outbox;
  hours: Hours;
  /** A time of day, or "off". */
  at: string;
  triage: Address | null;
  linkTo: LinkTo;
}

export async function scheduleDigest(
  sql: Sql,
  { hours, at }: Pick<DigestOptions, "hours" | "at">,
): Promise<void> {
  if (at !== "off")
    await keepTimer(sql, { kind: DIGEST_TIMER, subject: "daily" }, nextTimeOfDay(hours, at, new Date()));
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

function responseTimes({ responses }: Overview, hours: Hours): string {
  if (responses.length === 0) return "";
  const spans = responses.map(({ from, to }) => [new Date(from), new Date(to)] as const);
  const minutes = (lengths: number[]): string => plural(Math.round(median(lengths) / MINUTE_MS), "minute");
  const inBusinessHours = minutes(spans.map(([from, to]) => businessTimeBetween(hours, from, to)));
  const byTheClock = minutes(spans.map(([from, to]) => to.getTime() - from.getTime()));
  return `${inBusinessHours} in business hours, ${byTheClock} by the clock (the median of ${responses.length})`;
}

async function overviewPart(sql: Sql, overview: Overview, hours: Hours): Promise<ReplyPart> {
  const { open, accounts, topics, tags, opened, resolved } = overview;
  const names = await accountNames(
    sql,
    accounts.map(({ key }) => Number(key)),
  );
  const list = (groups: Group[], nameOf = (key: string): string | undefined => key): string =>
    groups
      .map(({ key, count }) => `${truncate((key && nameOf(key)) || "none", NAME_LENGTH)} (${count})`)
      .join(", ");
  const fields: [string, string][] = [
    ["The last 24 hours", `${opened} opened, ${resolved} resolved`],
    ["First response", responseTimes(overview, hours)],
    ["Open, with or without a card", String(open)],
    ["By account", list(accounts, (id) => names.get(Number(id)))],
    ["By topic", list(topics)],
    ["By tag", list(tags)],
  ];
  return { type: "fields", title: "All tickets", fields: fields.filter(([, value]) => value) };
}

async function waitingList(sql: Sql, tickets: TicketState[], linkTo: LinkTo): Promise<Reply> {
  const cut = tickets.length > MOST_ROWS ? ` These are the first ${MOST_ROWS}.` : "";
  const title = say(`Daily digest: ${tickets.length} waiting.${cut}`);
  if (tickets.length === 0) return [title];
  return [title, await ticketList(sql, tickets.toSorted(byNeed).slice(0, MOST_ROWS), linkTo)];
}

/** Each channel with cards gets its own list, unless nobody waits there. Triage's also sums up all tickets, and has those kept to the console. */
export function digestTimer(options: DigestOptions): TimerHandler {
  const { outbox, hours, at, triage, linkTo } = options;
  return async (tx) => {
    if (at === "off") return;
    const tickets = (await trackedTickets(tx)).filter((ticket) => !staysInConsole(ticket));
    const cards = await cardsOf(tx, tickets);
    const approvals = await pendingApprovals(tx);
    const drafts = await pendingDrafts(tx);
    const topics = await waitingTopicQuestions(tx);
    const overview = await overviewSince(tx, new Date(Date.now() - DAY_MS));
    const channelOf = ({ id }: TicketState): Address | null => {
      const channel = cards.get(id)?.channel ?? triage;
      return channel === CONSOLE_TRIAGE ? triage : channel;
    };
    const hasNews = tickets.length + overview.opened + overview.resolved > 0;
    const channels = [
      ...tickets.map(channelOf),
      ...[...approvals, ...drafts, ...topics].map((one) => one.triage),
      hasNews ? triage : null,
    ];
    for (const channel of new Set(channels)) {
      if (channel === null) continue;
      const countHere = (waiting: { triage: Address | null }[]): number =>
        waiting.filter((one) => one.triage === channel).length;
      const body = await waitingList(
        tx,
        tickets.filter((ticket) => channelOf(ticket) === channel),
        linkTo,
      );
      if (countHere(approvals) > 0)
        body.push(say(`Waiting for a lead: ${plural(countHere(approvals), "approval")}.`));
      if (countHere(topics) > 0)
        body.push(
          say(`Waiting for a lead: ${plural(countHere(topics), "topic")}. Say “autonomy” to see which.`),
        );
      if (countHere(drafts) > 0) body.push(say(`Waiting to be sent: ${plural(countHere(drafts), "draft")}.`));
      if (channel === triage) body.push(await overviewPart(tx, overview, hours));
      await outbox.post(tx, staffPost(channel, "alert", body));
    }
    await scheduleDigest(tx, options);
  };
}
