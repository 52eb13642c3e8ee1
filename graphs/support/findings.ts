import type { Reply } from "../../src/domain/reply.ts";
import type { ToolArguments, ToolResult } from "../../src/domain/tools.ts";
import type { Focus } from "../../src/domain/turn.ts";
import type { Template } from "../../src/domain/wording.ts";
import type { AwaitedValue } from "./memory.ts";

export interface LookUp {
  tool: string;
  args: ToolArguments;
  result: ToolResult;
}

/** What "their" and "it" are to mean from now on. */
export type NewFocus = Omit<Focus, "setAt">;

/** What came of the requests about records. */
export interface Findings {
  /** What was fetched, for the model to work from. */
  lookUps: LookUp[];
  /** Records to show. */
  records: Reply;
  /** Sentences that code wrote. */
  lines: Reply;
  /** Why a request got no record: staff named no customer, or the account is not the asker's. */
  obstacle: "which_customer" | "not_linked" | null;
  /** Set when only a person can do what was asked: the label of the button that fetches one. */
  offerLabel: Template | null;
  focus: NewFocus | null;
  awaiting: AwaitedValue | null;
  /** The customer that a ticket from this message is for, where the gateway cannot tell from the asker. */
  ticketOwner: number | null;
}

/** Lists are joined. Of a single value, the last request's stands. */
export function combineFindings(parts: Partial<Findings>[]): Findings {
  const last = <Key extends keyof Findings>(key: Key): Findings[Key] | null =>
    parts.findLast((part) => part[key] !== undefined && part[key] !== null)?.[key] ?? null;
  return {
    lookUps: parts.flatMap((part) => part.lookUps ?? []),
    records: parts.flatMap((part) => part.records ?? []),
    lines: parts.flatMap((part) => part.lines ?? []),
    obstacle: last("obstacle"),
    offerLabel: last("offerLabel"),
    focus: last("focus"),
    awaiting: last("awaiting"),
    ticketOwner: last("ticketOwner"),
  };
}
