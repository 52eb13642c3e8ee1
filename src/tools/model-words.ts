import { type Caller, isStaff } from "../domain/people.ts";
import { pluginOf, type ToolArguments } from "../domain/tools.ts";
import type { Exposure } from "./exposure.ts";
import type { Tool } from "./tool.ts";

// A call's arguments carry a model's words to other readers. These rules say when its asker must see them first.

/** Long enough for an id or a count, and too short for a phone number. */
const SMALL_NUMBER = /^-?\d{1,6}(?:\.\d\d?)?$/;
/** Each value is a choice that can signal something, so a call may make few of them unasked. */
const MOST_VALUES = 6;
/** In longer text, a pattern of capitals could spell a secret. */
const ANY_CASE_LENGTH = 20;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

export interface ModelCall {
  tool: Pick<Tool, "listing" | "policy">;
  args: ToolArguments;
  caller: Caller;
  /** The asker's message. */
  message: string;
  exposure: Exposure;
  /** A lead will be shown the arguments, on a card that all staff can read. */
  awaitsApproval: boolean;
}

function keysIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return [...(Array.isArray(value) ? [] : Object.keys(value)), ...Object.values(value).flatMap(keysIn)];
}

/** At any depth. An empty list or object counts as one. */
function valuesIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [String(value)];
  const inner = Object.values(value).flatMap(valuesIn);
  return inner.length > 0 ? inner : [""];
}

function isPieceOf(text: string, piece: string): boolean {
  return piece.length <= ANY_CASE_LENGTH
    ? text.toLowerCase().includes(piece.toLowerCase())
    : text.includes(piece);
}

/** Whether the arguments hold more than a few small numbers, and quotations of the asker or of what the plug-in has. */
function tellsPluginMore(plugin: string, { tool, args, message, exposure }: ModelCall): boolean {
  if (!exposure.isNewsTo(plugin)) return false;
  const sources = [message, tool.listing.inputSchema, exposure.knownTo(plugin), true, false, null];
  const known = [...keysIn(sources), ...valuesIn(sources)];
  const isKnown = (piece: string): boolean => known.some((text) => isPieceOf(text, piece));
  const [keys, values] = [keysIn(args), valuesIn(args)];
  if (values.length > MOST_VALUES || keys.length > 2 * MOST_VALUES) return true;
  return !keys.every(isKnown) || !values.every((value) => SMALL_NUMBER.test(value) || isKnown(value));
}

/** Whether the asker must confirm the words of a call that a model has made. */
export function needsConfirming(call: ModelCall): boolean {
  const { tool, args, caller, exposure, awaitsApproval } = call;
  // Anywhere else, a model reads only what belongs to its asker, whose words these then are.
  if (!isStaff(caller.person) && caller.audience.kind !== "staff") return false;

  const plugin = pluginOf(tool.listing.name);
  if (plugin) return (!awaitsApproval || exposure.hasLeadsOnly) && tellsPluginMore(plugin, call);
  const readers = tool.policy.write?.wordsGoTo?.(args, caller.person);
  return readers === "outsiders" || (readers === "staff" && exposure.hasLeadsOnly);
}

/** Nobody can confirm characters that they cannot see. */
export function withoutInvisibles(args: ToolArguments): ToolArguments {
  return JSON.parse(JSON.stringify(args).replace(INVISIBLE, ""));
}
