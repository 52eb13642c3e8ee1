export const SLACK_LIMITS = {
  sectionLength: 3000,
  blocks: 50,
  buttonValueLength: 2000,
  inputLength: 3000,
  /** Slack documents no total, but refuses blocks from about 13,000 characters. */
  totalLength: 11_000,
  /** The `text` beside the blocks, which notifications and screen readers use. */
  summaryLength: 4000,
} as const;
