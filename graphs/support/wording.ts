import type { Person } from "../../src/domain/people.ts";
import type { Undecidable } from "../../src/tools/confirmations.ts";
import type { ContactField } from "./details.ts";

const FIELD_NAMES: Record<string, string> = { email: "email address", phone: "phone number" };

export function fieldName(field: string): string {
  return FIELD_NAMES[field] ?? field;
}

export const TALK_TO_A_PERSON = "Talk to a person";
export const PASS_IT_ON = "Pass it on";

/** Every sentence that the graph says without a model. */
export const WORDING = {
  tooLong: (limit: number): string =>
    `That message is too long for me: the limit is ${limit.toLocaleString("en")} characters. Please send a shorter one.`,
  onlyFiles: "I can't read attachments. Could you describe in words what you need?",
  filesIgnored: "I can't read attachments, so I went by your message alone.",
  cannotAnswer: "I don't have an answer to that.",
  cannotAnswerNow: "I can't work that out right now.",
  cannotReport: "I can list customers and tickets, but I can't work out counts or trends.",
  unverified: "I left out part of my answer, because I couldn't confirm it from our records.",
  offerPerson: "Would you like me to pass this to a person on our support team?",
  offerDeclined: "All right, I won't pass it on.",
  changeDeclined: "All right, I've changed nothing.",
  nothingPending: "Nothing is waiting for your confirmation here. What can I do for you?",
  severalPending: "More than one thing is waiting for you, so please use the button of the one you mean.",
  howToConfirm: 'Press Confirm, or reply "yes".',
  whichCustomer: "Which customer do you mean? Give me their id or name.",
  severalCustomers: "More than one customer matches. Which id do you mean?",
  noMatch: (query: string): string => `I can't find a customer matching “${query}”.`,
  ignoredWords: (words: string[]): string =>
    `I couldn't filter by “${words.join(" ")}”, so the list is wider than you asked.`,
  askForValue: (field: ContactField): string => `What should the new ${fieldName(field)} be?`,
  invalidValue: (field: string, value: string): string =>
    `“${value}” is not a valid ${fieldName(field)}, so I've changed nothing. What should it be?`,
  otherDetails:
    "I can change a name, an email address or a phone number myself. Anything else needs a person.",
  planOf: (whose: string, tier: string): string =>
    `${whose} account is on the ${tier} tier. I can't change plans myself.`,
  notLinked: ({ id }: Person): string =>
    `I can only discuss an account with someone who is linked to it, and I can't take that on trust. To get linked, ask our support team to link your chat id (${id}) to your account.`,
} as const;

export const UNDECIDABLE: Record<Undecidable, string> = {
  not_yours: "Only the person who asked can answer that.",
  expired: "That has expired, so I've done nothing. Please ask me again.",
  confirmed: "That was already confirmed, so I haven't done it again.",
  cancelled: "That was already cancelled, so I've done nothing.",
  replaced: "A later request replaced that one, so I've done nothing.",
  unknown: "I no longer know what that button was for, so I've done nothing.",
};

const WHAT_I_DO =
  "I can look up accounts and tickets, change contact details, open a ticket, or get you a person.";

const SMALL_TALK: Record<string, string> = {
  greeting: `Hello! ${WHAT_I_DO} What do you need?`,
  lead_in: "Of course. What do you need?",
  thanks: "You're welcome!",
  goodbye: "Goodbye! Write any time.",
  about_bot: `I'm Deskhand, a support bot. ${WHAT_I_DO}`,
  acknowledge: "All right. Tell me if you need anything else.",
};

export function smallTalk(topic: string): string {
  return SMALL_TALK[topic] ?? `I'm better at support than at small talk. ${WHAT_I_DO}`;
}
