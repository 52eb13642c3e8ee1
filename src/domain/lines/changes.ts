/** What the bot says around a change that is made in another system. */
export const CHANGE_LINES = {
  confirm_action: "Shall I go ahead with this: {action}?",
  change_account: "Account: {account}",
  change_detail: "{name}: {value}",
  value_yes: "yes",
  value_no: "no",
  value_none: "none",
  change_replaces: "This takes the place of what I asked you before.",
  approval_waits_already: "That is already waiting for a lead's approval, so I haven't asked again.",

  how_to_go_ahead: 'Reply "yes" to go ahead, or "no" to leave things as they are.',
  label_go_ahead: "Yes, go ahead",
  label_leave: "No, leave it as it is",
} as const;
