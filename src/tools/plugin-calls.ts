import { isDeepStrictEqual } from "node:util";
import type { ApprovalRequest } from "../domain/approvals.ts";
import type { Caller } from "../domain/people.ts";
import { toAnotherSystem, toGoAhead } from "../domain/questions.ts";
import { type Confirmation, pluginOf, type ToolResult, type Write } from "../domain/tools.ts";
import type { Wording } from "../domain/wording.ts";
import { callInWords, forLead, type Read, withReceipt } from "./call-words.ts";
import type { Gateway, Hold } from "./gateway.ts";
import { countValues, needsConfirming } from "./model-words.ts";
import type { Call } from "./procedure-calls.ts";
import type { TurnCalls } from "./turn-calls.ts";
import type { TurnConfirmations } from "./turn-confirmations.ts";

export interface PluginCallParts {
  gateway: Gateway;
  calls: TurnCalls;
  confirmations: TurnConfirmations;
  caller: Caller;
  wording: Wording;
  /** The turn's own lists, which this adds to. */
  approvals: ApprovalRequest[];
  toldWrites: Set<string>;
}

/** Why a call cannot run at once, beside what its policy says. */
export interface Conditions {
  /** The asker must see the arguments first. */
  mustBeSeen: boolean;
  hold: Hold | null;
  /** The asker's. */
  message: string;
}

export const ASKER_ASKED = "Nothing has happened yet. The asker is being asked to confirm.";
export const LEAD_ASKED = "Nothing has happened yet. A lead is being asked to approve it.";
const REPLACED =
  "It replaces the call of this tool that waited before. If that is wanted as well, make it again.";

function isSame(one: Pick<Write, "tool" | "args">, other: Call): boolean {
  return one.tool === other.tool && isDeepStrictEqual(one.args, other.args);
}

/** Nothing says which argument names a record, so a call corrects those that have the most in common with it. */
function correctedBy({ args }: Call, earlier: Confirmation[]): Confirmation[] {
  const inCommon = (one: Confirmation): number =>
    Object.keys(args).filter((name) => isDeepStrictEqual(args[name], one.args[name])).length;
  const most = Math.max(...earlier.map(inCommon));
  return earlier.filter((one) => inCommon(one) === most);
}

/** One turn's calls of plug-ins outside a procedure: what is asked before them, and what is said after. */
export class PluginCalls {
  /** For the answer. They may name records, which a plain receipt never does. */
  readonly lines: string[] = [];
  /** The writes that the asker's message has just confirmed. */
  readonly confirmed: Write[] = [];
  /** The turn has met a call that an earlier one left with a lead. */
  hasMetWaitingCall = false;
  private readonly parts: PluginCallParts;

  constructor(parts: PluginCallParts) {
    this.parts = parts;
  }

  /** For a model's call, whose arguments have been permitted. */
  async call({ tool, args: given }: Call, conditions: Conditions): Promise<ToolResult> {
    const { gateway, calls, confirmations, caller, wording, approvals } = this.parts;
    const { mustBeSeen, hold, message } = conditions;
    const { write, words } = gateway.describe(tool)?.policy ?? {};
    const needsYes = mustBeSeen || write?.confirm === true;
    if (!words || !(write || needsYes)) return calls.send(tool, given);

    const bound = await words.bind(given, caller.person);
    const call = { tool, args: bound.args };
    const made = this.confirmed.find((one) => isSame(one, call));
    if (made) return made.result as ToolResult;
    const read = this.readerFor(message);
    if (!needsYes && !hold) {
      const key = calls.keys.forArguments(tool, given);
      return this.write({ tool, args: given }, key, read, !words.receipt);
    }

    const checked = await calls.send(tool, call.args, { dryRun: true });
    if (!checked.success) return checked;
    if (confirmations.proposedChanges.some((one) => isSame(one, call)))
      return { success: true, note: ASKER_ASKED };
    if (hold && (await this.awaitsLead(call))) return { success: true, note: LEAD_ASKED };

    const otherwise = (write?.confirm && !mustBeSeen ? toGoAhead : toAnotherSystem)(tool, wording);
    const said = await callInWords(words, bound, read, needsYes ? { otherwise, wording } : forLead(tool));
    if (!said.success) return said;
    if (hold && !needsYes) {
      approvals.push({ key: calls.keys.forArguments(tool, given), ...call, words: said.words, ...hold });
      return { success: true, note: LEAD_ASKED };
    }
    if (bound.accountName !== null) calls.exposure.noteRecords();
    return this.propose(call, said.words, write !== undefined);
  }

  /** Whether a lead has this very call already. If that is from an earlier turn, the asker is told. */
  async awaitsLead(call: Call): Promise<boolean> {
    const { approvals, confirmations, wording } = this.parts;
    if (approvals.some((one) => isSame(one, call))) return true;
    if (!(await confirmations.isWithLead(call))) return false;
    this.hasMetWaitingCall = true;
    this.say(wording("approval_waits_already"));
    return true;
  }

  /** The asker has seen these arguments, so a look-up may be told them too. */
  async runConfirmed(call: Call, key: string): Promise<ToolResult> {
    const { calls, gateway } = this.parts;
    const result = await this.write(call, key, (tool, args) => calls.send(tool, args), false);
    if (gateway.describe(call.tool)?.policy.write)
      this.confirmed.push({ key, ...call, result: { ...result } });
    return result;
  }

  private async write(
    { tool, args }: Call,
    key: string,
    read: Read,
    receiptOnly: boolean,
  ): Promise<ToolResult> {
    const { gateway, calls, caller, toldWrites } = this.parts;
    const { result, receipt } = await withReceipt(
      gateway.describe(tool)?.policy.words,
      { args, person: caller.person },
      read,
      () => calls.send(tool, args, { writeKey: key, receiptOnly }),
    );
    if (receipt !== null) {
      this.lines.push(receipt);
      toldWrites.add(key);
    }
    return result;
  }

  /** A look-up carries the model's words to the plug-in, as any call of its own would. */
  private readerFor(message: string): Read {
    const { gateway, calls, caller } = this.parts;
    const { exposure } = calls;
    return async (name, args) => {
      const tool = gateway.describe(name);
      if (tool && needsConfirming({ tool, args, caller, message, exposure, awaitsApproval: false }))
        return null;
      if (exposure.isNewsTo(pluginOf(name) ?? "")) exposure.valuesSentUnasked += countValues(args);
      return calls.send(name, args);
    };
  }

  /** A write replaces one that still waits from an earlier turn. Two in one turn are both meant. */
  private async propose(call: Call, words: string, isWrite: boolean): Promise<ToolResult> {
    const { confirmations, wording } = this.parts;
    const waiting = isWrite ? await confirmations.pending() : [];
    const corrected = correctedBy(
      call,
      waiting.filter(({ tool }) => tool === call.tool),
    );
    const replaces = corrected.map(({ id }) => id);
    const replaced = await confirmations.proposeChange(call.tool, call.args, null, { words, replaces });
    if (!corrected.some((one) => replaced.includes(one.id) && !isSame(one, call)))
      return { success: true, changed: [], note: ASKER_ASKED };
    this.say(wording("change_replaces"));
    return { success: true, changed: [], note: `${ASKER_ASKED} ${REPLACED}` };
  }

  private say(line: string): void {
    if (!this.lines.includes(line)) this.lines.push(line);
  }
}
