import type { Person } from "../domain/people.ts";
import type { Scope } from "../domain/procedures.ts";
import { toRun } from "../domain/questions.ts";
import type { ToolArguments, ToolFailure, ToolResult } from "../domain/tools.ts";
import { dataOf } from "../domain/tools.ts";
import { createWording, type Wording } from "../domain/wording.ts";
import { changeInWords } from "./change-words.ts";
import type { BoundCall, Sentence, ToolWords } from "./tool.ts";

// Fills in the policy's sentences for one call of a plug-in.

/** Calls a tool through the gateway, as the asker. Null when that tool may not be told these arguments unasked. */
export type Read = (tool: string, args: ToolArguments) => Promise<ToolResult | null>;

/** What is said when the policy has no sentence, and the lines that go under either. */
export interface Speech {
  otherwise: string;
  wording: Wording;
}

/** Staff's cards are in English. */
export const STAFF_WORDING = createWording("", {});

export function forLead(tool: string): Speech {
  return { otherwise: toRun(tool), wording: STAFF_WORDING };
}

async function lookUpFor(
  sentence: Sentence | null,
  { lookUp }: ToolWords,
  args: ToolArguments,
  read: Read,
): Promise<{ success: true; scope: Scope } | ToolFailure> {
  const wanted = lookUp && sentence?.names.includes(lookUp.as) ? lookUp.args(args) : null;
  const result = lookUp && wanted && (await read(lookUp.tool, wanted));
  if (!result) return { success: true, scope: args };
  return result.success ? { success: true, scope: { ...args, [lookUp.as]: dataOf(result) } } : result;
}

/** What a go-ahead will do. It fails if the look-up does, since nobody should agree to an item that cannot be found. */
export async function callInWords(
  words: ToolWords,
  { args, accountName, accountArgument }: BoundCall,
  read: Read,
  { otherwise, wording }: Speech,
): Promise<ToolResult<{ words: string }>> {
  const { confirm } = words;
  const found = await lookUpFor(confirm, words, args, read);
  if (!found.success) return found;
  const sentence = confirm?.text(found.scope) ?? null;
  const shown = [accountArgument, ...(confirm && sentence ? confirm.shown : [])];
  const unshown = Object.fromEntries(Object.entries(args).filter(([name]) => !shown.includes(name)));
  return { success: true, words: changeInWords(sentence ?? otherwise, accountName, unshown, wording) };
}

/** Makes a write, and words its receipt if it went through. The look-up comes first, while the item is still there. */
export async function withReceipt(
  words: ToolWords | undefined,
  { args, person }: { args: ToolArguments; person: Person },
  read: Read,
  write: () => Promise<ToolResult>,
): Promise<{ result: ToolResult; receipt: string | null }> {
  if (!words?.receipt) return { result: await write(), receipt: null };
  const bound = await words.bind(args, person);
  const found = await lookUpFor(words.receipt, words, bound.args, read);
  const result = await write();
  if (!result.success || !found.success) return { result, receipt: null };
  return { result, receipt: words.receipt.text({ ...found.scope, result: dataOf(result) }) };
}
