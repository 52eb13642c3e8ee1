import { type Caller, isStaff } from "../domain/people.ts";
import { pluginOf, type ToolArguments } from "../domain/tools.ts";
import type { Exposure } from "./exposure.ts";
import type { Tool } from "./tool.ts";

// A call's arguments carry a model's words to other readers. These rules say when its asker must see them first.

/** Long enough for an id or a count, and too short for a phone number. */
const SMALL_NUMBER = /^\d{1,6}$/;
/** Each value is a choice that can signal something, so a turn may make few of them unasked. */
const MOST_VALUES = 10;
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

/** At any depth. A list or an object counts as one more, since its shape is a choice too. */
function valuesIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [String(value)];
  return ["", ...Object.values(value).flatMap(valuesIn)];
}

export function countValues(args: ToolArguments): number {
  return Math.max(Object.values(args).flatMap(valuesIn).length, 1);
}

/** Its capitals may differ only in the usual ways, since a free pattern of them could spell a secret. */
function isQuotedFrom(text: string, piece: string): boolean {
  const lower = piece.toLowerCase();
  const hasUsualCase = [
    lower,
    piece.toUpperCase(),
    lower.replace(/(?<!\S)./gu, (first) => first.toUpperCase()),
  ].includes(piece);
  return hasUsualCase ? text.toLowerCase().includes(lower) : text.includes(piece);
}

/** Whether the arguments hold more than a few small numbers, and quotations of the asker or of what the plug-in has. */
function tellsPluginMore(plugin: string, { tool, args, message, exposure }: ModelCall): boolean {
  if (!exposure.isNewsTo(plugin)) return false;
  const sources = [message, tool.listing.inputSchema, exposure.knownTo(plugin), true, false, null];
  if (exposure.valuesSentUnasked + countValues(args) > MOST_VALUES) return true;
  const [knownKeys, knownValues] = [new Set(keysIn(sources)), valuesIn(sources)];
  const isKnown = (value: string): boolean =>
    SMALL_NUMBER.test(value) || knownValues.some((text) => isQuotedFrom(text, value));
  return !keysIn(args).every((key) => knownKeys.has(key)) || !valuesIn(args).every(isKnown);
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
