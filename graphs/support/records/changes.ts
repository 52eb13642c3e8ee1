import type { ConfirmationAnswer } from "../../../src/domain/confirmations.ts";
import { isStaff } from "../../../src/domain/people.ts";
import type { Customer } from "../../../src/domain/records.ts";
import { type ReplyPart, say } from "../../../src/domain/reply.ts";
import type { Findings } from "../findings.ts";
import { customerRecord } from "../present.ts";
import type { Confirmed, TurnContext } from "../state.ts";
import { CONTACT_FIELDS } from "../understand/details.ts";
import { type Ask, notLinked } from "./subject.ts";

function newValues({ request: { topic }, details, search }: Ask): Record<string, string> {
  const { newEmail: email, phone, newName: name, newValue } = details;
  const status = search.filters.customer_status?.[0];
  if (topic === "status") return status ? { status } : {};
  if (email || phone || name)
    return { ...(email && { email }), ...(phone && { phone }), ...(name && { name }) };
  // One word in the value's place is an attempt at one, and earns a plain "that is not valid".
  return (topic === "email" || topic === "phone") && newValue && /^\S+$/.test(newValue)
    ? { [topic]: newValue }
    : {};
}

/** Proposes a change to a customer's details. Nothing changes until the asker confirms. */
export async function changeContact(ask: Ask, turn: TurnContext): Promise<Partial<Findings>> {
  const { line, tools, input, character } = turn;
  const forStaff = isStaff(input.caller.person);
  const [customerId, ...others] = ask.customerIds;
  if (customerId === undefined || others.length > 0)
    return forStaff ? { obstacle: "which_customer" } : notLinked(turn);

  const values = newValues(ask);
  if (Object.keys(values).length === 0 || ("status" in values && !forStaff)) {
    // The classifier can take an "email address" for a postal one.
    const { topic } = ask.request;
    const isEmail = topic === "other" && ask.search.filters.field?.includes("email");
    const field = isEmail ? "email" : CONTACT_FIELDS.find((one) => one === topic);
    if (!field) return { lines: [line("other_details")], offerLabel: "label_pass_on" };
    return {
      lines: [line("ask_for_value", { field: character.wording(`field_${field}`) })],
      awaiting: { field, customerId },
    };
  }

  const result = await tools.call("update_customer", { customer_id: customerId, ...values });
  const field = CONTACT_FIELDS.find((one) =>
    result.success ? one in values : result.invalid?.includes(one),
  );
  if (result.success)
    return {
      focus: { customerId, ticketId: null },
      ...(field && { awaiting: { field, customerId, isCorrection: true } }),
    };
  if (!field) return { lines: [say(result.error)] };
  return {
    lines: [
      line("invalid_value", { field: character.wording(`field_${field}`), value: values[field] ?? "" }),
    ],
    awaiting: { field, customerId },
  };
}

export interface Settlement {
  findings?: Partial<Findings>;
  confirmed?: Confirmed;
  /** It answers a procedure, which goes on from there. */
  forProcedure?: ConfirmationAnswer;
}

function saying(line: ReplyPart): Settlement {
  return { findings: { lines: [line] } };
}

/** Carries out, or drops, what the asker was asked to confirm. */
export async function settle(
  answer: ConfirmationAnswer,
  { tools, line, input }: TurnContext,
): Promise<Settlement> {
  const decision = await tools.decide(answer);
  if (!("confirmation" in decision)) return saying(line(`button_${decision.outcome}`));
  if (decision.outcome === "for_procedure") return { forProcedure: answer };
  const { kind, tool, args } = decision.confirmation;
  if (decision.outcome === "declined")
    return saying(line(kind === "offer" ? "offer_declined" : "change_declined"));

  // A person is fetched even if the ticket could not be opened.
  if (kind === "offer")
    return { confirmed: { kind, request: String(args.issue), topic: String(args.topic) } };
  // The desk says that a lead has been asked, once that is so.
  if (decision.outcome !== "done") return {};
  const { result } = decision;
  if (tools.isRead(tool))
    return { findings: { lookUps: [{ tool, args, result }] }, confirmed: { kind: "look-up" } };
  // The receipt says so when nobody knows what became of a write.
  if (!result.success)
    return "outcome" in result ? {} : saying(line("change_failed", { reason: result.error }));
  // To a customer, the receipt says all that is new.
  if (tool === "update_customer" && isStaff(input.caller.person))
    return { findings: { records: [customerRecord(result.data as Customer)] } };
  const request = tool === "escalate_ticket" ? args.reason : args.issue;
  return typeof request === "string" ? { confirmed: { kind: "words", request } } : {};
}
