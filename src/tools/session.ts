import { type ApprovalRequest, confirmationKey } from "../domain/approvals.ts";
import type {
  ConfirmationAnswer,
  ConfirmationStore,
  PendingConfirmation,
  Undecidable,
} from "../domain/confirmations.ts";
import { type Caller, isStaff } from "../domain/people.ts";
import {
  APPROVAL_LENGTH,
  type Confirmation,
  OUTCOME_UNKNOWN,
  pluginOf,
  type ToolArguments,
  type ToolDescription,
  type ToolResult,
  type Write,
} from "../domain/tools.ts";
import type { TraceStep, TurnRef } from "../domain/turn.ts";
import type { Wording } from "../domain/wording.ts";
import type { Database } from "../infra/postgres/database.ts";
import { STAFF_WORDING } from "./call-words.ts";
import type { Gateway } from "./gateway.ts";
import { countValues, needsConfirming, withoutInvisibles } from "./model-words.ts";
import { ASKER_ASKED, LEAD_ASKED, PluginCalls } from "./plugin-calls.ts";
import { ProcedureCalls } from "./procedure-calls.ts";
import { TurnCalls } from "./turn-calls.ts";
import { TurnConfirmations } from "./turn-confirmations.ts";

export interface ToolAccess {
  db: Database;
  gateway: Gateway;
  confirmations: ConfirmationStore;
}

export type Decision =
  | { outcome: "done"; confirmation: Confirmation; result: ToolResult }
  | { outcome: "declined" | "for_approval"; confirmation: Confirmation }
  /** Nothing has run. The procedure that asked goes on from here. */
  | { outcome: "for_procedure"; confirmation: Confirmation }
  | { outcome: Undecidable };

/** One turn's use of the tools. It decides whether a call runs now, waits for the asker, or waits for a lead. */
export class ToolSession {
  /** The calls that now wait for a lead. */
  readonly approvals: ApprovalRequest[] = [];
  readonly confirmations: TurnConfirmations;
  readonly caller: Caller;
  readonly forProcedure: ProcedureCalls;
  /** The keys of the writes that the answer tells of in the operator's words. A plain receipt would repeat them. */
  readonly toldWrites = new Set<string>();

  private readonly gateway: Gateway;
  private readonly calls: TurnCalls;
  private readonly plugins: PluginCalls;

  constructor(
    { db, gateway, confirmations }: ToolAccess,
    turn: TurnRef,
    caller: Caller,
    wording: Wording = STAFF_WORDING,
  ) {
    this.gateway = gateway;
    this.caller = caller;
    this.calls = new TurnCalls(db, gateway, turn, caller);
    this.confirmations = new TurnConfirmations(confirmations, turn, caller, this.calls);
    this.forProcedure = new ProcedureCalls(db, gateway, this.calls, caller.person);
    this.plugins = new PluginCalls({
      gateway,
      caller,
      wording,
      calls: this.calls,
      confirmations: this.confirmations,
      approvals: this.approvals,
      toldWrites: this.toldWrites,
    });
  }

  /** Takes over from an attempt that did not finish: its writes stand, its unseen proposals do not. */
  async resume(): Promise<void> {
    await this.confirmations.withdrawEarlierAttempts();
    await this.calls.resume();
  }

  /** Every successful result, as the evidence for what a reply may name. */
  get results(): ToolResult[] {
    return this.calls.results;
  }

  /** A change of this turn waits for the asker or for a lead. */
  get awaitsGoAhead(): boolean {
    return (
      this.confirmations.proposedChanges.length + this.approvals.length > 0 || this.plugins.hasMetWaitingCall
    );
  }

  /** The asker is being asked about a write that the policy has them confirm. */
  get asksToConfirmWrite(): boolean {
    return this.confirmations.proposedChanges.some(
      ({ tool }) => pluginOf(tool) && this.gateway.describe(tool)?.policy.write?.confirm,
    );
  }

