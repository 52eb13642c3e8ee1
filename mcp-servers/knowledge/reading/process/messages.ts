import type { HelpPage } from "../../page.ts";
import type { RawPage } from "../read-page.ts";

/** What reading one page may take. */
export interface Limits {
  /** Of processor time, so that a busy machine does not skip good pages. */
  seconds: number;
  /** The resident size of the whole reading process. */
  megabytes: number;
}

export interface Request {
  raw: RawPage;
  limits: Limits;
}

export type Answer = ({ page: HelpPage | null } | { reason: string }) & { residentBytes: number };
