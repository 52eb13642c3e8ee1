import { isStaff, type Person } from "../domain/people.ts";
import type { ToolArguments } from "../domain/tools.ts";
import type { ToolPolicy } from "./tool.ts";

interface BuiltInPolicy extends ToolPolicy {
  /** For all but staff: the arguments they may give. `customer_id` is always their own. */
  arguments?: string[];
}

const PAGING = ["limit", "offset"];

/** A built-in tool that is not listed here cannot be called. */
export const POLICIES: Record<string, BuiltInPolicy> = {
  search_help: {
    access: "guest",
    arguments: ["query", "limit", "earlier", "page", "follow_up", "problem"],
    isPublic: true,
  },
  read_help_page: { access: "guest", arguments: ["path"], isPublic: true },
  list_tables: { access: "staff" },
  get_table_schema: { access: "staff" },
  execute_sql: { access: "staff" },
  run_report: { access: "staff" },
  get_customer: { access: "customer", arguments: ["customer_id"] },
  list_customers: { access: "staff" },
  search_customers: { access: "staff" },
  get_premium_customers: { access: "staff" },
  update_customer: {
    access: "customer",
    arguments: ["customer_id", "name", "email", "phone"],
    write: { target: "customer_id", confirm: true },
  },
  // With no target, a second contact for an account does not replace the first while both wait for a yes.
  add_contact: { access: "staff", write: { target: null, confirm: true } },
  get_customer_history: { access: "customer", arguments: ["customer_id", ...PAGING] },
  get_customers_with_open_tickets: { access: "staff" },
  get_open_tickets: { access: "staff" },
  get_ticket: { access: "guest", arguments: ["ticket_id"] },
  list_tickets: { access: "guest", arguments: ["customer_id", "status", "priority", "order", ...PAGING] },
  create_ticket: {
    access: "guest",
    arguments: ["customer_id", "issue", "priority", "topic", "notify"],
    // Webhooks carry the start of a ticket's issue.
    write: { target: "customer_id", wordsGoTo: () => "outsiders" },
  },
  comment_on_ticket: {
    access: "guest",
    arguments: ["ticket_id", "text"],
    write: {
      target: "ticket_id",
      wordsGoTo: ({ internal }, person) => ((internal ?? isStaff(person)) ? "staff" : "outsiders"),
    },
  },
  escalate_ticket: {
    access: "guest",
    arguments: ["ticket_id", "reason"],
    write: { target: "ticket_id", wordsGoTo: () => "staff" },
  },
  update_ticket: { access: "staff", write: { target: "ticket_id", confirm: true } },
  merge_ticket: { access: "staff", write: { target: "ticket_id", confirm: true } },
};

/** Every field of a result that someone other than staff may see, at any depth. */
const OPEN_FIELDS = Object.values({
  result: ["success", "error", "invalid", "data", "changed", "merged", "unresolved_count"],
  page: ["total", "more_than_total", "truncated", "next_offset"],
  history: ["customer", "tickets", "ticket_count"],
  passage: ["confident", "excerpt", "path", "title", "heading", "url"],
  customer: ["id", "name", "email", "phone", "company", "tier", "status", "created_at", "updated_at"],
  ticket: [
    "customer_id",
    "customer_name",
    "issue",
    "priority",
    "respond_by",
    "resolved_at",
    "history",
    "kind",
    "text",
    "at",
  ],
}).flat();

export const WRITE_TOOLS = Object.keys(POLICIES).filter((tool) => POLICIES[tool]?.write);

/** Lifts fields out of `data`, where some clients put them, and drops the nulls that models give for "none". */
export function flatten({ data, ...rest }: ToolArguments): ToolArguments {
  const isNested = typeof data === "object" && data !== null && !Array.isArray(data);
  // At any depth, so that the rules for a call see the same arguments as its tool does.
  const nested = isNested ? flatten(data as ToolArguments) : { data };
  const entries = [...Object.entries(nested), ...Object.entries(rest)];
  return Object.fromEntries(entries.filter(([, value]) => value !== null && value !== undefined));
}

/** The arguments as this person may use them, or why they may not. */
export function restrictArguments(
  policy: BuiltInPolicy,
  args: ToolArguments,
  person: Person,
): ToolArguments | string {
  if (isStaff(person)) return args;
  const allowed = policy.arguments ?? [];
  const forbidden = Object.keys(args).filter((name) => !allowed.includes(name));
  if (forbidden.length > 0) return `Only staff can set ${forbidden.join(", ")}.`;
  if (!allowed.includes("customer_id")) return args;
  // Refused rather than replaced: a change meant for another account must not land on the asker's.
  if ("customer_id" in args && Number(args.customer_id) !== person.customerId) {
    return "You can only reach the account that you are linked to.";
  }
  return person.customerId === null ? args : { ...args, customer_id: person.customerId };
}

export function restrictResult<Result>(result: Result, person: Person): Result {
  return isStaff(person) ? result : JSON.parse(JSON.stringify(result, OPEN_FIELDS));
}
