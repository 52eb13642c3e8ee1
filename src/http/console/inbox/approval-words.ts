import { DateTime } from "luxon";
import type { Decision } from "../../../../adapters/web/inbox-types.ts";
import type { ApprovalRequest } from "../../../domain/approvals.ts";
import { capitalised } from "../../../domain/capitalised.ts";
import { toRun } from "../../../domain/questions.ts";
import type { Customer } from "../../../domain/records.ts";
import { PLUGIN_SEPARATOR, type ToolArguments } from "../../../domain/tools.ts";
import { WAITING_ON_NAMES } from "../../../tickets/history.ts";
import type { TicketState } from "../../../tickets/ticket.ts";

// A call that waits for a lead, in words. Every argument has a row, and no value is cut.

export type Change = Extract<Decision, { kind: "approval" }>["changes"][number];

export interface Call {
  tool: string;
  args: ToolArguments;
  /** The records that it names, as they are now. */
  customer: Customer | null;
  ticket: TicketState | null;
}

const NOTHING = "(nothing)";

const FIELDS = new Map([
  ["email", "Email address"],
  ["phone", "Phone number"],
  ["add_domains", "Domains to add"],
  ["remove_domains", "Domains to remove"],
  ["add_tags", "Tags to add"],
  ["remove_tags", "Tags to remove"],
  ["waiting_on", "Whose turn"],
  ["issue", "Request"],
  ["into_ticket_id", "Into ticket"],
]);

/** Arguments whose meaning depends on the tool. */
const FIELDS_OF_TOOLS = new Map([
  ["create_ticket notify", "Give it a card and deadlines"],
  ["create_ticket internal", "Hide the request from the customer"],
  ["comment_on_ticket notify", "Give it a card, and send the asker a comment that is not hidden"],
  ["comment_on_ticket internal", "Hide the comment from the customer"],
  ["update_ticket notify", "Give it a card, or tell the asker if this resolves it"],
]);

const VALUES: Record<string, Record<string, string>> = {
  status: {
    active: "Active",
    disabled: "Disabled",
    open: "Open",
    in_progress: "In progress",
    resolved: "Resolved",
  },
  waiting_on: WAITING_ON_NAMES,
};

/** "amount_cents" and "amountCents" are both "amount cents". */
function spaced(name: string): string {
  return name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replaceAll("_", " ");
}

function asLabel(name: string): string {
  return capitalised(spaced(name));
}

function valueInWords(value: unknown): string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  const isEmpty = value === null || value === "" || typeof value === "object";
  return isEmpty ? NOTHING : String(value);
}

function fieldInWords(name: string, value: unknown): string {
  if (Array.isArray(value)) return value.join(", ");
  if (name === "snoozed_until")
    return DateTime.fromISO(String(value), { setZone: true, locale: "en" }).toFormat(
      "ccc d LLL yyyy, HH:mm (ZZZZ)",
    );
  return VALUES[name]?.[String(value)] ?? valueInWords(value);
}

/** A row for each value in it, however deep, under the path that leads there. */
function rowsOf(field: string, value: unknown): Change[] {
  const inside = value !== null && typeof value === "object" ? Object.entries(value) : [];
  if (inside.length === 0) return [{ field, from: null, to: valueInWords(value) }];
  return inside.flatMap(([key, item]) =>
    rowsOf(Array.isArray(value) ? `${field} ${Number(key) + 1}` : `${field}: ${spaced(key)}`, item),
  );
}

function presentValues({ tool, customer, ticket }: Call): Record<string, unknown> {
  if (tool === "update_customer" && customer) {
    const { name, email, phone, status, owner = null } = customer;
    return { name, email, phone, status, owner };
  }
  if (tool !== "update_ticket" || !ticket) return {};
  const { status, priority, owner, waitingOn } = ticket;
  return { status, priority, assignee: owner?.name ?? null, waiting_on: waitingOn };
}

/** The record is named in the title. A client may nest a customer's fields in `data`. */
function ownArguments({ args, customer, ticket }: Call): ToolArguments {
  const { data, customer_id, ticket_id, ...rest } = args;
  return {
    ...(!customer && customer_id !== undefined && { customer: customer_id }),
    ...(!ticket && ticket_id !== undefined && { ticket: ticket_id }),
    ...(data as object),
    ...rest,
  };
}

export function isPlugin(tool: string): boolean {
  return tool.includes(PLUGIN_SEPARATOR);
}

export function changesOf(call: Call): Change[] {
  if (isPlugin(call.tool))
    return Object.entries(call.args).flatMap(([name, value]) => rowsOf(asLabel(name), value));
  const present = presentValues(call);
  return Object.entries(ownArguments(call)).map(([name, value]) => {
    const from = name in present ? fieldInWords(name, present[name]) : null;
    const field = FIELDS_OF_TOOLS.get(`${call.tool} ${name}`) ?? FIELDS.get(name) ?? asLabel(name);
    return { field, from, to: fieldInWords(name, value) };
  });
}

/** What the asker said yes to, by the line. None where it would only repeat the title and the rows. */
export function agreedWords({ tool, words }: ApprovalRequest): string[] {
  const lines = words?.split("\n") ?? [];
  return lines[0] === toRun(tool) ? [] : lines;
}

export function titleOfCall(call: Call): string {
  const { tool, customer, ticket } = call;
  const account = customer?.name ?? "a customer who is no longer here";
  const forWhom = customer ? ` for ${customer.name}` : "";
  if (isPlugin(tool)) {
    const [plugin = "", ...name] = tool.split(PLUGIN_SEPARATOR);
    return `Run “${spaced(name.join(" "))}” in ${spaced(plugin)}${forWhom}`;
  }
  if (tool === "add_contact") return `Add a contact to the account of ${account}`;
  if (tool === "update_ticket" && ticket) return `Change ticket #${ticket.id}${forWhom}`;
  if (tool !== "update_customer") return `${asLabel(tool)}${ticket ? ` #${ticket.id}` : ""}${forWhom}`;
  const { status, ...others } = ownArguments(call);
  if (!status || Object.keys(others).length > 0) return `Change the account of ${account}`;
  return `${status === "disabled" ? "Disable" : "Enable"} the account of ${account}`;
}
