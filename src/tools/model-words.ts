import { type Caller, isStaff } from "../domain/people.ts";
import { pluginOf, type ToolArguments } from "../domain/tools.ts";
import type { Exposure } from "./exposure.ts";
import type { Tool } from "./tool.ts";

// A call's arguments carry a model's words to other readers. These rules say when its asker must see them first.

/** Long enough for an id or a count, and too short for a phone number. */
const SMALL_NUMBER = /^-?\d{1,6}(?:\.\d\d?)?$/;
const AROUND_A_WORD = /[\s"'“”‘’()[\]{}<>,;:!?#*]+|\.(?:\s|$)/u;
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

/** The words of every key and value, at any depth. */
function wordsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null)
    return String(value).toLowerCase().split(AROUND_A_WORD).filter(Boolean);
  return (Array.isArray(value) ? value : Object.entries(value).flat()).flatMap(wordsIn);
}

function isSmallNumber(value: unknown): boolean {
  return typeof value !== "object" && SMALL_NUMBER.test(String(value));
}

/** Whether the arguments hold more than the asker's own words, what the plug-in has already, and small numbers. */
function tellsPluginMore(plugin: string, { tool, args, message, exposure }: ModelCall): boolean {
  if (!exposure.isNewsTo(plugin)) return false;
  const known = new Set(
    wordsIn([message, tool.listing.inputSchema, exposure.knownTo(plugin), true, false, null]),
  );
  const told = Object.entries(args).map(([name, value]) => (isSmallNumber(value) ? name : [name, value]));
  return wordsIn(told).some((word) => !known.has(word));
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
