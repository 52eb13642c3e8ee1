import { z } from "zod";
import { AWAITS_LEAD } from "../../../../adapters/web/record-types.ts";
import { isEmailAddress } from "../../../customers/email-address.ts";
import { accountName } from "../../../customers/naming.ts";
import { type AccountChange, changeAccount } from "../../../desk/commands/accounts.ts";
import { callFromOutside, type OutsideCalls } from "../../../desk/outside-calls.ts";
import { MAX_MESSAGE_LENGTH } from "../../../domain/message.ts";
import { type Outcome, refuse } from "../../../domain/outcome.ts";
import type { Person } from "../../../domain/people.ts";
import { isPhoneNumber } from "../../../domain/phones.ts";
import { CUSTOMER_STATUSES, type Customer, PRIORITIES, type Ticket } from "../../../domain/records.ts";
import { cleanText } from "../../../domain/text.ts";
import type { ToolArguments } from "../../../domain/tools.ts";
import { runCommand } from "../commands.ts";
import { requestKey } from "../input.ts";

function typed(what: string, longest: number): z.ZodString {
  return z
    .string()
    .overwrite(cleanText)
    .trim()
    .max(longest, `${what} can have ${longest.toLocaleString("en")} characters at most.`);
}

const common = z.object({ key: requestKey });

export const accountRequest = z.discriminatedUnion("action", [
  common.extend({ action: z.literal("owner"), owner: typed("An owner", 254).min(1).nullable() }),
  common.extend({
    action: z.enum(["add_domain", "remove_domain"]),
    domain: typed("A domain", 300).min(1, "Give a domain, such as acme.com."),
  }),
  common.extend({
    action: z.enum(["tag_account", "untag_account"]),
    tags: typed("Tags", 1000).min(1, "Give a tag, such as beta."),
  }),
  common.extend({
    action: z.literal("add_contact"),
    name: typed("A name", 200).optional(),
    email: typed("An email address", 254).optional(),
    phone: typed("A phone number", 40).optional(),
  }),
  common.extend({
    action: z.literal("open_ticket"),
    issue: typed("A ticket", MAX_MESSAGE_LENGTH).min(1, "Say what the problem is."),
    priority: z.enum(PRIORITIES),
  }),
  common.extend({
    action: z.literal("details"),
    name: typed("A name", 200).min(1, "An account needs a name.").optional(),
    email: typed("An email address", 254)
      .min(1, "An email address can be replaced, but not removed.")
      .refine(isEmailAddress, "That is not an email address.")
      .optional(),
    phone: typed("A phone number", 40)
      .min(1, "A phone number can be replaced, but not removed.")
      .refine(isPhoneNumber, "That is not a phone number.")
      .optional(),
  }),
  common.extend({ action: z.literal("status"), status: z.enum(CUSTOMER_STATUSES) }),
]);

type AccountRequest = z.infer<typeof accountRequest>;

interface Acting {
  calls: OutsideCalls;
  person: Person;
  account: Customer;
  key: string;
}

function applyChange({ calls, person, account, key }: Acting, change: AccountChange): Promise<Outcome> {
  const command = { action: change.name, args: { customer_id: account.id }, key };
  return runCommand(calls.db, person, command, async (tx) => {
    const title = accountName(account);
    const outcome = await changeAccount(tx, person, { id: account.id, title }, change);
    // In a chat, the bot tells of these in its own voice.
    if (change.name === "add_domain") return { text: `You added ${change.domain} to ${title}.` };
    if (change.name === "remove_domain") return { text: `You removed ${change.domain} from ${title}.` };
    return outcome;
  });
}

async function callTool(
  { calls, person, account, key }: Acting,
  tool: string,
  args: ToolArguments,
  receipt: (data: unknown) => string,
): Promise<Outcome> {
  const { result, approval } = await callFromOutside(
    calls,
    person,
    tool,
    { customer_id: account.id, ...args },
    key,
  );
  if (result.success) return { text: receipt(result.data) };
  if (approval?.status === "pending") return { text: AWAITS_LEAD };
  return refuse(result.error);
}

/** Does what the same command or tool does in a chat. */
export async function actOnAccount(
  calls: OutsideCalls,
  person: Person,
  account: Customer,
  request: AccountRequest,
): Promise<Outcome> {
  const acting = { calls, person, account, key: request.key };
  switch (request.action) {
    case "owner": {
      const who = request.owner === person.id ? "me" : (request.owner ?? "nobody");
      return applyChange(acting, { name: "account_owner", who, mentions: [] });
    }
    case "add_domain":
    case "remove_domain":
      return applyChange(acting, { name: request.action, domain: request.domain });
    case "tag_account":
    case "untag_account":
      return applyChange(acting, { name: request.action, tags: request.tags });
    case "add_contact": {
      const { name, email, phone } = request;
      return applyChange(acting, { name: "add_contact", details: { name, email, phone } });
    }
    case "open_ticket": {
      const args = { issue: request.issue, priority: request.priority, notify: true, internal: true };
      return callTool(acting, "create_ticket", args, (ticket) => `Ticket #${(ticket as Ticket).id} is open.`);
    }
    case "details": {
      const { action: _action, key: _key, ...details } = request;
      if (Object.keys(details).length === 0) return refuse("That is what is on file already.");
      return callTool(acting, "update_customer", details, () => "The details are saved.");
    }
    case "status": {
      const { status } = request;
      return callTool(acting, "update_customer", { status }, () => `The account is now ${status}.`);
    }
  }
}
