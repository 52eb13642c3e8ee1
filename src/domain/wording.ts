const WHAT_I_DO =
  "I can answer questions, look up accounts and tickets, change contact details, open a ticket, or get you a person.";

/** What the bot says to people who ask for help. The policy file can reword any of it. */
export const TEMPLATES = {
  greeting: `Hello! ${WHAT_I_DO} What do you need?`,
  lead_in: "Of course. What do you need?",
  thanks: "You're welcome!",
  goodbye: "Goodbye! Write any time.",
  about_bot: `I'm {bot}, a support bot. ${WHAT_I_DO}`,
  acknowledge: "All right. Tell me if you need anything else.",
  chat: `I'm better at support than at small talk. ${WHAT_I_DO}`,

  clarify: "I'm not sure what you need. Which of these is closest?",
  from_help: "From our help page “{page}”:",
  offer_fix: "Did that solve it? If not, I'll open a ticket.",
  solved: "Glad that's sorted.",
  helpful: "Glad that helped.",
  unhelpful: "Sorry about that.",

  too_long: "That message is too long for me: the limit is {limit} characters. Please send a shorter one.",
  slow_down: "That's a lot of messages at once. I have them all, and will answer them one at a time.",
  only_files:
    "I can't read attachments, but our team will get them if this goes to a person. Could you describe what you need?",
  files_unread:
    "I can't read attachments, so I went by your words. Our team will get them if this goes to a person.",
  cannot_answer: "I don't have an answer to that.",
  cannot_answer_rest: "I don't have an answer to the rest.",
  cannot_answer_now: "I can't work that out right now.",
  unverified: "I left out part of my answer, because I couldn't confirm it from our records.",
  set_aside: "Something went wrong on my side, and I couldn't handle your message.",

  answered_privately: "Others can read this conversation, so I've sent you the answer in a direct message.",
  cannot_answer_privately:
    "Others can read this conversation, so I can't answer here, and I couldn't reach you privately. Please ask me in a direct message.",
  withheld: "Your access, or who can read this, changed before I could answer. Please ask me again.",
  not_linked:
    "I can only discuss an account with someone who is linked to it, and I can't take that on trust. To get linked, ask our support team to link your chat id ({chat_id}) to your account.",
  not_linked_verify:
    "I can only discuss an account with someone who is linked to it. To get linked, send me the email address on your account in a direct message, and I'll mail you a code.",

  which_customer: "Which customer do you mean? Give me their id or name.",
  several_customers: "More than one customer matches. Which id do you mean?",
  no_match: "I can't find a customer matching “{query}”.",
  ignored_words: "I couldn't filter by “{words}”, so the list is wider than you asked.",
  cannot_negate:
    "I can list by what something is, but not by what it is not. Which status, priority or tier do you want?",
  own_tier: "Your account is on the {tier} tier.",
  plan: "{whose} account is on the {tier} tier. I can't change plans myself.",

  ask_for_value: "What should the new {field} be?",
  invalid_value: "“{value}” is not a valid {field}, so I've changed nothing. What should it be?",
  other_details:
    "I can change a name, an email address or a phone number myself. Anything else needs a person.",
  confirm_change: "Shall I change {change}?",
  confirm_comment:
    "Shall I add this comment to ticket #{ticket}? It is sent to whoever raised the ticket in a chat. The customer will be able to read it.",
  confirm_note: "Shall I add this note to ticket #{ticket}? All staff will be able to read it.",
  confirm_ticket: "Shall I open this ticket? Staff and connected systems will be able to read it.",
  confirm_escalation:
    "Shall I escalate ticket #{ticket} with these words? Staff and connected systems will be able to read them.",
  confirm_plugin: "Shall I send this to another system ({tool})?",
  how_to_confirm: 'Press Confirm, or reply "yes".',
  change_declined: "All right, I've changed nothing.",
  change_failed: "I couldn't make that change. {reason}",
  nothing_pending: "Nothing is waiting for your confirmation here. What can I do for you?",
  ask_again: "I haven't done anything yet, because I want to be sure.",
  still_pending: "I haven't done anything yet. Please use the button of the one you mean.",
  button_not_yours: "Only the person who asked can answer that.",
  button_expired: "That has expired, so I've done nothing. Please ask me again.",
  button_confirmed: "That was already confirmed, so I haven't done it again.",
  button_cancelled: "That was already cancelled, so I've done nothing.",
  button_replaced: "A later request replaced that one, so I've done nothing.",
  button_unknown: "I no longer know what that button was for, so I've done nothing.",

  ticket_opened: "I've opened ticket #{ticket} with {priority} priority.",
  ticket_added: "I've added this to ticket #{ticket}, which is already open.",
  ticket_commented: "I've added a comment to ticket #{ticket}.",
  ticket_changed: "I've changed the {fields} of ticket #{ticket}.",
  ticket_failed: "I couldn't open a ticket. {reason}",
  account_changed: "I've changed the {fields} on the account.",
  plugin_done: "That is done ({tool}).",
  plugin_failed: "That did not go through ({tool}).",
  plugin_unknown:
    "I sent that ({tool}) but got no answer, so I can't tell whether it happened. I won't send it again.",
  already_so: "It was already set that way.",

  offer_person: "Would you like me to pass this to a person on our support team?",
  offer_declined: "All right, I won't pass it on.",
  handed_off: "I've passed this to our support team. A person will follow up with you.",
  handed_off_unseen:
    "I've saved this for our support team, but I couldn't notify them, so nobody has seen it yet.",
  out_of_hours: "The team is away just now. You can expect someone from {when}.",
  staff_reply: "{name} from our support team:",
  about_ticket: "(This is about ticket #{ticket}.)",
  handed_back: "{name} has handed this back to me. What can I do for you?",
  resolved: "{name} has resolved {subject}. If it isn't sorted, you can reopen it.",
  reopened: "I've reopened {subject}.",
  passed_to_owner: "I've passed this to the person who has ticket #{ticket}.",
  nudge: "Do you still need help with ticket #{ticket}? If so, just write here.",
  nudge_before_closing: "If we don't hear back, we'll close it.",
  closed_unanswered:
    "We haven't heard back, so I've closed ticket #{ticket}. If it isn't sorted, you can reopen it.",
  ask_rating: "How did we do?",
  rated: "Thank you for telling us.",

  approval_asked: "That needs a lead's approval, so I've asked for it. I'll tell you here what they decide.",
  approval_unseen: "That needs a lead's approval. I've saved the request, but I couldn't notify them yet.",
  approval_granted: "A lead has approved your request, and the change is made.",
  approval_unknown:
    "A lead has approved your request, but no answer came when I ran it. They will have to check whether it happened.",
  approval_declined: "A lead has declined your request, so nothing has changed.",
  approval_expired: "No lead answered your request in time, so nothing has changed. You can ask again.",

  verify_ask: "Send me the email address on your account in a direct message, and I'll mail you a code.",
  verify_sent:
    "If that address is on an account, a six-digit code is on its way to it. Send the code here within {minutes} minutes.",
  verify_wrong: "That code is wrong or has expired. Try again, or send the address again for a new one.",
  verify_limit: "That's too many tries for now. Please try again in an hour, or ask me for a person.",
  verify_public:
    "Others can read this, so I've cancelled that code. Send me your address in a direct message for a new one.",
  verified: "Thank you, you're verified and linked to your account.",
  code_mail_subject: "Your {bot} verification code",
  code_mail:
    "Your code is {code}. It works for {minutes} minutes, in your direct messages with {bot}.\n\nIf you did not ask for it, give it to nobody.",
  email_changed_subject: "The email address on your account was changed",
  email_changed_mail:
    "The email address on your account is no longer this one. If you did not ask for that, contact our support team at once.",
} as const;

export type Template = keyof typeof TEMPLATES;
export type Wording = (template: Template, values?: Record<string, string | number>) => string;

const PLACEHOLDER = /\{(\w+)\}/g;

export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? []);
}

/** `{bot}` works in every template. */
export function createWording(
  botName: string,
  reworded: { [Name in Template]?: string | undefined },
): Wording {
  return (template, values = {}) =>
    (reworded[template] ?? TEMPLATES[template]).replace(PLACEHOLDER, (_, name: string) =>
      String(name === "bot" ? botName : values[name]),
    );
}

const FIELD_NAMES: Record<string, string> = { email: "email address", phone: "phone number" };

export function fieldName(field: string): string {
  return FIELD_NAMES[field] ?? field;
}

/** The exact arguments of a change, in words: "the status to “disabled” for customer 5". */
export function describeArguments({ customer_id, ticket_id, ...changes }: Record<string, unknown>): string {
  const record = ticket_id === undefined ? `customer ${customer_id ?? "(none)"}` : `ticket #${ticket_id}`;
  const described = Object.entries(changes).map(([field, value]) => `the ${fieldName(field)} to “${value}”`);
  return `${described.join(" and ")} for ${record}`;
}
