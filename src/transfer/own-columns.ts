import { PLATFORMS } from "../../adapters/platforms.ts";
import { contactsExport, customersExport, type LinkColumn } from "../customers/export.ts";
import { ticketsExport } from "../tickets/export.ts";

export type RecordKind = "customers" | "contacts" | "tickets";

export const LINK_COLUMNS: LinkColumn[] = [...PLATFORMS.keys()].map((platform) => ({
  platform,
  column: `${platform}_id`,
}));

/** What an export writes, and so what an import knows Deskhand's own files by. */
export const OWN_COLUMNS: Record<RecordKind, string[]> = {
  customers: customersExport(LINK_COLUMNS).columns,
  contacts: contactsExport(LINK_COLUMNS).columns,
  tickets: ticketsExport.columns,
};

/** An export by release 0.1.0 lacks these, and is Deskhand's own all the same. */
export const LATER_COLUMNS = ["domains", "owner", "tags", "merged_into", "is_private"];
