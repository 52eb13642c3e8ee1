import { isStaff } from "../../../src/domain/people.ts";
import type { Customer, Ticket } from "../../../src/domain/records.ts";
import type { ToolArguments } from "../../../src/domain/tools.ts";
import type { Findings, LookUp } from "../findings.ts";
import { present } from "../present.ts";
import type { TurnContext } from "../state.ts";
import { CONTACT_FIELDS } from "../understand/details.ts";
import { OWN_TICKETS_SHOWN, ownField, ownTickets, ticketsIn } from "./customer-view.ts";
import { type Ask, lookUp, notLinked } from "./subject.ts";

/** A single record becomes what "their" and "it" mean; a list leaves them meaning nothing. */
function focusAfter(lookUps: LookUp[]): Pick<Findings, "focus"> {
  const customerOf = ({ tool, args, result }: LookUp): unknown =>
    result.success && (tool === "get_ticket" ? (result.data as Ticket).customer_id : args.customer_id);
  const [customerId, ...others] = new Set(lookUps.map(customerOf));
  const [first] = lookUps;
  const isOneTicket = lookUps.length === 1 && first?.tool === "get_ticket" && first.result.success;
  return {
    focus: {
      customerId: typeof customerId === "number" && others.length === 0 ? customerId : null,
      ticketId: isOneTicket && first.result.success ? (first.result.data as Ticket).id : null,
    },
  };
}

export function shown(lookUps: LookUp[], turn: TurnContext): Partial<Findings> {
  return { lookUps, records: lookUps.flatMap((one) => present(one, turn)), ...focusAfter(lookUps) };
}

export function lookUpEach(turn: TurnContext, tool: string, calls: ToolArguments[]): Promise<LookUp[]> {
  return Promise.all(calls.map((args) => lookUp(turn.tools, tool, args)));
}

/** The tickets that a request names by number. */
export function namedTickets(ask: Ask, turn: TurnContext): Promise<LookUp[]> {
  const {
    request: { topic },
    details,
    lastTicketId,
  } = ask;
  const namesNothing =
    !ask.isByName &&
    !details.mentionsCustomers &&
    details.customerIds.length + details.bareNumbers.length + details.ticketIds.length === 0;
  if (topic === "news" && lastTicketId && namesNothing && ask.unread.length === 0)
    return lookUpEach(turn, "get_ticket", [{ ticket_id: lastTicketId }]);
  const numbersAreTickets = topic === "one" || (topic === "news" && details.otherWords.length === 0);
  const ids = details.ticketIds.length === 0 && numbersAreTickets ? details.bareNumbers : details.ticketIds;
  const calls = ids.map((ticket_id) => ({ ticket_id }));
  return lookUpEach(turn, "get_ticket", calls);
}

export async function showOwnAccount(
  { search, details, customerIds: [customer_id] }: Ask,
  turn: TurnContext,
): Promise<Partial<Findings>> {
  if (customer_id === undefined) return notLinked(turn);
  const found = await lookUp(turn.tools, "get_customer", { customer_id });
  const { result } = found;
  const asked = search.filters.field ?? ["all"];
  // In "change my email to … and show my account", the field belongs to the change.
  if (!result.success || asked.includes("all") || details.newValue) return shown([found], turn);
  const records = asked.flatMap((field) =>
    field === "all" ? [] : ownField(result.data as Customer, field, turn),
  );
  // "That's old, make it…" may come next.
  const field = asked.length === 1 ? CONTACT_FIELDS.find((one) => one === asked[0]) : undefined;
  const awaiting = field ? { field, customerId: customer_id, isCorrection: true } : null;
  return { ...shown([found], turn), records, awaiting };
}

export async function showOwnTickets(ask: Ask, turn: TurnContext): Promise<Partial<Findings>> {
  const named = await namedTickets(ask, turn);
  if (named.length > 0) return shown(named, turn);
  const calls = ["unresolved", "resolved"].map((status) => ({
    customer_id: ask.customerIds[0],
    status,
    limit: OWN_TICKETS_SHOWN,
  }));
  const lookUps = await lookUpEach(turn, "list_tickets", calls);
  const [open, resolved] = lookUps.map(ticketsIn);
  if (!open || !resolved) return shown(lookUps.filter(({ result }) => !result.success).slice(0, 1), turn);
  const { ticket_status: [status, other] = [], extent } = ask.search.filters;
  const wantsBoth = other !== undefined || (extent && !status);
  const wanted = status === "resolved" ? "resolved" : "open";
  const records = ownTickets({ open, resolved }, wantsBoth ? "all" : wanted, turn);
  return { lookUps, records, ...focusAfter(lookUps) };
}

/** The bot changes no plan. It says which one the account has, and offers to pass the request on. */
export async function showPlan(
  { customerIds: [customerId] }: Ask,
  turn: TurnContext,
): Promise<Partial<Findings>> {
  const forStaff = isStaff(turn.input.caller.person);
  if (customerId === undefined)
    return forStaff ? { obstacle: "which_customer" } : { ...notLinked(turn), offerLabel: "label_pass_on" };
  const found = await lookUp(turn.tools, "get_customer", { customer_id: customerId });
  if (!found.result.success) return { records: present(found, turn) };
  const { name, tier } = found.result.data as Customer;
  return {
    lookUps: [found],
    lines: [turn.line("plan", { whose: forStaff ? `${name}'s` : turn.character.wording("plan_your"), tier })],
    offerLabel: "label_pass_on",
    ticketOwner: customerId,
    ...focusAfter([found]),
  };
}
