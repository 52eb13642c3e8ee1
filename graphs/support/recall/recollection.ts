import type { Act } from "../../../src/domain/acts.ts";
import type { RememberedReport } from "../../../src/domain/memory.ts";
import type { Reply, ReplyPart } from "../../../src/domain/reply.ts";
import type { Template } from "../../../src/domain/wording.ts";
import type { Option } from "../choices.ts";

export interface RecalledResponse {
  lines: Reply;
  offerLabel?: Template;
  choice?: Option[];
}

/** What a message that refers back adds to its route. */
export interface Recollection {
  /** The whole response, where memory has it. */
  response?: RecalledResponse;
  /** The acts of the message that are not about the past. */
  others?: Act[];
  /** Goes on the new ticket, after the message. */
  carried?: string;
  /** A report to run again, and what is said before it. */
  rerun?: RememberedReport;
  opening?: ReplyPart;
}
