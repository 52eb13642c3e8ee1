import { PLATFORMS } from "../app/platforms.ts";

export type RecordKind = "customers" | "tickets";

/** For each platform, the column that holds the people and channels which are linked to a customer. */
export const LINK_COLUMNS = [...PLATFORMS.keys()].map((platform) => ({
  platform,
  column: `${platform}_id` as const,
}));

/** What an export writes, and so what an import knows Deskhand's own files by. */
export const OWN_COLUMNS: Record<RecordKind, string[]> = {
  customers: [
    ..."id external_id name email phone company tier status created_at updated_at".split(" "),
    ...LINK_COLUMNS.map(({ column }) => column),
  ],
  tickets: [
    ..."id external_id customer_id customer_name customer_email requester issue issue_is_internal".split(" "),
    ..."topic status priority assignee created_at updated_at resolved_at".split(" "),
  ],
};
