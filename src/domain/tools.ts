import type { Caller, Person } from "./people.ts";
import { parseJson } from "./text.ts";
import type { TurnRef } from "./turn.ts";

export type ToolArguments = Record<string, unknown>;

export interface ToolFailure {
  success: false;
  error: string;
  /** The arguments that were not valid. */
  invalid?: string[];
  /** The tool gave no answer, as against answering with an error. */
  unreachable?: true;
}

export type ToolResult<Fields = Record<string, unknown>> = ({ success: true } & Fields) | ToolFailure;

/** What a tool returned. Many plug-ins give their JSON as text. */
export function dataOf({ data = null }: Record<string, unknown>): unknown {
  const parsed = typeof data === "string" ? parseJson(data) : null;
  return typeof parsed === "object" && parsed !== null ? parsed : data;
}

/** What a plugged-in write returns when nobody can tell whether it happened. */
export const OUTCOME_UNKNOWN = {
  success: false,
  outcome: "unknown",
  error: "No answer came, so it may or may not have happened. It will not be sent again.",
} as const;

/** Between a plug-in's name and its tool's. No built-in tool has it in its name. */
export const PLUGIN_SEPARATOR = "__";

/** The plug-in that a tool belongs to; null for a built-in tool. */
export function pluginOf(tool: string): string | null {
  const end = tool.indexOf(PLUGIN_SEPARATOR);
  return end === -1 ? null : tool.slice(0, end);
}

export function pluginToolInWords(tool: string): string {
  return tool.replace(PLUGIN_SEPARATOR, ": ").replaceAll("_", " ");
}

/** How much of a call's arguments an approval's card has room for. */
export const APPROVAL_LENGTH = 2500;

export const CALL_LIMIT_MS = 30_000;

/** The fields of a result that lists records. */
export interface Page<Item> {
  data: Item[];
  total: number;
  /** The count stopped at `total`. */
  more_than_total?: true;
  /** More rows match than are in `data`; pass `next_offset` as `offset` for the next page. */
  truncated: boolean;
  next_offset: number | null;
}

/** The `_meta` key under which the gateway tells a built-in server about the call. */
export const CALL_CONTEXT_KEY = "deskhand/call";

export interface CallContext {
  caller: Caller;
  /** Null for a call from outside any conversation. */
  turn: TurnRef | null;
  /** For a call that a lead has approved: where it was asked for. */
  askedIn?: Pick<TurnRef, "conversationId" | "place">;
  /** A write with this key happens once; a repeat returns the first result. */
  writeKey: string | null;
  /** Check the write and report what it would do, but change nothing. */
  dryRun: boolean;
  /** A dry run that ends once its arguments are checked, since the database cannot be written to. */
  checksOnly?: boolean;
  /** A procedure's step. It may use the writes that are kept for procedures, and reads nothing from a cache. */
  isProcedureStep?: boolean;
}

/** For a call from outside any conversation, whose result only this person reads. */
export function outsideCall(person: Person): CallContext {
  return { caller: { person, audience: { kind: "private" } }, turn: null, writeKey: null, dryRun: false };
}

export interface ToolDescription {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

/** A write that has happened. */
export interface Write {
  key?: string;
  tool: string;
  /** Kept for a plug-in's write only. */
  args: ToolArguments | null;
  result: Record<string, unknown>;
}

export interface Confirmation {
  id: string;
  /**
   * A `change` waits for a go-ahead, and an `offer` is the bot asking whether to fetch a person. A `choice` runs no
   * tool, and nor does a `question`, which is a procedure's request for a value.
   */
  kind: "change" | "offer" | "choice" | "question";
  tool: string;
  args: ToolArguments;
  /** What a change does, with its account, item and amount. It is shown in place of the arguments. */
  words?: string | null;
  /** The name of the procedure that asks. Nothing else may act on the answer. */
  procedure?: string | null;
}
