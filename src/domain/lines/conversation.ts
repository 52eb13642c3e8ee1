const WHAT_I_DO =
  "I can answer questions, look up accounts and tickets, change contact details, open a ticket, or get you a person.";

/** What the bot says as it answers, asks and acts. */
export const CONVERSATION_LINES = {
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
} as const;
