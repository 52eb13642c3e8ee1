import type { ScoredIntent } from "../../../src/domain/intent.ts";
import { isStaff } from "../../../src/domain/people.ts";
import type { Customer, Ticket } from "../../../src/domain/records.ts";
import type { ToolArguments } from "../../../src/domain/tools.ts";
import type { Findings, LookUp } from "../findings.ts";
import { present } from "../present.ts";
import { PASS_IT_ON, type TurnContext } from "../state.ts";
import type { Details } from "../understand/details.ts";
import { lookUp, notLinked } from "./subject.ts";

/** One request, with the customers that it has been found to be about. */
export interface Ask {
  request: ScoredIntent;
  details: Details;
  customerIds: number[];
}

const whichCustomer: Partial<Findings> = { obstacle: "which_customer" };

/** A single record becomes what "their" and "it" mean; a list leaves them meaning nothing. */
function focusAfter(lookUps: LookUp[]): Pick<Findings, "focus"> {
  const [first] = lookUps;
  if (!first?.result.success || lookUps.length > 1) return { focus: { customerId: null, ticketId: null } };
  const ticket = first.tool === "get_ticket" ? (first.result.data as Ticket) : null;
  const customerId = ticket?.customer_id ?? (first.args.customer_id as number | undefined) ?? null;
  return { focus: { customerId, ticketId: ticket?.id ?? null } };
}

async function show(
  { tools }: TurnContext,
  tool: string,
  calls: ToolArguments[],
): Promise<Partial<Findings>> {
  const lookUps = await Promise.all(calls.map((args) => lookUp(tools, tool, args)));
  return { lookUps, records: lookUps.flatMap(present), ...focusAfter(lookUps) };
}

export async function showAccounts(
  { request, details, customerIds }: Ask,
  turn: TurnContext,
): Promise<Partial<Findings>> {
  if (customerIds.length > 0)
    return show(
      turn,
      "get_customer",
      customerIds.map((customer_id) => ({ customer_id })),
    );
  if (!isStaff(turn.input.caller.person)) return notLinked(turn);
  if (request.topic !== "list" && !details.mentionsCustomers) return whichCustomer;

  const filter = { status: details.customerStatus, tier: details.tier };
  if (!details.mentionsTickets) return show(turn, "list_customers", [filter]);
  const onlyAsksWhoHasOpenOnes =
    details.priorities.length === 0 && (details.ticketStatus ?? "unresolved") === "unresolved";
  return onlyAsksWhoHasOpenOnes
    ? show(turn, "get_customers_with_open_tickets", [filter])
    : showTickets({ request, details, customerIds }, turn);
}

export async function showTickets(
  { request, details, customerIds }: Ask,
  turn: TurnContext,
): Promise<Partial<Findings>> {
  const { person } = turn.input.caller;
  const numbersAreTickets =
    request.topic === "one" || (request.topic === "news" && details.otherWords.length === 0);
  const ticketIds =
    details.ticketIds.length === 0 && numbersAreTickets ? details.bareNumbers : details.ticketIds;
  if (ticketIds.length > 0) {
    return show(
      turn,
      "get_ticket",
      ticketIds.map((ticket_id) => ({ ticket_id })),
    );
  }

  const priorities = details.priorities.length > 0 ? details.priorities : [undefined];
  const filters = (more: ToolArguments = {}): ToolArguments[] =>
    priorities.map((priority) => ({ status: details.ticketStatus, priority, ...more }));
  if (customerIds.length > 0) {
    const isFiltered = details.ticketStatus ?? details.priorities[0];
    return show(
      turn,
      isFiltered ? "list_tickets" : "get_customer_history",
      customerIds.flatMap((customer_id) => filters({ customer_id })),
    );
  }
  if (!isStaff(person)) return show(turn, "list_tickets", filters());
  if (details.refersBack && !details.mentionsCustomers) return whichCustomer;
  const staffFilter = {
    customer_tier: details.tier,
    customer_status: details.mentionsCustomers ? details.customerStatus : undefined,
    assignee: details.refersToSelf ? person.id : undefined,
  };
  return show(turn, "list_tickets", filters(staffFilter));
}

/** The bot changes no plan. It says which one the account has, and offers to pass the request on. */
export async function showPlan(
  { customerIds: [customerId] }: Ask,
  turn: TurnContext,
): Promise<Partial<Findings>> {
  const forStaff = isStaff(turn.input.caller.person);
  if (customerId === undefined)
    return forStaff ? whichCustomer : { ...notLinked(turn), offerLabel: PASS_IT_ON };
  const found = await lookUp(turn.tools, "get_customer", { customer_id: customerId });
  if (!found.result.success) return { records: present(found) };
  const { name, tier } = found.result.data as Customer;
  return {
    lookUps: [found],
    lines: [turn.line("plan", { whose: forStaff ? `${name}'s` : "Your", tier })],
    offerLabel: PASS_IT_ON,
    ticketOwner: customerId,
    ...focusAfter([found]),
  };
}
