import { isQuestion } from "../../../src/domain/question-form.ts";
import type { Customer } from "../../../src/domain/records.ts";
import type { Reply } from "../../../src/domain/reply.ts";
import { wordCount } from "../../../src/domain/text.ts";
import type { ToolArguments } from "../../../src/domain/tools.ts";
import { runReport } from "../../analytics/built-in/report.ts";
import { tableOf } from "../../analytics/present.ts";
import type { Findings, LookUp } from "../findings.ts";
import { ROWS_FOR_ALL } from "../present.ts";
import type { TurnContext } from "../state.ts";
import { ticketsIn } from "./customer-view.ts";
import { lookUpEach, namedTickets, shown } from "./look-ups.ts";
import type { Search } from "./search.ts";
import { type Ask, noMatch, withoutUnset } from "./subject.ts";

const ROWS_IN_CHAT = 10;
/** In words, without the ticket's number. */
const LONGEST_LOOK_UP = 6;

function rowsFor({ limit, filters }: Search, usual = ROWS_IN_CHAT): number {
  return limit ?? (filters.extent ? ROWS_FOR_ALL : usual);
}

/** The arguments of `list_tickets` that the request sets, beside the customer and the priority. */
function ticketFilter({ search, details }: Ask, { input, analytics }: TurnContext): ToolArguments {
  const { filters, period, assignee, about, tag } = search;
  const { owner, waiting_on, deadline, order } = filters;
  // Whoever asks who has a ticket, whose turn it is or what is urgent means work that is still to do.
  const isUrgent = /\b(?:urgent|critical)\b/i.test(details.wording);
  const isAboutWork = (isUrgent || (owner ?? waiting_on ?? deadline ?? assignee) !== undefined) && !period;
  const status =
    filters.ticket_status?.[0] ?? (isAboutWork || order?.[0] === "soonest_due" ? "unresolved" : undefined);
  const dated =
    status === "resolved" && !/\b(?:opened|created|raised)\b/i.test(details.wording) ? "resolved" : "opened";
  return {
    status,
    customer_tier: filters.tier?.[0],
    customer_status: details.mentionsCustomers ? filters.customer_status?.[0] : undefined,
    assignee: owner?.[0] === "me" && !assignee ? input.caller.person.id : undefined,
    assignee_name: assignee,
    unassigned: owner?.includes("nobody") || undefined,
    overdue: deadline && true,
    waiting_on: waiting_on?.[0],
    [dated]: period && { ...period, zone: analytics.timeZone },
    about,
    tag,
    order: waiting_on?.[0] === "us" && order?.[0] !== "newest" ? "longest_waiting" : order?.[0],
  };
}

function isNarrowed({ search }: Ask, filter: ToolArguments): boolean {
  return search.filters.priority !== undefined || Object.values(filter).some((value) => value !== undefined);
}

function list(
  { search, customerIds, narrows }: Ask,
  filter: ToolArguments,
  turn: TurnContext,
): Promise<LookUp[]> {
  const limit = rowsFor(search);
  const calls = (customerIds.length > 0 ? customerIds : [undefined]).flatMap((customer_id) =>
    (search.filters.priority ?? [undefined]).map((priority) => ({ ...filter, customer_id, priority, limit })),
  );
  const narrowed = calls.map((args) => ({ ...narrows, ...withoutUnset(args) }));
  return lookUpEach(turn, "list_tickets", narrowed);
}

function withUnread(findings: Partial<Findings>, { unread }: Ask, { line }: TurnContext): Partial<Findings> {
  const words = unread.slice(0, 4).join(" ");
  return words ? { ...findings, lines: [line("ignored_words", { words })] } : findings;
}

async function showTickets(ask: Ask, filter: ToolArguments, turn: TurnContext): Promise<Partial<Findings>> {
  const [phrase, ...more] = ask.unread;
  // Words that name no customer may name a colleague or a subject: "Mei's tickets", "SSO tickets".
  const guesses = phrase && more.length === 0 ? [{ assignee_name: phrase }, { about: phrase }] : [];
  for (const guess of guesses.filter((one) => !Object.keys(one).some((name) => filter[name]))) {
    const [any] = await lookUpEach(turn, "list_tickets", [{ ...guess, limit: 1 }]);
    if (any && ticketsIn(any)?.total) return shown(await list(ask, { ...filter, ...guess }, turn), turn);
  }
  if (ask.unknownName) return noMatch(ask.unknownName, turn);
  const lookUps = await list(ask, filter, turn);
  // After "show me the oldest", "that" and "they" mean the first row.
  const [ordered] = filter.order && ask.narrows ? lookUps : [];
  const first = ordered && ticketsIn(ordered)?.data[0];
  const focus = first && { focus: { customerId: first.customer_id, ticketId: first.id } };
  return withUnread({ ...shown(lookUps, turn), ...focus }, ask, turn);
}

