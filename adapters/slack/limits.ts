export const SLACK_LIMITS = {
  sectionLength: 3000,
  blocks: 50,
  buttonValueLength: 2000,
  inputLength: 3000,
  /** Slack documents no total, but refuses blocks from about 13,000 characters. */
  totalLength: 11_000,
  /** The `text` beside the blocks, which notifications and screen readers use. */
  summaryLength: 4000,
  tables: 1,
  /** With the header. */
  tableRows: 100,
  tableColumns: 20,
  /** Of all its cells together. */
  tableLength: 10_000,
} as const;
