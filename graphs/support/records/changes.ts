import type { Press } from "../../../src/domain/message.ts";
import { isStaff } from "../../../src/domain/people.ts";
import type { Customer } from "../../../src/domain/records.ts";
import { say } from "../../../src/domain/reply.ts";
import type { ContactField } from "../details.ts";
import { customerRecord } from "../present.ts";
import type { Draft, TurnContext } from "../state.ts";
import { PASS_IT_ON, UNDECIDABLE, WORDING } from "../wording.ts";
import type { Ask } from "./look-ups.ts";
import { notLinked } from "./subject.ts";

const CONTACT_FIELDS: ContactField[] = ["email", "phone", "name"];

function newValues({ request: { topic }, details }: Ask): Partial<Record<ContactField, string>> {
  const { emails, phone, newValue } = details;
  const email = emails.find((one) => newValue?.includes(one)) ?? emails.at(-1);
  if (topic === "name") return newValue ? { name: newValue } : {};
  if (email || phone) return { ...(email && { email }), ...(phone && { phone }) };
  // One word in the value's place is an attempt at one, and earns a plain "that is not valid".
  return topic !== "other" && newValue && /^\S+$/.test(newValue) ? { [topic]: newValue } : {};
}

/** Proposes a change of contact details. Nothing changes until the asker confirms. */
export async function changeContact(ask: Ask, turn: TurnContext): Promise<Partial<Draft>> {
  const [customerId, ...others] = ask.customerIds;
  if (customerId === undefined || others.length > 0) {
    return isStaff(turn.input.caller.person) ? { lines: [say(WORDING.whichCustomer)] } : notLinked(turn);
  }
  const values = newValues(ask);
  const given = CONTACT_FIELDS.filter((field) => field in values);
  if (given.length === 0) {
    const field = CONTACT_FIELDS.find((one) => one === ask.request.topic);
    if (!field) return { lines: [say(WORDING.otherDetails)], offer: PASS_IT_ON };
    return { lines: [say(WORDING.askForValue(field))], awaiting: { field, customerId } };
  }

  const result = await turn.tools.call("update_customer", { customer_id: customerId, ...values });
  if (result.success) return { focus: { customerId, ticketId: null } };
  const field = given.find((one) => result.error.startsWith(`${one}:`));
  if (!field) return { lines: [say(result.error)] };
  return { lines: [say(WORDING.invalidValue(field, values[field] ?? ""))], awaiting: { field, customerId } };
}

/** Carries out, or drops, what the asker was asked to confirm. */
export async function settle(press: Press, { tools }: TurnContext): Promise<Partial<Draft>> {
  const decision = await tools.decide(press);
  if (!("confirmation" in decision)) return { lines: [say(UNDECIDABLE[decision.outcome])] };
  const { kind, tool, args } = decision.confirmation;
  if (decision.outcome === "declined")
    return { lines: [say(kind === "offer" ? WORDING.offerDeclined : WORDING.changeDeclined)] };

  // A person is fetched even if the ticket could not be opened.
  if (kind === "offer") return { wantsPerson: "request", request: String(args.issue) };
  const { result } = decision;
  if (!result.success) return { lines: [say(`I couldn't make that change. ${result.error}`)] };
  return tool === "update_customer" ? { records: [customerRecord(result.data as Customer)] } : {};
}
