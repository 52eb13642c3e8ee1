/** What the bot says of accounts and lists of tickets. */
export const RECORD_LINES = {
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
} as const;
