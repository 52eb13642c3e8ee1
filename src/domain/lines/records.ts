/** What the bot says of accounts and lists of tickets. */
export const RECORD_LINES = {
  not_linked:
    "I can only discuss an account with someone who is linked to it, and I can't take that on trust. To get linked, ask our support team to link your chat id ({chat_id}) to your account.",
  not_linked_verify:
    "I can only discuss an account with someone who is linked to it. To get linked, send me the email address on your account in a direct message, and I'll mail you a code.",

  not_linked_again: "That needs a linked account too, sorry. Our support team can link yours.",
  not_linked_verify_again:
    "That needs a linked account too. Send me its email address in a direct message, and I'll mail you a code.",

  which_customer: "Which customer do you mean? Give me their id or name.",
  several_customers: "More than one customer matches. Which id do you mean?",
  no_match: "I can't find a customer matching “{query}”.",
  none_open: "There are no open tickets for {names}.",
  ignored_words: "I couldn't filter by “{words}”, so the list is wider than you asked.",
  cannot_negate:
    "I can list by what something is, but not by what it is not. Which status, priority or tier do you want?",
  own_tier: "Your account is on the {tier} tier.",
  plan: "{whose} account is on the {tier} tier. I can't change plans myself.",
  plan_your: "Your",

  account_active: "Your account is active",
  account_disabled: "Your account is disabled",
  label_name: "Name",
  label_company: "Company",
  label_email: "Email",
  label_phone: "Phone",
  label_tier: "Plan",
  field_name: "name",
  field_email: "email address",
  field_phone: "phone number",
  own_field: "The {field} on your account is {value}.",
  own_field_empty: "There is no {field} on your account.",

  ticket_line: "Ticket #{ticket}, “{issue}”, is {status}.",
  priority_low: "low",
  priority_medium: "medium",
  priority_high: "high",
  status_open: "open",
  status_in_progress: "in progress",
  status_resolved: "resolved",
  ticket_in_private: "(Raised in a private chat)",
  ticket_by_staff: "Opened for you by our team",
  ticket_news: "The latest on it, from {day}: “{words}”",
  no_such_ticket: "I can't find ticket {ticket}.",
  your_open_tickets: "Your open tickets:",
  your_resolved_tickets: "Your latest resolved tickets:",
  more_tickets: "And {count} more.",
  also_open: "You also have {count} open.",
  also_resolved: "You also have {count} resolved. Ask for your resolved tickets to see the latest.",
  no_tickets: "You have no tickets with us.",
  no_open_tickets: "You have no open tickets.",
  no_resolved_tickets: "You have no resolved tickets.",
  no_matching_tickets: "I found no such tickets.",

  own_change: "your {field} to “{value}”",
  two_changes: "{first} and {second}",
  ask_for_value: "What should the new {field} be?",
  no_command:
    "I've only shown the ticket, and changed nothing. To act on it, write “claim {ticket}”, “reply {ticket}: your words” or “resolve {ticket}”. “help” lists all the commands.",
  see_commands: "If you meant a command, “help” lists them.",
  nothing_changed: "I've changed nothing.",
  invalid_value: "“{value}” is not a valid {field}, so I've changed nothing. What should it be?",
  other_details:
    "I can change a name, an email address or a phone number myself. Anything else needs a person.",
} as const;
