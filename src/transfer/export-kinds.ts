/** Apart from the exports themselves, which the command line loads only when one is asked for. */
export const EXPORT_KINDS = [
  "customers",
  "contacts",
  "tickets",
  "conversations",
  "changes",
  "audit",
  "topics",
  "answers",
  "memory",
  "incidents",
  "issues",
] as const;

export type ExportKind = (typeof EXPORT_KINDS)[number];