  /** What the answer is to say of plug-ins' calls, such as a receipt in the operator's words. */
  get lines(): string[] {
    return this.plugins.lines;
  }

  /** What the turn writes from now on may hold a record that this place may not see. */
  get mustAnswerPrivately(): boolean {
    return this.calls.exposure.isTooMuchFor(this.caller);
  }

  get hasReadLeadsOnly(): boolean {
    return this.calls.exposure.hasLeadsOnly;
  }

  /** The model is about to be shown what was said here before. */
  noteHistoryRead(): void {
    this.calls.exposure.noteHistory();
    if (this.mayHoldLeadsOnly(this.caller.audience.kind === "private")) this.calls.exposure.noteLeadsOnly();
  }

  /** The turn has read something from memory. A model's answer may rest on the `result` that it is shown. */
  noteRecalled(result?: ToolResult): void {
    this.calls.exposure.noteRecords();
    this.noteHistoryRead();
    if (result) this.calls.results.push(result);
  }

  /** What earlier attempts, or a yes in this message, sent to plug-ins, for the model to be shown. */
  sentBefore(): Write[] {
    const { confirmed } = this.plugins;
    const earlier = this.calls.readEarlierWrites();
    return [...earlier.filter(({ key }) => !confirmed.some((one) => one.key === key)), ...confirmed];
  }

  available(): ToolDescription[] {
    return this.gateway
      .toolsFor(this.caller.person)
      .filter(({ name }) => !this.gateway.isKeptForProcedures(name));
  }

  hasPlugins(): boolean {
    return this.available().some(({ name }) => pluginOf(name));
  }

  /** The plug-ins whose tools are missing, because they have never answered. */
  unreachable(): string[] {
    return this.gateway.plugins
      .filter((source) => source.tools().length === 0 && source.problem())
      .map(({ name }) => name);
  }

  exists(tool: string): boolean {
    return this.gateway.describe(tool) !== undefined;
  }

  isRead(tool: string): boolean {
    const policy = this.gateway.describe(tool)?.policy;
    return policy !== undefined && policy.write === undefined;
  }

  /** Calls a tool with arguments that code chose. A change that needs a go-ahead is only checked and proposed. */
  async call<Fields = Record<string, unknown>>(
    tool: string,
    given: ToolArguments,
  ): Promise<ToolResult<Fields>> {
    return (await this.dispatch(tool, given)) as ToolResult<Fields>;
  }

  /** The same for a model, whose words also need a go-ahead where others would read them. `message` is the asker's. */
  async callForModel(name: string, given: ToolArguments, message: string): Promise<ToolResult> {
    const { gateway, caller } = this;
    const { exposure, keys } = this.calls;
    const tool = gateway.describe(name);
    const permission = gateway.permit(
      name,
      isStaff(caller.person) ? withoutInvisibles(given) : given,
      caller.person,
    );
    if (!tool || "refusal" in permission) return this.calls.send(name, given);

    const { args } = permission;
    const hold = await gateway.approvalFor(name, args, caller.person);
    const awaitsApproval = hold !== null;
    if (awaitsApproval && JSON.stringify(args).length > APPROVAL_LENGTH)
      return {
        success: false,
        error: `A lead can be shown ${APPROVAL_LENGTH} characters of arguments at most.`,
      };
    const doubt = keys.doubtAbout(name, args);
    if (doubt === "this call") return OUTCOME_UNKNOWN;
    // Another call may be the unanswered one in other words. Only the asker can tell.
    const mustBeSeen =
      doubt !== null || needsConfirming({ tool, args, caller, message, exposure, awaitsApproval });
    const plugin = pluginOf(name);
    if (!plugin)
      return mustBeSeen
        ? this.proposeChange(name, args, this.mayCorrectEarlier(name) ? "ticket_id" : null)
        : this.dispatch(name, args);
    if (!mustBeSeen && !awaitsApproval && exposure.isNewsTo(plugin))
      exposure.valuesSentUnasked += countValues(args);
    return this.plugins.call({ tool: name, args }, { mustBeSeen, hold, message });
  }

