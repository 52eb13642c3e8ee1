import { argumentsInWords, onOneLine } from "../domain/argument-words.ts";
import type { ToolArguments } from "../domain/tools.ts";
import type { Wording } from "../domain/wording.ts";

/** What someone agrees to: the operator's sentence, whose account it is, and the arguments that the sentence leaves out. */
export function changeInWords(
  sentence: string,
  accountName: string | null,
  unshown: ToolArguments,
  wording: Wording,
): string {
  const account =
    accountName === null ? [] : [wording("change_account", { account: onOneLine(accountName) })];
  return [onOneLine(sentence.trim(), " "), ...account, ...argumentsInWords(unshown, wording)].join("\n");
}
