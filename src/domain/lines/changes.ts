/** What the bot says around a change that is made in another system. */
export const CHANGE_LINES = {
  change_account: "Account: {account}",
  change_detail: "{name}: {value}",
  value_yes: "yes",
  value_no: "no",
  value_none: "none",
} as const;