  /** The reply is to ask about these again, and so to show their arguments. */
  showAgain(waiting: PendingConfirmation[]): void {
    this.calls.exposure.noteRecords();
    if (this.mayHoldLeadsOnly(waiting.some((one) => one.wasAskedPrivately)))
      this.calls.exposure.noteLeadsOnly();
  }

  /** Permission is checked again here: the asker's link or role may have changed since the proposal. */
  async decide(answer: ConfirmationAnswer): Promise<Decision> {
    const confirmation = await this.confirmations.decide(answer);
    if (typeof confirmation === "string") return { outcome: confirmation };
    if (confirmation.procedure) return { outcome: "for_procedure", confirmation };
    if (!answer.agrees) return { outcome: "declined", confirmation };
    const { id, kind, tool, args, words = null } = confirmation;
    const writeKey = confirmationKey(id);
    await this.gateway.waitFor(tool);
    const isPermitted = "policy" in this.gateway.permit(tool, args, this.caller.person);
    const hold = isPermitted && (await this.gateway.approvalFor(tool, args, this.caller.person));
    if (hold) {
      const isRepeat = pluginOf(tool) !== null && (await this.plugins.awaitsLead({ tool, args }));
      if (!isRepeat) this.approvals.push({ key: writeKey, tool, args, words, ...hold });
      return { outcome: "for_approval", confirmation };
    }
    const result = pluginOf(tool)
      ? await this.plugins.runConfirmed({ tool, args }, writeKey)
      : await this.calls.send(tool, args, { writeKey, receiptOnly: kind === "offer" });
    return { outcome: "done", confirmation, result };
  }

  /** Every write of the turn, also from earlier attempts. */
  writes(): Promise<Write[]> {
    return this.calls.writes();
  }

  /** The calls since this was last asked, for the trace. */
  takeCalls(): TraceStep["tools"] {
    return this.calls.takeTrace();
  }

  /** A comment replaces one that still waits from an earlier turn. Two in one turn are both meant. */
  private mayCorrectEarlier(tool: string): boolean {
    return (
      tool === "comment_on_ticket" &&
      !this.confirmations.proposedChanges.some((proposal) => proposal.tool === tool)
    );
  }

  /** Nothing records which of a lead's private answers came from a tool for leads, so any of them may have. */
  private mayHoldLeadsOnly(wasPrivate: boolean): boolean {
    return wasPrivate && this.caller.person.role === "lead" && this.gateway.hasLeadsOnlyTools();
  }

  private async dispatch(tool: string, given: ToolArguments): Promise<ToolResult> {
    const { gateway } = this;
    const { keys } = this.calls;
    const permission = gateway.permit(tool, given, this.caller.person);
    if ("refusal" in permission || !permission.policy.write) return this.calls.send(tool, given);

    const { args } = permission;
    const { target, confirm } = permission.policy.write;
    if (confirm) return this.proposeChange(tool, args, target);
    const key = target ? keys.forRecord(tool, args[target]) : keys.forArguments(tool, args);
    const hold = await gateway.approvalFor(tool, args, this.caller.person);
    if (!hold) return this.calls.send(tool, args, { writeKey: key, receiptOnly: true });

    const checked = await this.calls.send(tool, args, { dryRun: true });
    if (!checked.success) return checked;
    this.approvals.push({ key, tool, args, ...hold });
    return { success: true, note: LEAD_ASKED };
  }

  private async proposeChange(tool: string, args: ToolArguments, target: string | null): Promise<ToolResult> {
    const checked = await this.calls.send(tool, args, { dryRun: true });
    if (!checked.success) return checked;
    if (Array.isArray(checked.changed) && checked.changed.length === 0)
      return { success: false, error: "That is what is on file already." };
    await this.confirmations.proposeChange(tool, args, target);
    return { success: true, changed: [], note: ASKER_ASKED };
  }
}
