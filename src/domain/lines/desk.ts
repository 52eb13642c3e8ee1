/** What the desk tells an asker: of hand-offs, of their tickets, of approvals and of linking. */
export const DESK_LINES = {
  handed_off: "I've passed this to our support team. A person will follow up with you.",
  handed_off_unseen:
    "I've saved this for our support team, but I couldn't notify them, so nobody has seen it yet.",
  handed_off_queued:
    "This is in our support team's queue. They have a lot coming in, and a person will follow up with you.",
  handed_off_at_last: "I've now been able to notify our support team. A person will follow up with you.",
  out_of_hours: "The team is away just now. You can expect someone from {when}.",
  reply_due: "You can expect a reply by {when}.",
  chased: "I've told the team that you're waiting.",
  chased_unseen: "I've noted on the ticket that you're waiting.",
  left_to_team: "I've told the team. Ticket #{ticket} stays open until they close it.",
  closed_by_asker: "I've closed ticket #{ticket}. If you need it again, tell me and I'll reopen it.",
  staff_reply: "{name} from our support team:",
  about_ticket: "(This is about ticket #{ticket}.)",
  handed_back: "{name} has handed this back to me. What can I do for you?",
  resolved: "{name} has resolved {subject}. If it isn't sorted, you can reopen it.",
  resolved_form: "{name} has resolved {subject}. If it isn't sorted, please fill in the form again.",
  ticket_subject: "ticket #{ticket}",
  support_team: "Our support team",
  reopened: "I've reopened {subject}.",
  passed_to_owner: "I've passed this to the person who has ticket #{ticket}.",
  nudge: "Do you still need help with ticket #{ticket}? If so, just write here.",
  nudge_before_closing: "If we don't hear back, we'll close it.",
  closed_unanswered:
    "We haven't heard back, so I've closed ticket #{ticket}. If it isn't sorted, you can reopen it.",
  ask_rating: "How did we do?",
  label_reopen: "Reopen",
  label_good: "Good",
  label_bad: "Bad",
  rated: "Thank you for telling us.",

  incident_known:
    "We know about this problem, and the team is working on it. Your report is ticket #{ticket}, and updates will come here.",
  incident_latest: "The latest update, from {when}:",
  incident_other_problem: "If yours is a different problem, tell me, or ask for a person.",
  incident_ongoing:
    "The team is still working on it, and updates will come here. You can also ask for a person.",
  incident_heard: "Thanks. A person will read that on ticket #{ticket}. Tell me more if you can.",
  incident_not_theirs:
    "Sorry, I misunderstood. A person will reply on ticket #{ticket}. You can add any details here.",
  incident_update: "An update from our support team on the problem that you reported:",
  incident_resolved: "This is now resolved. Thank you for your patience.",
  incident_stays_open: "Your ticket #{ticket} stays open, and a person will reply to it.",
  announcement: "A message from our support team:",
  issue_done:
    "Our engineers have finished their work on the problem that you reported in ticket #{ticket}. Could you check whether it works for you now?",
  issue_cancelled:
    "An update on the problem that you reported in ticket #{ticket}: our engineers have closed it without a fix. I'm sorry that I don't have better news.",

  home_welcome: "Ask me anything in the Messages tab. You can ask for a person there too.",
  home_open: "Your open tickets",
  home_resolved: "Your latest resolved tickets",
  home_unavailable: "I can't show your tickets just now. Please try again in a moment.",
  label_refresh: "Refresh",

  mark_opened: "I've opened ticket #{ticket} for this message.",
  mark_quotation: "You wrote: “{words}”",
  mark_on_ticket: "That message is already on ticket #{ticket}, so I've opened no other.",
  mark_resolved:
    "That message was on ticket #{ticket}, which is resolved, so I've opened no other. Send me “reopen {ticket}” to open it again.",
  mark_not_yours: "You can make a ticket only of a message that you wrote, so I've opened none.",
  mark_unreadable: "I can't read that message, so I've opened no ticket. It may have been deleted.",
  mark_no_request: "That message is my own, or is under one of my cards, so I've opened no ticket.",
  mark_channel_off: "I'm turned off in that channel, so I've opened no ticket.",
  mark_failed:
    "Something went wrong on my side, so your shortcut or emoji has changed nothing. Please try again.",
  mark_out_of_reach:
    "I can't post where that was written, or reach its writer in private, so I've opened no ticket. Invite me there, and try again.",

  approval_asked: "That needs a lead's approval, so I've asked for it. I'll tell you here what they decide.",
  approval_unseen: "That needs a lead's approval. I've saved the request, but I couldn't notify them yet.",
  approval_queued:
    "That needs a lead's approval, and is in their queue. I'll tell you here what they decide.",
  approval_at_last: "I've now been able to ask a lead for their approval.",
  approval_granted: "A lead has approved your request, and the change is made.",
  approval_unknown:
    "A lead has approved your request, but no answer came when I ran it. They will have to check whether it happened.",
  approval_declined: "A lead has declined your request, so nothing has changed.",
  approval_reason: "The lead wrote: “{reason}”",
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
  reply_mail_subject: "You have a reply from support at {site}",
  reply_mail:
    "Our support team has replied to you in the chat on {site}. To read it, open this link in the browser that you chatted in, or sign in there.",
  email_changed_subject: "The email address on your account was changed",
  email_changed_mail:
    "The email address on your account is no longer this one. If you did not ask for that, contact our support team at once.",
} as const;