async function showCustomers(ask: Ask, filter: ToolArguments, turn: TurnContext): Promise<Partial<Findings>> {
  const { request, details, search, customerIds, isByName } = ask;
  const each = customerIds.map((customer_id) => ({ customer_id }));
  const { order: _, ...narrowing } = filter;
  // In "I have a call with them today", the day is no filter.
  const wantsRecord = request.topic === "record" && !details.mentionsTickets && search.period;
  if (!wantsRecord && isNarrowed(ask, details.mentionsTickets ? filter : narrowing))
    return showTickets(ask, filter, turn);
  if (details.mentionsTickets && request.intent === "ticket_status") {
    const calls = each.map((one) => ({ ...one, limit: rowsFor(search) }));
    return shown(await lookUpEach(turn, "get_customer_history", calls), turn);
  }
  const records = await lookUpEach(turn, "get_customer", each);
  const wantsNews =
    request.intent === "ticket_status" || search.filters.news || (isByName && !search.filters.field);
  if (!wantsNews || records.some(({ result }) => !result.success)) return shown(records, turn);
  const open = await list(ask, { status: "unresolved" }, turn);
  const withTickets = open.filter((one) => ticketsIn(one)?.total !== 0);
  const names = records.flatMap(({ result }) => (result.success ? (result.data as Customer).name : []));
  const lines = withTickets.length === 0 ? [turn.line("none_open", { names: names.join(", ") })] : [];
  return { ...shown([...records, ...withTickets], turn), lines };
}

/** More than a look-up was said, and may have been an order, which only its exact form gives. */
function commandHint(
  [ticket, ...others]: LookUp[],
  { details, search }: Ask,
  { line, input }: TurnContext,
): Reply {
  const saysMore =
    (input.desk.cardTicketId !== null && !details.mentionsTickets) ||
    details.otherWords.length > 0 ||
    search.filters.priority !== undefined ||
    wordCount(details.wording) > LONGEST_LOOK_UP;
  const mayBeOrder = saysMore && !isQuestion(details.wording) && others.length === 0;
  return mayBeOrder && ticket?.result.success
    ? [line("no_command", { ticket: Number(ticket.args.ticket_id) })]
    : [];
}

/** The words decide what is shown, since "who is waiting?" is about customers and is answered with tickets. */
export async function showToStaff(ask: Ask, turn: TurnContext): Promise<Partial<Findings>> {
  const { request, details, search, customerIds } = ask;
  const named = request.intent === "ticket_status" ? await namedTickets(ask, turn) : [];
  if (named.length > 0) return { ...shown(named, turn), lines: commandHint(named, ask, turn) };
  const filter = ticketFilter(ask, turn);
  if (customerIds.length > 0) return showCustomers(ask, filter, turn);
  // A list that ignored a "not" would be the opposite of what was asked for.
  if (details.negated && !search.about) return { lines: [turn.line("cannot_negate")] };
  if (ask.narrows) return showTickets(ask, filter, turn);
  if (details.refersBack && !details.mentionsCustomers && !filter.overdue)
    return { obstacle: "which_customer" };

  if (filter.overdue && search.period && !details.mentionsTickets) {
    const only = { tier: search.filters.tier?.[0], priority: search.filters.priority?.[0] };
    const ran = await runReport(
      { report: "customers_with_missed_deadlines", period: search.period, only },
      turn.tools,
    );
    if (typeof ran !== "string") return withUnread({ records: [tableOf(ran.result)] }, ask, turn);
  }
  const { status, customer_tier: tier, customer_status, ...ofTickets } = filter;
  const isAboutTickets = isNarrowed(ask, ofTickets) || (status ?? "unresolved") !== "unresolved";
  if (request.intent === "ticket_status" || isAboutTickets) return showTickets(ask, filter, turn);
  if (ask.unknownName) return noMatch(ask.unknownName, turn);
  if (request.topic !== "list" && !details.mentionsCustomers) return { obstacle: "which_customer" };
  const tool = details.mentionsTickets ? "get_customers_with_open_tickets" : "list_customers";
  const calls = [
    { status: search.filters.customer_status?.[0], tier, limit: rowsFor(search, 2 * ROWS_IN_CHAT) },
  ];
  return withUnread(shown(await lookUpEach(turn, tool, calls), turn), ask, turn);
}
