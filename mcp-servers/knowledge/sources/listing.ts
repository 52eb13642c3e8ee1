import type { RawPage } from "../reading/read-page.ts";

export const MAX_PAGES = 20_000;
/** Well within what a Postgres key can hold. */
export const MAX_ADDRESS_LENGTH = 1000;

/** A page that a source names. When `load` fails, that page alone fails, unless with a `SetupError`. */
export interface ListedPage {
  path: string;
  load(): Promise<RawPage>;
}
